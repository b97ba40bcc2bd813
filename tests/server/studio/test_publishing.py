"""The publish page and the command: what changes, what stops them, and what they advise."""

import html
import re
from contextlib import nullcontext
from dataclasses import replace

import pytest
from django.core.files.storage import default_storage

from benchmarks.publisher import write_contents
from notions.course.content import Chapter, Notion, Reading, Settings
from notions.course.question import Choice
from notions.course.release import Part, digest_of
from notions.errors import Refused
from server.accounts.models import User
from server.courses.drafts import load_draft, save_draft
from server.courses.editing import editing, put_questions, retire_questions
from server.courses.parts import Parts
from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.insights.quality import used_up
from server.releases import preparing
from server.releases.models import live_release
from server.releases.publishing import publish_draft
from server.releases.snapshot import snapshot
from server.traces.models import Record
from server.web.studio.publishing import publish_page
from tests import builders
from tests.builders import question
from tests.server.studio.authoring import Author

PAGE = "/studio/sums/publish/"
UNFINISHED = {
    "it has no key": {"choices": (Choice("a"), Choice("b"))},
    "at least two choices": {"choices": ()},
    "2 choices are marked correct": {"choices": (Choice("a", True), Choice("b", True))},
    "cannot be drawn": {"text": r"Is $\nosuch{1}$ odd?"},
    "the image “gone.png” is missing": {"explanation": "![A map](media/gone.png)"},
    "there is no notion “lost”": {"notions": ("lost",)},
    "there is no chapter “lost”": {"chapter": "lost"},
}


@pytest.fixture
def look(cinq, sums, client):
    """Call it for the page with all the parts that it loads, as an expert sees it."""
    cinq("add-user", "eve", "--role", "expert", "--course", "sums")
    client.force_login(User.objects.get(username="eve"))

    def whole(address=PAGE, method="get"):
        response = getattr(client, method)(address, follow=True)
        assert response.status_code == 200
        page = html.unescape(response.content.decode())
        parts = re.findall(r'hx-(get|post)="([^"]+)" hx-trigger="load"', page)
        return page + "".join(whole(address, method) for method, address in parts)

    return whole


def words(page):
    return " ".join(re.sub("<[^>]*>", "", page).split())


def button(page):
    return {"revision": re.search(r'name="revision" value="(\w+)"', page)[1]}


def put(course, *questions):
    with editing(course):
        put_questions(course, questions)


def redraft(course, **changes):
    save_draft(course.slug, replace(load_draft(course), **changes))


def test_the_page_lists_each_kind_of_change_and_its_button_publishes_them(sums, look, client):
    assert "students already have everything" in look()
    draft = load_draft(sums)
    counting, adding, doubling, times, _ = draft.chapters
    edits = {
        "adding-0": {"text": "<b>Reworded</b>?"},
        "adding-1": {"choices": (Choice("right"), Choice("wrong", True))},
        "adding-2": {"chapter": "times"},
    }
    kept = [replace(q, **edits.get(q.id, {})) for q in draft.questions if q.chapter != "squares" and q.id != "adding-3"]
    redraft(
        sums,
        settings=Settings(practice_target=0.7),
        notions=(Notion("number", "Numbers"), *draft.notions[1:]),
        chapters=(counting, adding, replace(doubling, grade=8, expected=("sums",)), times, Chapter("c", "Cubes", 9)),
        questions=(*kept, question("fresh")),
        readings=draft.readings | {"counting": Reading(("Rewritten.",))},
    )
    page = look()
    for change in [
        "6 chapters differ from release 1",
        "Target in practice: from 0.65 to 0.7",
        "renamed “number” to “Numbers”",
        "Squares Removed",
        "Cubes New",
        "Grade: from 7 to 8",
        "Expected notions: removed “products”",
        "Question adding-0: new wording",
        "Question adding-1: new key or choices, so its statistics start again",
        "Question adding-2: moved to times",
        "Question adding-3: retired",
        "Question fresh: added",
        "Lessons: edited",
        "The Essential: removed",
    ]:
        assert change in words(page)
    assert b"<b>" not in client.get(f"{PAGE}changes/").content
    assert "Release 2 is live" in client.post(PAGE, button(page), follow=True).text
    assert live_release(sums).open().text("adding").questions[0].text == "<b>Reworded</b>?"
    assert "students already have everything" in look()


