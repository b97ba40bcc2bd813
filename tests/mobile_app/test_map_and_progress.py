"""The map, the progress chart and past sittings, used by touch, with no server."""

from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations

import pytest

from irt.tracer import DAY
from mobile_app.device.profile import Profile
from mobile_app.device.shelf import Shelf
from mobile_app.device.store import Store
from mobile_app.device.study import DeviceStudy
from notions.course.content import Chapter
from notions.course.question import Choice
from tests import builders
from tests.mobile_app.holding import install
from tests.notions.answered import NOW, answers_in, mastering


@pytest.fixture
def study(tmp_path):
    profile = Profile(Store(tmp_path / "student.sqlite3"), Shelf(tmp_path / "parts"))
    profile.store.set("grade", 6)
    yield DeviceStudy(profile, "sums", lambda: NOW)
    profile.store.close()


@pytest.fixture
def showing(unpaced, study):
    """Call it with "map" or "progress" for a finger on that screen."""
    from kivy.app import App
    from mobile_app.kivy_app.navigation import Navigator
    from mobile_app.kivy_app.screens.map import MapScreen
    from mobile_app.kivy_app.screens.progress import ProgressScreen
    from mobile_app.kivy_app.visit import Visit

    from mobile_app.kivy_app.driving.finger import Finger

    @contextmanager
    def show(name):
        app = App()
        app.navigator = Navigator()
        app.build = lambda: app.navigator
        with Finger(app) as finger:
            visit = Visit(study.profile, None, app.navigator, None, None, None)
            app.navigator.start_at({"map": MapScreen, "progress": ProgressScreen}[name](visit, study))
            finger.settle()
            yield finger

    return show


def arrows(finger):
    edges = finger.screen.drawing.edges
    return {(edge.provider.place.chapter.id, edge.needer.place.chapter.id, edge.in_the_way) for edge in edges}


def assert_nodes_can_be_tapped(finger):
    edges = finger.screen.drawing.edges
    nodes = {node for edge in edges for node in (edge.provider, edge.needer)}
    assert all(min(node.size) >= 48 and 0 <= node.x < node.right <= finger.screen.width for node in nodes)
    assert not any(one.collide_widget(other) for one, other in combinations(nodes, 2))


def test_the_map_leads_from_a_grade_to_what_stands_in_the_way(study, showing):
    study.profile.store.add(mastering(install(study.profile, builders.course()), "counting"))
    with showing("map") as finger:
        finger.find("1 of 2 chapters mastered")
        assert arrows(finger) == {("counting", "adding", False)}
        assert {"Mastered", "Ready", "Up next", "How to read the map"} <= set(finger.words())
        finger.tap(finger.screen.grades.next)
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
        finger.app.navigator.back()
        finger.tap("Open this chapter")
        assert (type(finger.screen).__name__, finger.screen.title.text) == ("ChapterScreen", "Doubling")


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
        for left in range(26, 0, -4):
            seen |= arrows(finger)
            assert_nodes_can_be_tapped(finger)
            finger.tap(f"{left} more")
        assert seen | arrows(finger) == {("top", "b0", True)} | {(f"b{n}", "top", 0 < n < 29) for n in range(30)}
        finger.tap("Base 29")
        finger.find("This chapter has no questions yet")
        finger.app.navigator.back()
        finger.tap(finger.screen.pages.stepper.next)
        finger.find("11 to 20 of 31")


def test_a_chapter_that_leaves_the_course_says_so_on_the_map(study, showing):
    install(study.profile, builders.course())
    with showing("map") as finger:
        finger.tap("Show what is next")
        install(study.profile, builders.course(builders.CHAPTERS[2:]))
        finger.screen.refresh()
        finger.find("no longer part of the course")
        finger.app.navigator.back()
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
        assert type(finger.screen).__name__ == "PracticeScreen"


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
        for expected in ({"Question picked?", "yes", "no", "Because."}, {"?", "sum"}, {"one", "two", "six"}):
            assert expected | {"You missed this", "Your answer", "Right answer"} <= set(finger.words())
            finger.tap("Next")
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
            lambda: setattr(finger.screen.scroll, "scroll_y", 0) or "Squares" in finger.words(), "the end"
        )
        assert finger.words().count("Adding") == 22
