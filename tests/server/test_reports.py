"""A tutor's first page, heat map, student's page and most missed questions."""

import csv
import io
import re
import time

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image

from notions.learner.records import new_id
from server.accounts.models import Origin, User
from server.insights.reports import timeline
from server.insights.reports.models import ReportCard
from server.insights.reports.renewal import renew_cards
from server.traces.learners import live
from server.web.shared.replies import csv_response


class Tutor(Client):
    def __init__(self, user):
        super().__init__()
        self.force_login(user)
        self.root = f"/classes/{user.classes.get().pk}/"

    def page(self, path="", **query):
        response = self.get(path if path == "/" else self.root + path, query)
        assert response.status_code == 200
        return response.text

    def table(self, path="", **query):
        return list(csv.DictReader(io.StringIO(self.page(path, **{"csv": 1} | query).removeprefix("\ufeff"))))

    def catch_up(self):
        while self.post(f"{self.root}catch-up/", headers={"HX-Request": "true"}).status_code == 200:
            pass


@pytest.fixture
def tutor(cinq, sums):
    cinq("add-user", "tom", "--role", "tutor", "--class", "7A")
    return Tutor(User.objects.get(username="tom"))


@pytest.fixture
def pupil(cinq, sums, phone_of, answer):
    """Call it for a student who has given those picks to the first questions of each chapter named."""

    def enrol(username, *options, **picks):
        cinq("add-user", username, *(options or ("--class", "7A")))
        phone = phone_of(username)
        asked = [(f"{chapter}-{n}", pick) for chapter, own in picks.items() for n, pick in enumerate(own)]
        phone.sync(*(answer(*each, time=time.time() - 1000 + n, position=n) for n, each in enumerate(asked)))
        return phone

    return enrol


RIGHT, WRONG = ["right"] * 8, ["wrong"] * 8


def test_the_first_page_names_who_is_low_on_enough_evidence_in_the_tutors_own_classes(cinq, tutor, pupil):
    cinq("add-class", "8B", "--grade", 8, "--course", "sums")
    pupil("stranger", "--class", "8B", adding=WRONG)
    pupil("strong", adding=RIGHT)
    pupil("unlucky", times=WRONG[:2])
    pupil("explorer", squares=WRONG)
    pupil("shaky", counting=RIGHT[:3], times=WRONG)
    pupil("weak", adding=WRONG, times=WRONG)
    renew_cards.call()
    rows = tutor.table("/")
    assert [(row["Student"], row["Low notions"]) for row in rows] == [("weak", "2"), ("shaky", "1")]
    assert rows[1]["Lowest"].startswith("products (")
    assert re.search(r"products</bdi></a> <span[^>]*>2 of 2 low", tutor.page("/"))


@pytest.mark.parametrize("change", ["an answer", "a release", "a grade", "a day"])
def test_an_earlier_figure_stays_marked_as_such_and_the_page_catches_up_with_no_worker(
    cinq, sums, folder, edit, tutor, pupil, answer, monkeypatch, change
):
    phone = pupil("ben", adding=WRONG)
    renew_cards.call()
    assert "up to date" not in tutor.page()
    if change == "an answer":
        phone.sync(answer("adding-9", time=time.time()))
    elif change == "a release":
        edit("questions/adding.toml", '"easy"', '"hard"')
        cinq("import", folder, "--course", "sums")
        cinq("publish", "sums")
    elif change == "a grade":
        sums.classes.update(grade=8)
    else:
        tomorrow = time.time() + 86_400
        monkeypatch.setattr(time, "time", lambda: tomorrow)
    for path in "/", "", "missed/":
        page = tutor.page(path)
        assert ("Earlier figures are shown" in page, "leaves out" in page) == (True, False)
        assert "missed it" in page if path == "missed/" else "ben" in page
        assert "Earlier figures" in tutor.table(path)[-1]["Note"]
    assert '<td class="low">' in tutor.page()
    tutor.catch_up()
    page = tutor.page()
    assert ("up to date" in page, '<td class="low">' in page) == (False, True)


def test_a_step_without_scripts_leads_back_to_this_server_alone(tutor):
    backs = [tutor.post("/catch-up/", {"back": back}).url for back in (tutor.root, "//elsewhere.invalid/")]
    assert backs == [tutor.root, "/"]