@pytest.mark.parametrize("cause", UNFINISHED)
def test_an_unfinished_question_stops_the_page_and_the_command_until_it_is_retired(cinq, sums, look, client, cause):
    put(sums, question("a&b", **UNFINISHED[cause]), question("fine"))
    page = look()
    assert cause in page
    assert 'href="/studio/sums/question/?question=a%26b"' in page
    assert "<button disabled>" in page
    assert client.post(PAGE, button(page)).status_code == 400
    assert re.search(f"question a&b: .*{cause}", cinq.refusal("publish", "sums"))
    assert live_release(sums).number == 1
    with editing(sums):
        retire_questions(sums, ["a&b"])
    assert cinq("publish", "sums")["release"] == 2


def test_a_lesson_with_bad_maths_or_a_missing_image_stops_publishing(cinq, sums, look):
    redraft(sums, readings={"adding": Reading(("Fine.", r"$\nosuch$"), "![](media/gone.png)")})
    refusal = cinq.refusal("publish", "sums")
    assert "lesson 2 of adding: the formula" in refusal
    assert "the Essential of adding: the image “gone.png” is missing" in refusal
    assert 'href="/studio/sums/lessons/?chapter=adding"' in look()


def test_a_draft_with_no_chapters_is_not_published_and_stops_no_refit(cinq, sums, look):
    redraft(sums, chapters=(), questions=())
    assert "it has no chapters" in look()
    assert "it has no chapters" in cinq.refusal("publish", "sums")
    save_draft("blank", load_draft(sums))
    assert {cinq("refit", course)["outcome"] for course in ("sums", "blank")} == {"too_little_data"}


def test_the_button_leaves_a_refit_waiting_and_unfinished_questions_do_not_hold_it_up(
    cinq, sums, look, client, tmp_path
):
    cinq("import-answers", builders.write_answers(tmp_path / "simulated.csv", 60), "--course", "sums")
    put(sums, *(question(str(n), **fields) for n, fields in enumerate(UNFINISHED.values())))
    assert cinq("refit", "sums")["outcome"] == "better"
    redraft(sums, title="Sums", questions=builders.course().questions)
    client.post(PAGE, button(look()))
    assert (live_release(sums).title, live_release(sums).fit) == ("Sums", None)
    assert "New models from a refit are waiting" in look()
    put(sums, question("unfinished", choices=()))
    assert cinq("publish", "sums", "--models")["new_models"]
    assert len(live_release(sums).open().outline.listings) == 60


def test_publishing_says_when_no_class_would_get_the_course(sums, look, client):
    put(sums, question("first"))
    assert "No class takes" not in client.post(PAGE, button(look()), follow=True).text
    sums.classes.clear()
    put(sums, question("second"))
    assert "No class takes" in client.post(PAGE, button(look()), follow=True).text


def test_an_edit_made_after_the_page_was_drawn_is_never_published(sums, look, client):
    put(sums, question("seen"))
    page, begun = look(), snapshot(sums)
    put(sums, question("unseen"))
    assert client.post(PAGE, button(page)).status_code == 409
    assert live_release(sums).number == 1
    publish_draft(begun)
    assert live_release(sums).open().text("adding").questions[-1].id == "seen"


@pytest.mark.parametrize("same", [True, False])
def test_two_publishes_at_once_make_one_release_and_the_older_never_wins(sums, monkeypatch, same):
    put(sums, question("first"))
    older, prepare = snapshot(sums), preparing.prepare

    def overtake(draft):
        monkeypatch.undo()
        put(sums, question("first" if same else "second"))
        publish_draft(snapshot(sums))
        return prepare(draft)

    monkeypatch.setattr(preparing, "prepare", overtake)
    with nullcontext() if same else pytest.raises(Refused, match="Someone else published"):
        publish_draft(older)
    assert live_release(sums).number == 2


def test_checking_goes_in_steps_and_later_only_where_something_changed(sums, look, monkeypatch):
    monkeypatch.setattr(publish_page, "STEP", 0)
    sums.prepared_chapters.all().delete()
    assert re.findall(r"(\d) of 5 chapters", look()) == ["1", "2", "3", "4"]
    put(sums, question("one", "adding"), question("two", "times"))
    assert preparing.prepare(snapshot(sums), 0) == 1


