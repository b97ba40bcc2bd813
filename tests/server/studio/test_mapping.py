"""The graph's page, and the tags that the studio suggests. All answers are simulated."""

import re
from dataclasses import replace

import numpy as np
import pytest
from django.utils.html import strip_tags

from notions.course.content import Chapter, Reading
from server.accounts.models import User
from server.courses.drafts import save_draft
from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.insights.prerequisites import jobs
from server.web.studio.mapping import suggestions
from tests import builders

GRAPH, SUGGESTIONS = "/studio/sums/graph/", "/studio/sums/suggestions/?chapter=squares"


@pytest.fixture
def expert(client, cinq, sums):
    cinq("add-user", "expert", "--role", "expert", "--course", "sums")
    client.force_login(User.objects.get(username="expert"))
    return client


def redraft(chapters, **fields):
    return save_draft("sums", builders.course(tuple(chapters), per_chapter=0, **fields))


def boxes(page):
    """Each box's id, with its address and its words."""
    found = re.findall(r'<a class="box[^"]*" id="(.+?)"(?: href="(.*?)")?[^>]*>(.*?)</a>', page.text)
    return {id: (address.replace("&amp;", "&"), strip_tags(words)) for id, address, words in found}


def words(page):
    return {text for _, text in boxes(page).values()}


def lines(page):
    named, found = boxes(page), re.findall(r'class="(\w+)" data-start="(.+?)" data-end="(.+?)"', page.text)
    return {(named[start][1], named[end][1]): look for look, start, end in found}


def offered(page):
    return re.findall(r'name="kind" value="(\w+)"><input type="hidden" name="notion" value="(.+?)"', page.text)


def test_a_line_runs_from_each_chapter_that_teaches_a_notion_to_each_that_needs_it(expert):
    assert set(lines(expert.get(GRAPH))) == {
        ("Counting", "Adding"),
        ("Counting", "Times tables"),
        ("Adding", "Doubling"),
        ("Adding", "Times tables"),
        ("Doubling", "Times tables"),
        ("Doubling", "Squares"),
        ("Times tables", "Squares"),
    }


def test_prerequisites_taught_too_late_or_never_are_marked(expert):
    redraft([Chapter("a", "Early", 6, ("late", "never"), ("own",)), Chapter("b", "Later", 8, ("own",), ("late",))])
    assert lines(expert.get(GRAPH)) == {("Early", "Later"): "main", ("Later", "Early"): "backward"}
    focus = words(expert.get(GRAPH, {"chapter": "a"}))
    assert {"Never Not taught here", "Later Not until grade 8 through Late", "Later Grade 8 through Own"} < focus


def test_every_chapter_of_a_large_course_is_reached_through_small_drawings(expert):
    redraft(Chapter(f"c{n}", f"Part {n}", 7 + n % 2, (f"n{n // 2 % 40}",), (f"n{n % 40}",)) for n in range(420))
    groups, reached = boxes(expert.get(GRAPH)), []
    assert len(groups) == 24
    for address, _ in groups.values():
        for number in (1, 2):
            drawn = words(expert.get(f"{GRAPH}{address}&page={number}"))
            assert len(drawn) <= 46
            reached += [text for text in drawn if text.endswith("In this group")]
    assert set(reached) == {f"Part {n} In this group" for n in range(420)}


def test_a_crowded_focus_says_how_many_chapters_it_leaves_out_and_its_notion_has_them_all(expert):
    redraft([Chapter("a", "Root", 6, (), ("x",)), *(Chapter(f"c{n}", f"Leaf {n}", 7, ("x",)) for n in range(15))])
    assert "X + 3 chapters" in words(expert.get(GRAPH, {"chapter": "a"}))
    assert words(expert.get(GRAPH, {"notion": "x"})) == {"Root Teaches it", *(f"Leaf {n} Needs it" for n in range(15))}


def test_search_finds_titles_and_notions_whatever_the_accents_and_titles_stay_text(expert):
    redraft([Chapter("a&b", "<b>Équations", 6), Chapter("c", "Balance", 6, ("equations",)), Chapter("d", "Other", 6)])
    assert set(boxes(expert.get(GRAPH, {"q": "EQUATION"})).values()) == {
        ("?chapter=a%26b", "&lt;b&gt;Équations Found"),
        ("?chapter=c", "Balance Found"),
    }
    assert "No chapter or notion" in expert.get(GRAPH, {"q": "nothing"}).text


@pytest.mark.parametrize("query", ["chapter=gone", "notion=gone", "grade=6&group=9", "grade=x"])
def test_an_old_address_shows_the_whole_course_and_says_why(expert, query):
    page = expert.get(f"{GRAPH}?{query}")
    assert (page.status_code, len(boxes(page))) == (404, 5)
    assert "Here is the whole course" in page.text


def test_an_empty_course_says_what_to_do_first(expert):
    redraft([])
    assert "Add chapters" in expert.get(GRAPH).text
    assert expert.get(SUGGESTIONS).status_code == 404


