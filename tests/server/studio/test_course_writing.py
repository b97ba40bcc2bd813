"""A new course, its lessons, its images and its settings."""

import io

import pytest

from notions.course.content import Reading, Settings
from notions.formats.text.glyphs import kivy_font
from server.accounts.models import Origin, Role, User
from server.courses.drafts import load_draft
from server.courses.models import Course
from server.releases.models import live_release
from tests.server.studio.authoring import Author, picture

FIRST = "# About Adding\n\nA lesson."


@pytest.fixture
def eve(sums):
    return Author(sums)


def lessons(eve):
    return load_draft(eve.course).readings["adding"].lessons


def test_an_expert_who_makes_a_course_becomes_its_expert_and_takes_over_no_other(eve, sums):
    for title in "Sums", "数学", "Sums":
        assert eve.client.post("/studio/", {"title": title, "language": "fr"}, follow=True).status_code == 200
    made = Course.objects.filter(experts__username="eve", language="fr")
    assert sorted(made.values_list("slug", flat=True)) == ["course", "sums-2", "sums-3"]
    for page in "questions", "question", "settings", "images":
        assert eve.client.get(f"/studio/course/{page}/").status_code == 200
    refused = eve.client.post("/studio/", {"title": "Kept", "language": "French!"})
    assert (refused.status_code, b'value="Kept"' in refused.content) == (400, True)


def test_an_admin_may_make_a_course_and_no_tutor_or_student_may(db, client):
    for role in Role.ADMIN, Role.TUTOR, Role.STUDENT:
        client.force_login(User.objects.create(username=role, role=role))
        client.post("/studio/", {"title": role, "language": "en"})
    assert list(Course.objects.values_list("slug", "experts")) == [("admin", None)]


def test_lessons_and_the_essential_are_written_ordered_and_removed_in_the_draft_alone(eve, sums):
    second = eve.open("lessons", chapter="adding", lesson="new").send(text="# Two\r\n\r\n$\\frac{1}{2}$ at 9:00")
    assert "<mfrac>" in second.text
    second.send(do="earlier")
    assert lessons(eve) == ("# Two\n\n$\\frac{1}{2}$ at 9:00", FIRST)
    eve.open("lessons", chapter="adding", lesson=1).send(do="remove")
    assert "cannot be drawn" in eve.open("lessons", chapter="adding", lesson="essential").send(text="$x^$").text
    assert load_draft(sums).readings["adding"] == Reading((FIRST,), "$x^$")
    assert "In short" in live_release(sums).open().text("adding").reading.essential


@pytest.mark.parametrize("lesson", ["1", "essential"])
def test_a_stale_lesson_is_caught_with_both_texts(eve, lesson):
    mine = eve.open("lessons", chapter="adding", lesson=lesson)
    mine.send(text="Theirs")
    caught = mine.send(text="Mine")
    assert (caught.status, caught.fields["text"], "Theirs" in caught.text) == (409, ["Mine"], True)
    assert "Theirs" in load_draft(eve.course).readings["adding"].texts
    caught.send()
    assert "Mine" in load_draft(eve.course).readings["adding"].texts


def test_a_lesson_that_moved_meanwhile_is_saved_in_its_new_place(eve):
    mine = eve.open("lessons", chapter="adding", lesson=1)
    eve.open("lessons", chapter="adding", lesson="new").send(text="Other").send(do="earlier")
    mine.send(text="Mine")
    assert lessons(eve) == ("Other", "Mine")


def test_a_lesson_survives_its_limit_and_the_loss_of_its_chapter(eve, sums):
    sheet = eve.open("lessons", chapter="adding")
    long = sheet.send(text="word " * 220_000)
    assert (long.status, len(long.fields["text"][0]), lessons(eve)) == (400, 1_099_999, (FIRST,))
    sums.chapters.filter(key="adding").delete()
    assert sheet.send(text="Mine").fields["text"] == ["Mine"]


def upload(eve, file):
    return eve.client.post(eve.at("images/upload"), {"image": file}).json()


