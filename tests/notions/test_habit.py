"""The weekly goal and the streak. 5 January 2026 is a Monday."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from notions.learner.habit import habit_of, streaks
from notions.learner.records import Answer, SittingEnd, WeeklyGoal, new_id

PARIS = ZoneInfo("Europe/Paris")


def at(week, day=0, hour=12.0):
    return (datetime(2026, 1, 5, tzinfo=PARIS) + timedelta(weeks=week, days=day, hours=hour)).timestamp()


def goal(quizzes, time):
    return [WeeklyGoal(id=new_id(), course="sums", time=time, quizzes=quizzes)]


def quiz(time, marks="rrrrr", asked=5):
    """Each mark is r for right, w for wrong or s for skipped."""
    shared = {"course": "sums", "time": time, "sitting": new_id()}
    question = {"question": "q", "version": "v", "release": "r", "position": 0}
    answers = [
        Answer(id=new_id(), response=() if mark == "s" else ("a",), correct=mark == "r", **question, **shared)
        for mark in marks
    ]
    return [*answers, SittingEnd(id=new_id(), right=marks.count("r"), asked=asked, **shared)]


def habit(now, *lists, zone=PARIS):
    log = [record for each in lists for record in each]
    return habit_of(
        [each for each in log if isinstance(each, WeeklyGoal)],
        lambda since: [each for each in log if isinstance(each, SittingEnd) and each.time >= since],
        lambda sittings: [each for each in log if getattr(each, "sitting", "") in sittings],
        now,
        zone,
    )


@pytest.mark.parametrize(
    ("marks", "counts"), {"wwwww": 1, "rwwss": 1, "rrrss": 1, "sssss": 0, "rrsss": 0, "ww": 0, "": 0}.items()
)
def test_a_quiz_counts_for_trying_half_of_it_and_not_for_its_score(marks, counts):
    log = goal(1, at(0)), quiz(at(0, 1), marks)
    assert habit(at(0, 2), *log).done == habit(at(1), *log).streak == counts


def test_quizzes_from_earlier_in_the_week_count_but_not_those_of_weeks_with_no_goal():
    found = habit(at(1, 4), quiz(at(0, 6)), quiz(at(1, 0)), goal(3, at(1, 3)))
    assert (found.done, found.reached) == (1, (False,))


@pytest.mark.parametrize("week", [1, 12], ids=["winter", "the night after the clocks change"])
def test_a_week_turns_at_the_students_own_midnight(week):
    log = goal(3, at(0)), quiz(at(week, hour=-0.5)), quiz(at(week, hour=0.5))
    zones = PARIS, ZoneInfo("America/Toronto"), ZoneInfo("Asia/Tokyo")
    assert [habit(at(week, 2), *log, zone=zone).done for zone in zones] == [1, 0, 2]


def test_a_new_goal_leaves_past_weeks_as_they_were():
    quizzes = [quiz(at(week, 1)) for week in range(4)]
    found = habit(at(3, 2), goal(1, at(3)), goal(1, at(0)), goal(5, at(2)), *quizzes)
    assert (found.goal, found.reached, found.streak) == (1, (True, True, False, True), 3)


def test_a_week_with_no_goal_is_not_reached():
    assert habit(at(2), goal(1, at(0)), quiz(at(0, 1)), goal(0, at(1)), quiz(at(1, 1))).reached == (True, False, False)


def test_a_goal_from_a_clock_that_was_ahead_stands_now():
    assert habit(at(0), goal(3, at(9))).goal == 3


@pytest.mark.parametrize(
    ("weeks", "streak", "best"),
    [
        ("xx.", 2, 2),
        ("x..x", 2, 2),
        ("x...", 1, 1),  # the third week away is not over
        ("x....", 0, 1),
        ("xx...x", 1, 2),
        ("xxxx....x", 5, 5),
        ("xxxx.....x", 1, 4),
        ("x" * 30 + "." * 13 + "x", 31, 31),
        ("x" * 30 + "." * 14 + "x", 1, 30),
    ],
)
def test_a_streak_waits_through_a_holiday(weeks, streak, best):
    assert streaks([week == "x" for week in weeks]) == (streak, best)