def test_only_the_courses_experts_see_or_change_it(client, cinq, sums):
    cinq("add-user", "outsider", "--role", "expert")
    for username in ("ada", "outsider"):
        client.force_login(User.objects.get(username=username))
        accepted = client.post(SUGGESTIONS, {"do": "accept", "kind": "prerequisites", "notion": "sums"})
        assert {client.get(GRAPH).status_code, accepted.status_code} <= {403, 404}


def test_accepting_tags_the_chapter_and_tells_the_page(expert, sums):
    assert ("prerequisites", "sums") in offered(expert.get(SUGGESTIONS))
    page = expert.post(SUGGESTIONS, {"do": "accept", "kind": "prerequisites", "notion": "sums"})
    assert "tags-changed" in page["HX-Trigger"]
    assert ("prerequisites", "sums") not in offered(page)
    assert sums.chapters.get(key="squares").prerequisites == ["products", "sums"]


def test_a_dismissal_outlives_an_import_and_can_be_undone(expert, cinq, folder):
    expert.post(SUGGESTIONS, {"do": "dismiss", "kind": "prerequisites", "notion": "sums"})
    cinq("import", folder, "--course", "sums")
    assert offered(expert.get(SUGGESTIONS)) == [("prerequisites", "number")]
    assert ("prerequisites", "sums") in offered(expert.post(SUGGESTIONS, {"do": "restore"}))


@pytest.mark.parametrize(("kind", "notion", "status"), [("prerequisites", "gone", 409), ("lessons", "sums", 400)])
def test_a_stale_or_unknown_verdict_changes_nothing(expert, sums, kind, notion, status):
    page = expert.post(SUGGESTIONS, {"do": "accept", "kind": kind, "notion": notion})
    assert page.status_code == status
    assert 'role="alert"' in page.text
    assert "HX-Trigger" not in page
    assert sums.chapters.get(key="squares").prerequisites == ["products"]


def test_lessons_and_questions_are_compared_wherever_a_lesson_is_cut(cinq, monkeypatch):
    chapters = tuple(Chapter(id, "", 6) for id in "abcd")
    readings = {"b": Reading(('Zèbre\n"é" \\ 😀', "é" * 40)), "c": Reading(essential="giraffe")}
    course = replace(builders.course(chapters), readings=readings)
    row = save_draft("sums", replace(course, questions=(builders.question("q", "a", text="Zèbre or giraffe?"),)))
    for share in range(14, 60):
        monkeypatch.setattr(suggestions, "_CHARACTERS", 4 * share)
        assert set(suggestions.chapter_wording(row, "a").likeness("a")) == {"b", "c"}


def import_answers(cinq, path, dependence):
    """Students have an ability, and a gift for counting on which squares may depend."""
    rng = np.random.default_rng(0)
    ability, gift = rng.normal(size=(2, 120))
    leans = {"counting": 1.5, "squares": dependence}
    rows = [
        f"s{student},{chapter.id}-{n},{int(right)}\n"
        for chapter in builders.CHAPTERS
        for n in range(8)
        for student, right in enumerate(rng.logistic(size=120) < ability + leans.get(chapter.id, 0) * gift)
    ]
    path.write_text("student,item,correct\n" + "".join(rows))
    cinq("import-answers", path, "--course", "sums")


def from_answers(client, chapter):
    page = client.get("/studio/sums/suggestions/", {"chapter": chapter})
    return re.findall(r"<bdi>(\w+)</bdi></b> <span[^>]*>From answers", page.text)


@pytest.mark.parametrize(("dependence", "expected"), [(1.5, ["number"]), (0, [])])
def test_answers_suggest_a_true_prerequisite_and_ability_alone_suggests_none(
    expert, cinq, tmp_path, dependence, expected
):
    import_answers(cinq, tmp_path / "answers.csv", dependence)
    for _ in range(2):
        assert "Waiting to search" in expert.post(SUGGESTIONS, {"do": "search"}).text
    assert [queue.run_next(), queue.run_next()] == [True, False]
    assert "The answers of 120 students" in expert.get(SUGGESTIONS).text
    assert (from_answers(expert, "squares"), from_answers(expert, "counting")) == (expected, [])


def test_the_night_searches_only_courses_whose_answers_or_draft_changed(expert, phone, answer):
    def night():
        jobs.nightly()
        return queue.run_next()

    assert not night()
    phone.sync(answer())
    assert [night(), night()] == [True, False]
    expert.post(SUGGESTIONS, {"do": "accept", "kind": "prerequisites", "notion": "sums"})
    assert night()
    assert {job.task.status for job in Job.objects.all()} == {"SUCCESSFUL"}


@pytest.mark.parametrize("chapters", [None, [Chapter("squares", "Squares", 6)]])
def test_a_search_with_no_answers_says_so(expert, chapters):
    if chapters:
        redraft(chapters)
    expert.post(SUGGESTIONS, {"do": "search"})
    queue.run_next()
    assert "There were no answers to search" in expert.get(SUGGESTIONS).text