def test_units_and_areas_average_the_notions_begun(cinq, folder, tutor, pupil):
    rows = "number,Number,Basics,Sums\nsums,Sums,Basics,Sums\nproducts,Products,Times,Sums\npowers,Powers,,\n"
    (folder / "notions.csv").write_text(f"notion,title,unit,area\n{rows}")
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    pupil("ben", counting=RIGHT, adding=WRONG, times=RIGHT)
    pupil("cy", adding=WRONG)
    renew_cards.call()
    (ada, notions, few), (_, units, few_units), (_, areas, _) = (
        tutor.table(by=by) for by in ("notion", "unit", "area")
    )
    number, sums, products = (int(notions[f"{title} (%)"]) for title in ("Number", "Sums", "Products"))
    assert number > sums + 10
    assert int(units["Basics (%)"]) == pytest.approx((number + sums) / 2, abs=1)
    assert int(areas["Sums (%)"]) == pytest.approx((number + sums + products) / 3, abs=1)
    assert (ada["Sums (%)"], few["Number (%)"], few_units["Basics (%)"]) == ("", "", few["Sums (%)"])
    assert list(tutor.table(area="Sums", unit="Basics")[0])[3:] == ["Number (%)", "Sums (%)", "Unsure"]
    assert [row["Student"] for row in tutor.table(notion="sums")] == ["cy", "ben", "ada"]
    assert "Nobody has begun 1 other notion." in tutor.page()


def test_the_most_missed_go_by_first_answers_and_name_the_commonest_wrong_one(tutor, pupil, answer):
    for name, picks in {"ben": ["worst", "wrong"], "cy": ["worse", "right"], "di": ["skip"], "ed": ["right"]}.items():
        pupil(name, adding=picks)
    pupil("flo", adding=["worse"]).sync(answer(time=time.time()), answer("adding-5", "wrong", time=1.7e9))
    renew_cards.call()
    columns = "Question", "Missed", "Answered", "Skipped", "Right answer", "Commonest wrong answer", "Gave it"
    assert [[row[name] for name in columns] for row in tutor.table("missed/", days=7)] == [
        ["adding-0", "4", "5", "1", "right", "worse", "2"],
        ["adding-1", "1", "2", "0", "right", "wrong", "1"],
    ]
    assert [row["Question"] for row in tutor.table("missed/")] == ["adding-0", "adding-5", "adding-1"]


def test_one_quiz_on_two_tablets_is_two_sittings(tutor, phone, answer):
    for sitting, pick in ("one", "right"), ("two", "worse"):
        phone.sync(*(answer(f"adding-{n}", pick, sitting=sitting, position=n) for n in range(3)))
    end = {"kind": "sitting_end", "id": new_id(), "course": "sums", "time": 1.7e9, "chapter": "adding"}
    phone.sync(end | {"sitting": "one", "right": 3, "asked": 3})
    rows = tutor.table("student/", student=phone.user.pk, csv="sittings")
    assert [(row["On"], row["Right"], row["Asked"], row["Finished"]) for row in rows] == [
        ("Adding", "3", "5", "yes"),
        ("Adding", "0", "3", "no"),
    ]
    assert tutor.page("student/sitting/", student=phone.user.pk, sitting="two").count(">worse<") == 3


def test_no_address_reaches_another_classs_student_or_course(cinq, folder, tutor, pupil):
    cinq("import", folder, "--course", "other")
    cinq("publish", "other")
    cinq("add-class", "8B", "--grade", 8, "--course", "sums", "--course", "other")
    stranger = pupil("stranger", "--class", "8B", adding=WRONG).user.pk
    for student in stranger, User.objects.get(username="tom").pk, "", "x", "9" * 30:
        query = f"?student={student}&sitting=first"
        assert {tutor.get(tutor.root + path + query).status_code for path in ("student/", "student/sitting/")} == {404}
        assert tutor.post(f"{tutor.root}catch-up/{query}").status_code == 404
    assert {tutor.get(f"{tutor.root}{path}?course=other").status_code for path in ("", "missed/", "media/")} == {404}


def test_a_live_releases_images_are_served_to_its_class(cinq, folder, edit, tutor):
    (folder / "media").mkdir()
    Image.new("RGB", (4, 4)).save(folder / "media" / "dot.png")
    edit("questions/adding.toml", "Question adding-1?", "![A dot](dot.png)")
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    image = tutor.get(f"{tutor.root}media/?course=sums&name=dot.png")
    assert (image["Content-Type"], image.content) == ("image/png", (folder / "media" / "dot.png").read_bytes())


