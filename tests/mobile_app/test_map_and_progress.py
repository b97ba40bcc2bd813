"""The map, the progress chart and past sittings, used by touch, with no server."""

from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations

import pytest

from irt.tracer import DAY
from mobile_app.device.study import DeviceStudy
from mobile_app.screens.places import ToChapter, ToPractice
from notions.course.content import Chapter
from notions.course.question import Choice
from tests import builders
from tests.mobile_app.holding import install, student
from tests.mobile_app.looking import turn, widgets
from tests.notions.answered import NOW, answers_in, mastering


@pytest.fixture
def study(tmp_path):
    profile = student(tmp_path / "phone", "")
    profile.store.set("grade", 6)
    yield DeviceStudy(profile, "sums", lambda: NOW)
    profile.store.close()


@pytest.fixture
def showing(launch, study):
    """Call it with "map" or "progress" for a finger on that screen."""

    @contextmanager
    def show(name):
        with launch() as finger:
            finger.wait_for_the_engine()
            finger.visit.study().clock = study.clock
            finger.tap(name.title())
            yield finger

    return show


def arrows(finger):
    [trail] = widgets(finger, "TrailColumn")
    ids = {number: row.node.action.chapter for number, row in enumerate(trail.rows) if hasattr(row, "node")}
    return {(ids[arrow.source], ids[arrow.target], arrow.in_the_way) for arrow in trail.arrows}


def assert_nodes_can_be_tapped(finger):
    nodes = widgets(finger, "NodeCard")
    assert all(min(node.size) >= 48 and 0 <= node.x < node.right <= finger.screen.width for node in nodes)
    assert not any(one.collide_widget(other) for one, other in combinations(nodes, 2))


def test_the_map_leads_from_a_grade_to_what_stands_in_the_way(study, showing):
    study.profile.store.add(mastering(install(study.profile, builders.course()), "counting"))
    with showing("map") as finger:
        finger.find("1 of 2 chapters mastered")
        assert arrows(finger) == {("counting", "adding", False)}
        assert {"Mastered", "Ready", "Up next", "How to read the map"} <= set(finger.words())
        turn(finger)
        finger.tap("Times tables")
        assert arrows(finger) == {("counting", "times", False), ("adding", "times", True)}
        assert_nodes_can_be_tapped(finger)
        finger.tap("Adding")
        assert arrows(finger) == {
            ("counting", "adding", False),
            ("adding", "doubling", True),
            ("adding", "times", True),
        }
        finger.tap("Doubling")
        finger.tap("You have not tried this yet")
        assert {"Practice", "Sums"} <= set(finger.words())
        finger.back()
        finger.tap("Open this chapter")
        assert (finger.place, finger.screen.title.text) == (ToChapter("doubling"), "Doubling")


def test_thirty_prerequisites_a_cycle_and_gaps_can_all_be_reached(study, showing):
    bases = [Chapter(f"b{n}", f"Base {n} " + "with a long title " * 9, 6, (), (f"n{n}",)) for n in range(30)]
    bases[0] = replace(bases[0], prerequisites=("top",))
    course = builders.course(
        (Chapter("top", "Summit", 6, ("outside", *(f"n{n}" for n in range(30))), ("top",)), *bases), per_chapter=1
    )
    install(study.profile, replace(course, questions=course.questions[:-1]))
    with showing("map") as finger:
        finger.tap("Summit")
        assert {"It also uses what no earlier chapter teaches: Outside", "1 to 4 of 28"} <= set(finger.words())
        seen = set()
        for left in range(27, 0, -3):
            seen |= arrows(finger)
            assert_nodes_can_be_tapped(finger)
            finger.tap(f"{left} more")
        assert seen | arrows(finger) == {("top", "b0", True)} | {(f"b{n}", "top", 0 < n < 29) for n in range(30)}
        finger.tap("Base 29")
        finger.find("This chapter has no questions yet")
        finger.back()
        turn(finger, -1)
        finger.find("11 to 20 of 31")


def test_a_chapter_that_leaves_the_course_says_so_on_the_map(study, showing):
    install(study.profile, builders.course())
    with showing("map") as finger:
        finger.tap("Show what is next")
        install(study.profile, builders.course(builders.CHAPTERS[2:]))
        finger.find("no longer part of the course")
        finger.back()
        finger.find("Grade 7")


def test_progress_with_no_answers_leads_to_a_first_quiz(study, showing):
    install(study.profile, builders.course())
    with showing("progress") as finger:
        finger.tap("Go to my first quiz")
        assert finger.screen.title.text == "Counting"


def test_progress_draws_the_weeks_and_leads_to_practice(study, showing):
    from mobile_app.kivy_app.widgets.chart import LevelLine, PracticeBars

    release = install(study.profile, builders.course())
    study.profile.store.add(answers_in(release, "adding", True, NOW - 15 * DAY, 2) + mastering(release, "counting"))
    with showing("progress") as finger:
        line, bars = (
            next(w for w in finger.screen.walk() if isinstance(w, kind)) for kind in (LevelLine, PracticeBars)
        )
        assert list(line.points) == [5, 6, 7]
        assert line.points[5][1] == line.points[6][1] < line.points[7][1]
        heights = [y - bars.y for _, y in bars.points.values()]
        assert [height / heights[-1] for height in heights] == pytest.approx([0, 0, 0, 0, 0, 2 / 36, 0, 1])
        assert {"2", "36", "Mastered: 1 of 4", "Learning: 1"} <= set(finger.words())
        finger.tap("General")
        finger.tap("Sums")
        assert finger.place == ToPractice("sums")


def test_a_past_sitting_shows_each_answer_its_key_and_what_was_retired(study, showing):
    pairs = (Choice("one", True, match="two"), Choice("three", True, match="six"))
    questions = (
        builders.question("picked", choices=(Choice("yes", True), Choice("no")), explanation="Because."),
        builders.question("typed", kind="short", choices=(Choice("sum", True),)),
        builders.question("paired", kind="matching", choices=pairs),
        builders.question("retired"),
    )
    release = install(study.profile, builders.course(questions=questions))
    study.profile.store.add(
        answers_in(release, "adding", True, NOW - 3 * DAY, 1) + answers_in(release, "adding", False)
    )
    install(study.profile, builders.course(questions=questions[:-1]))
    with showing("progress") as finger:
        finger.tap("See my past quizzes")
        listed = [words for words in finger.words() if "right" in words]
        assert listed == ["Today · 0 of 4 right · Not finished", "3 days ago · 1 of 1 right · Not finished"]
        finger.tap("Today")
        assert {"Question picked?", "yes", "no", "Because.", "?", "sum", "one", "two", "six"} <= set(finger.words())
        assert finger.words().count("You missed this") == 4
        assert [finger.words().count(words) for words in ("Your answer", "Right answer")] == [4, 4]
        finger.find("changed or taken out of the course")
        finger.tap("Done")
        finger.find("My past quizzes")


def test_the_list_of_past_sittings_goes_back_to_the_first(study, showing):
    release = install(study.profile, builders.course())
    for days in range(23):
        study.profile.store.add(answers_in(release, "squares" if days == 22 else "adding", True, NOW - days * DAY, 1))
    with showing("progress") as finger:
        finger.tap("See my past quizzes")
        finger.wait_until(
            lambda: setattr(finger.screen.scroll, "scroll_y", 0) or finger.words().count("Adding") == 20, "the end"
        )
        turn(finger)
        assert [finger.words().count(title) for title in ("Adding", "Squares")] == [2, 1]