def test_a_release_built_on_earlier_work_has_the_bytes_of_one_built_afresh(cinq, sums):
    chapters = tuple(replace(c, expected=("powers",)) if c.id == "times" else c for c in builders.CHAPTERS)
    put(sums, question("pictured", text=r"$\frac{1}{2}$ ![](media/a.png)", notions=("number",), reserved=True))
    redraft(sums, chapters=chapters[::-1], media={"a.png": b"a"})
    cinq("publish", "sums")
    afresh = write_contents(load_draft(sums), lambda data: Part(digest_of(data), len(data)))
    assert live_release(sums).open().manifest.contents == afresh
    assert sums.prepared_chapters.count() == 5


def test_a_part_lost_from_the_disk_is_not_shipped_and_is_built_again(cinq, sums):
    default_storage.delete(Parts("sums").name(live_release(sums).open().contents.chapters["times"].digest))
    put(sums, question("new"))
    assert "Nothing was published" in cinq.refusal("publish", "sums")
    assert cinq("publish", "sums")["release"] == 2


def test_a_retired_question_stays_in_its_release_and_a_late_answer_to_it_is_graded(cinq, sums, phone, answer):
    earlier = live_release(sums).open().contents.chapters["adding"].digest
    with editing(sums):
        retire_questions(sums, ["adding-0"])
    cinq("publish", "sums")
    assert phone.part("sums", earlier).status_code == 200
    phone.sync(answer("adding-0", pick="wrong", correct=True))
    assert Record.objects.get().correct is False


def test_advice_links_to_where_each_gap_is_mended_and_stops_nothing(cinq, sums, look):
    draft = load_draft(sums)
    bare = [Chapter(f"bare{n}", "Bare", 9) for n in range(10)]
    needy = (
        Chapter("needy", "Needy", 9, ("sum", "roots"), ("logs",)),
        Chapter("roots", "Roots", 9, ("logs",), ("roots",)),
    )
    redraft(
        sums,
        notions=(*draft.notions, *(Notion(id, id) for id in ("sum", "roots", "logs"))),
        chapters=(*draft.chapters, *needy, *bare),
        questions=(*draft.questions, *(question(f"q{n}", "needy", reserved=n > 3) for n in range(6))),
    )
    page = look()
    for link, line in {
        "chapter/?chapter=bare0": "Bare",
        "questions/?chapter=needy": "Needy: it has 4.",
        "chapter/?chapter=needy": "Needy → Roots → Needy",
        "notions/merge/?notion=sums&notion=sum": "“sums” and “sum”",
    }.items():
        assert f'href="/studio/sums/{link}"' in page
        assert line in words(page)
    assert "sum: needed by Needy." in words(page)
    assert "?chapter=bare9" not in page
    assert "?chapter=bare9" in look(re.search(r'href="([^"]+)">See all 10', page)[1])
    assert len(cinq("publish", "sums")["advice"]) == 6


def test_a_chapter_is_used_up_once_students_have_answered_all_of_it(cinq, sums, look, phone_of, answer, monkeypatch):
    monkeypatch.setattr(publish_page, "STEP", 0)
    cinq("add-user", "ben", "--class", "7A")
    phone_of("ada").sync(*(answer(f"adding-{n % 11}") for n in range(15)))
    phone_of("ben").sync(answer())
    assert "used up" not in look()
    phone_of("ada").sync(answer("adding-11", pick=None))
    assert "Adding: 1 of 2 students who began it." in words(look())
    phone_of("ben").sync(*(answer(f"adding-{n}") for n in range(12)))
    used_up.nightly()
    assert "2 of 2 students" in look(f"{PAGE}used-up/")
    assert cinq("publish", "sums")["advice"] == ["Questions that students have used up: adding."]
    put(sums, question("new"))
    assert "used up" not in look()


@pytest.mark.parametrize("worker_survives", [True, False])
def test_a_chapter_too_long_for_a_request_is_checked_by_the_worker(sums, monkeypatch, worker_survives):
    monkeypatch.setattr(preparing, "LONGEST_STEP", 1)
    sums.prepared_chapters.all().delete()
    author = Author(sums)
    for _ in range(2):
        assert "in the background" in author.client.post(author.at("publish/check")).text
    job = Job.objects.get()
    if not worker_survives:
        job.task.claim("a worker that was killed")
    queue.run_next()
    author.client.post(author.at("publish/check"))
    assert "Checking the draft" not in author.client.post(author.at("publish/check")).text
