"""Goals and the study plan by touch, in the real window."""

import random
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from mobile_app.device.client import Client
from mobile_app.device.kept_home import keep_home
from mobile_app.device.study import DeviceStudy
from mobile_app.screens.commands import SetGoal
from mobile_app.screens.places import ToHome, ToLesson, ToPlan, ToSitting
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import note_shown, screen_at
from notions.advice.planning.plan import LearnedPlan, chapter_goal
from notions.authoring.responses import respond
from notions.learner.records import new_id
from notions.plain import converter
from tests.blocking import sync
from tests.mobile_app.holding import install, student
from tests.mobile_app.looking import go, main_action, turn, widgets
from tests.mobile_app.playing import answer, chapters_of, plan_in
from tests.mobile_app.setting import HOUR, a_test, deliver, homework

FIRST_FRAME = """
import sys
from pathlib import Path
from mobile_app.kivy_app.display import open_window
open_window(offscreen=True)
from mobile_app.kivy_app.app import CinqApp
from mobile_app.kivy_app.widgets.richtext import Text
home = CinqApp(Path(sys.argv[1])).build()
print([each.text for each in home.walk() if isinstance(each, Text)])
assert not {"notions.advice.planning.planner", "notions.learner.state", "mobile_app.device.study"} & sys.modules.keys()
assert "cattrs" not in sys.modules
"""


@pytest.fixture
def study(tmp_path):
    """Of the student whom `offline` opens the app for. In grade 6, every chapter is still to be taught."""
    profile = student(tmp_path / "phone", "")
    profile.store.set("grade", 6)
    install(profile)
    yield DeviceStudy(profile, "sums")
    profile.store.close()


def at_home(finger):
    go(finger, ToHome())
    finger.wait_for_the_engine()
    return finger.words()


def aim(study, goal):
    perform(study, SetGoal(goal), {})


def play(finger, correct):
    """From the main action, through any lessons, to the result of one quiz. Returns its chapter."""
    for _tap in range(5):
        if not isinstance(finger.place, ToSitting):
            finger.tap(main_action(finger))
    sitting = finger.sitting
    while isinstance(finger.place, ToSitting):
        finger.give(respond(finger.sitting.question, correct, random.Random(0)))
        finger.tap("Check")
        finger.tap(main_action(finger))
    return sitting.brief.chapter


def marks(finger):
    from mobile_app.kivy_app.widgets.richtext import Text

    nodes = {card.node.action.chapter: card for card in widgets(finger, "NodeCard")}
    words = {id: {w.text for w in node.walk(restrict=True) if isinstance(w, Text)} for id, node in nodes.items()}
    return {id: own & {"Up next", "On your way", "Your goal"} for id, own in words.items()}


def test_a_chapter_made_the_goal_is_reached_offline_and_the_plan_moves_with_each_quiz(offline):
    with offline(grade=6) as finger:
        finger.tap("Chapters")
        finger.tap("Adding")
        finger.tap("Make this my goal")
        assert {"Your goal", "Adding", "0 of 2 chapters mastered on the way"} <= set(finger.words())
        assert play(finger, False) == "counting"
        assert main_action(finger).text == "Read the lesson"
        finger.tap("My plan: Adding")
        assert "0 of 2 chapters mastered on the way" in finger.words()
        assert play(finger, True) == "counting"
        while main_action(finger).text != "Go to “Adding”":
            assert play(finger, True) == "counting"
        finger.tap("My plan: Adding")
        assert "1 of 2 chapters mastered on the way" in finger.words()
        assert play(finger, True) == "adding"
        finger.tap("You have reached your goal")
        assert main_action(finger).text == "Pick a goal on the map"
        assert "Next in your plan" not in at_home(finger)


def test_the_map_sets_a_goal_and_marks_the_way_and_a_dropped_goal_can_be_brought_back(offline, study):
    with offline(grade=6) as finger:
        finger.tap("Set a goal")
        finger.tap("Pick a goal on the map")
        turn(finger)
        finger.tap("Times tables")
        finger.tap("Make this my goal")
        planned = chapters_of(plan_in(study))
        finger.tap("See the way on the map")
        seen = marks(finger)
        assert "Your goal" in seen["times"]
        assert "Up next" in seen[planned[0]]
        assert {id for id, own in seen.items() if own} == set(planned)
        finger.back()
        finger.tap("Drop this goal")
        assert plan_in(study) is None
        finger.tap("Bring back my goal")
        assert study.learner.goal.chapters == ("times",)