def test_a_name_stays_text_and_a_simulated_student_is_called_so(tutor, pupil):
    ben = pupil("ben", adding=WRONG).user.pk
    User.objects.filter(pk=ben).update(name="=<b>Ben</b>", origin=Origin.SIMULATED)
    renew_cards.call()
    for path in "/", "", "missed/", "student/", "student/sitting/":
        page = tutor.page(path, student=ben, sitting="first")
        assert ("&lt;b&gt;Ben" in page, "<b>Ben" in page, "simulated" in page) == (True, False, True)
    for path in "/", "":
        assert ("'=<b>Ben</b>", "Simulated") in [(row["Student"], row["Note"]) for row in tutor.table(path)]


def test_a_download_guards_text_and_leaves_numbers():
    response = csv_response('7/A "é"', ["Name"], [["\t@x", "+1", -1, None, "Zoé, A"]])
    assert response.content.decode() == "\ufeffName\r\n'@x,'+1,-1,,\"Zoé, A\"\r\n"


def test_queries_do_not_grow_with_the_class(sums, tutor, pupil):
    def counts():
        renew_cards.call()
        with CaptureQueriesContext(connection) as queries:
            return [(tutor.page(path, student=ben), len(queries))[1] for path in ("/", "", "missed/", "student/")]

    ben = pupil("ben", adding=WRONG).user.pk
    timeline.advance(ben, live(sums), 7, seconds=1e6)  # or the first visit alone would store it
    few = counts()
    for name in "cy", "di", "ed":
        pupil(name, times=WRONG)
    assert counts() == few


def test_an_empty_page_says_what_to_do_first(sums, tutor):
    assert all("et some work" in tutor.page(path) for path in ("/", "", "missed/"))
    User.objects.filter(username="ada").delete()
    assert all("Add students" in tutor.page(path) for path in ("/", "", "missed/"))
    sums.classes.get().courses.clear()
    assert all("Choose a course" in tutor.page(path) for path in ("/", "", "missed/"))
    User.objects.get(username="tom").classes.update(archived=True)
    assert "Make a class" in tutor.page("/")


def test_a_damaged_release_does_not_stop_the_worker(sums, pupil):
    pupil("ben", adding=WRONG)
    sums.releases.update(digest="0" * 64)  # of a file that is not there
    assert (renew_cards.call(), ReportCard.objects.count()) == (False, 0)


def test_an_archived_class_shows_its_tutor_nothing_of_what_its_students_do_next(tutor, pupil):
    student = pupil("mover", adding=WRONG).user
    renew_cards.call()
    pages = [("", {}), ("", {"csv": 1}), ("student/", {"student": student.pk})]
    assert all("mover" in tutor.page(path, **query) for path, query in pages)
    tutor.post(f"{tutor.root}settings/", {"do": "archive", "sure": ""})
    assert not any("mover" in tutor.page(path, **query) for path, query in [*pages, ("/", {}), ("missed/", {})])


def test_a_later_grades_notion_leads_no_page(tutor, pupil):
    explorer = pupil("explorer", adding=RIGHT, squares=WRONG[:6])
    pupil("middling", adding=[*WRONG[:4], *RIGHT[:4]])
    pupil("visitor", squares=WRONG[:1])
    renew_cards.call()
    own = tutor.table("student/", student=explorer.user.pk, csv="notions")
    assert [row["Notion"] for row in own] == ["sums", "powers"]
    assert [row["Student"] for row in tutor.table(order="lowest")][:2] == ["middling", "explorer"]
    assert tutor.table(notion="powers")[0]["Student"] == "explorer"
    assert [row["Chapter"] for row in tutor.table("missed/")][:5] == [*["Adding"] * 4, "Squares"]
    assert "from a later grade" in tutor.page("missed/")


def test_a_level_just_short_of_mastery_reads_74_on_every_page_and_download(tutor, pupil, monkeypatch):
    monkeypatch.setattr("irt.knowledge.level_of", lambda _belief: 0.747)
    student = pupil("near", adding=RIGHT).user.pk
    renew_cards.call()
    assert [row["sums (%)"] for row in tutor.table() if row["Student"] == "near"] == ["74"]
    assert [
        (row["Mastery (%)"], row["Standing"]) for row in tutor.table("student/", student=student, csv="notions")
    ] == [("74", "Learning")]
    assert re.findall(r'class="level \w+">(\d+)%', tutor.page("student/", student=student)) == ["74"]