def test_an_image_reaches_the_release_and_never_replaces_another(eve, sums, cinq):
    names = [upload(eve, picture("My (1).html", colour))["name"] for colour in ("red", "red", "blue")]
    assert names[0] == names[1] == "My-1.png" != names[2]
    eve.open("question", question="adding-0").send(text=f"![A kite](media/{names[0]})")
    cinq("publish", "sums")
    assert live_release(sums).open().media("My-1.png") == picture().read()
    shown = eve.client.get(eve.at("media"), {"name": "My-1.png"})
    assert (shown["Content-Type"], shown["X-Content-Type-Options"]) == ("image/png", "nosniff")
    assert (
        eve.client.get(eve.at("media"), {"name": "My-1.png"}, headers={"If-None-Match": shown["ETag"]}).status_code
        == 304
    )
    assert eve.client.get(eve.at("media"), {"name": "../other"}).status_code == 404


def test_only_an_image_that_a_phone_can_show_is_taken(eve, sums):
    drawing = io.BytesIO(b"<html><script>alert(1)</script></html>")
    drawing.name = "drawing.png"
    assert "not a whole PNG, JPEG or SVG" in upload(eve, drawing)["error"]
    assert "4096 pixels" in upload(eve, picture(size=(4097, 1)))["error"]
    assert load_draft(sums).media == {}


def test_an_image_is_removed_only_once_nothing_shows_it(eve, sums):
    def removed():
        eve.client.post(eve.at("images"), {"remove": "été.png"})
        return not load_draft(sums).media

    upload(eve, picture("été.png"))
    for page, query in ("question", {"question": "adding-0"}), ("lessons", {"chapter": "times"}):
        sheet = eve.open(page, **query).send(text="![](media/été.png)")
        assert not removed()
        sheet.send(text="No image")
    assert removed()


def test_settings_cycles_and_a_font_are_saved_together_and_published(eve, sums, cinq):
    with kivy_font("Roboto-Italic").open("rb") as font:
        cycles = {"cycle_6": "Lower", "cycle_7": "lower", "cycle_8": "Upper"}
        sheet = eve.open("settings").send(
            title="Calcul", language="fr", practice_target=57, look_ahead=0, font=font, **cycles
        )
    cinq("publish", "sums")
    release = live_release(sums).open()
    assert (release.outline.title, release.outline.language) == ("Calcul", "fr")
    assert release.outline.settings == Settings(practice_target=0.57, look_ahead=0)
    assert [chapter.cycle for chapter in release.outline.chapters] == ["Lower"] * 4 + ["Upper"]
    assert release.part(release.contents.font) == kivy_font("Roboto-Italic").read_bytes()
    assert eve.client.get(eve.at("media"), {"name": "Roboto-Italic.ttf"})["Content-Type"] == "application/octet-stream"
    sheet.send(remove_font="on")
    assert load_draft(sums).font is None


def test_settings_saved_untouched_change_nothing_even_where_a_grade_has_two_cycles(eve, sums):
    sums.chapters.update(cycle="a")
    sums.chapters.filter(key="adding").update(cycle="b")
    Course.objects.update(settings={"test_target": 2 / 3})
    before = load_draft(sums)
    assert eve.open("settings").send().status == 200
    assert load_draft(sums) == before


def test_refused_or_stale_settings_change_nothing_and_keep_what_was_typed(eve, sums):
    sheet = eve.open("settings")
    for wrong in {"test_target": 96}, {"test_target": "nan"}, {"cycle_6": "Alone"}, {"font": picture("a.ttf")}:
        reply = sheet.send(title="Mine", **wrong)
        assert (reply.status, reply.fields["title"], load_draft(sums).title) == (400, ["Mine"], "Arithmetic")
    sheet.send(title="Theirs")
    caught = sheet.send(title="Mine")
    assert (caught.status, "title: “Theirs”" in caught.text, load_draft(sums).title) == (409, True, "Theirs")
    caught.send()
    assert load_draft(sums).title == "Mine"


def test_the_list_of_courses_says_which_hold_simulated_answers(sums, phone, answer):
    client = Author(sums).client
    phone.sync(answer())
    assert "simulated" not in client.get("/studio/").text.lower()
    User.objects.filter(username="ada").update(origin=Origin.SIMULATED)
    assert "simulated" in client.get("/studio/").text.lower()