def test_a_test_becomes_the_goal_from_its_card_and_set_work_still_leads_at_home(offline, study):
    deliver(study.profile, test := a_test(opens=240 * HOUR, closes=241 * HOUR))
    with offline(grade=6) as finger:
        finger.tap("Autumn check")
        finger.tap("Get ready for this test")
        finger.find("minutes a day")
        assert (study.learner.goal.chapters, study.learner.goal.due) == (("doubling", "times"), test.opens)
        assert {"Next in your plan", "My plan: Autumn check"} <= set(at_home(finger))
        for work, action in (homework(), "Go to “Doubling”"), (a_test("c"), "Open the test"):
            deliver(study.profile, test, work)
            assert "My plan: Autumn check" in at_home(finger)
            assert main_action(finger).text == action


def test_an_unfinished_test_hides_the_plan(offline, study):
    deliver(study.profile, a_test())
    aim(study, "chapter:times")
    with offline(grade=6) as finger:
        assert "My plan: Times tables" in at_home(finger)
        finger.tap("Open the test")
        finger.tap("Start the test")
        finger.tap("Skip")
        assert [words for words in at_home(finger) if "plan" in words or "goal" in words] == []


def test_a_step_that_was_left_goes_on_where_it_stopped(offline, study):
    aim(study, "chapter:counting")
    note_shown(study, ToLesson("counting", 1))
    with offline(grade=6) as finger:
        finger.tap("My plan: Counting")
        finger.tap("Go to “Counting”")
        finger.tap("Start the quiz")
        finger.tap("Skip")
        finger.back()
        finger.tap("Finish my quiz")
        assert len(finger.sitting.answers) == 1


def test_the_first_frame_shows_the_plan_without_the_engine(study, tmp_path):
    aim(study, "chapter:adding")
    keep_home(study.profile.store, "sums", screen_at(study, ToHome()))
    done = subprocess.run([sys.executable, "-c", FIRST_FRAME, tmp_path / "phone"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "My plan: Adding" in done.stdout


def test_a_goal_replaces_the_tutors_even_when_the_clock_is_behind(study):
    study.profile.store.add([chapter_goal(new_id(), "sums", time.time() + HOUR, "squares", by_tutor=True)])
    assert screen_at(study, ToPlan()).body[0].kicker == "A goal from your teacher"
    aim(study, "chapter:adding")
    banner = screen_at(study, ToPlan()).body[0]
    assert (banner.title, banner.kicker) == ("Adding", "Your goal")


def test_a_goal_follows_its_test_when_that_is_moved_taken_or_withdrawn(study):
    deliver(study.profile, test := a_test(opens=HOUR, closes=2 * HOUR))
    aim(study, f"test:{test.id}")
    deliver(study.profile, moved := replace(test, opens=test.opens + HOUR / 2, chapters=("adding",)))
    assert (plan_in(study).goal.due, [each.id for each in plan_in(study).targets]) == (moved.opens, ["adding"])
    deliver(study.profile)
    assert plan_in(study).goal.due is None
    deliver(study.profile, replace(test, opens=test.opens - 2 * HOUR))
    assert plan_in(study).goal.due == test.closes
    study.close(study.hand_in(answer(study, study.start_test(test.id))))
    assert plan_in(study).goal.due is None


def test_a_sync_carries_the_goal_and_a_learned_plan_that_is_followed_until_it_is_stale(phone, monkeypatch):
    study, post = phone(), Client.post

    def hear(*plans):
        async def with_plans(*arguments):
            return await post(*arguments) | {"plans": list(plans)}

        with monkeypatch.context() as patch:
            patch.setattr(Client, "post", with_plans)
            sync(study.profile)
        return plan_in(DeviceStudy(study.profile, "sums"))

    aim(study, "chapter:squares")
    order = ["doubling", "squares"]
    learned = converter.unstructure(LearnedPlan.of(study.learner, study.learner.goal, order, time.time()))
    plan = hear(learned)
    assert (plan.learned, chapters_of(plan)) == (True, order)
    aim(study, "chapter:times")
    assert (plan_in(study).learned, chapters_of(plan_in(study))[-1]) == (False, "times")
    assert hear({"course": "sums", "chapters": 7}).steps
    hear()
    assert study.learned_plan is None
    assert plan_in(phone("second")).goal.chapters == ("times",)
