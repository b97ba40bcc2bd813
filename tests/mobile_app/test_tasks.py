"""Assignments and tests in the app's engine, on devices whose clocks go wrong."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mobile_app.device import tasks
from mobile_app.device.study import DeviceStudy
from mobile_app.device.timekeeping import note_school_time
from mobile_app.screens.dates import when
from mobile_app.screens.studying.routing import running_test
from notions.advice.marks import marks_of
from notions.advice.result import result_of
from notions.errors import Refused
from notions.learner.agenda import Stage
from notions.learner.brief import Brief
from notions.learner.progress import past_sittings
from notions.learner.records import Problem
from notions.quiz.taking_tests import Entry, entry_to, may_report
from tests.mobile_app.holding import install, student
from tests.mobile_app.playing import answer, take_quiz
from tests.mobile_app.setting import HOUR, Clocks, a_test, deliver, homework

YEAR = 365 * 24 * HOUR
ID = "a" * 32


@pytest.fixture
def clocks(monkeypatch):
    return Clocks(monkeypatch)


@pytest.fixture
def given(tmp_path, clocks):
    def study_with(*assignments):
        install(profile := student(tmp_path, "http://127.0.0.1:1"))
        deliver(profile, *assignments, clock=clocks)
        return DeviceStudy(profile, "sums", clocks)

    return study_with


def entry(study):
    return entry_to(study.task(ID), study.school_time)


def relaunched(study):
    return DeviceStudy(study.profile, "sums", study.clock)


@pytest.mark.parametrize("error", [0, YEAR, -50 * YEAR])
@pytest.mark.parametrize("restarts", [False, True])
def test_a_test_opens_and_closes_by_the_schools_time_whatever_the_clock_says(given, clocks, error, restarts):
    clocks.wall += error
    study = given(a_test(opens=HOUR, closes=2 * HOUR))
    if restarts:
        clocks.restart(clocks.wall)
    else:
        clocks.wall += YEAR
    with pytest.raises(Refused, match="not open yet"):
        study.start_test(ID)
    clocks.wait(1.5 * HOUR)
    assert entry(study) is Entry.OPEN
    clocks.wait(HOUR)
    assert entry(study) is Entry.MAYBE_LATE


@pytest.mark.parametrize(("error", "expected"), [(-50 * YEAR, Entry.MAYBE_EARLY), (YEAR, Entry.MAYBE_LATE)])
def test_a_clock_that_is_lost_in_a_restart_keeps_nobody_out(given, clocks, error, expected):
    study = given(a_test(opens=HOUR, closes=2 * HOUR))
    clocks.restart(clocks.wall + error)
    assert entry(study) is expected
    assert study.start_test(ID).length == 3


def test_only_the_servers_word_closes_a_test_and_one_under_way_is_kept_as_late(given, clocks):
    study = given(a_test(), closed := a_test("c", closes=-60))
    with pytest.raises(Refused, match="has closed"):
        study.start_test(closed.id)
    sitting = answer(study, study.start_test(ID))
    clocks.wait(2 * HOUR)
    study.close(answer(study, answer(study, sitting)))
    marks = marks_of(sitting.id, study.records_of([sitting.id]))
    assert (study.task(ID).late, marks.right) == (True, 3)


def test_a_chapter_done_offline_in_1970_is_ticked_off_on_time(given, clocks):
    clocks.wall = 600.0
    study = given(homework("a"))
    take_quiz(study, "times")
    assert study.task(ID).left == ("doubling",)
    take_quiz(study, "doubling")
    assert (study.task(ID).stage, study.task(ID).late) == (Stage.DONE, False)


def test_the_timer_runs_through_kills_and_restarts_and_a_clock_cannot_wind_it(given, clocks):
    study = given(a_test(seconds=600))
    answer(study, study.start_test(ID))

    def left():
        again = relaunched(study)
        return again.time_left(again.resume())

    for jump in (-YEAR, 2 * YEAR):
        clocks.wall += jump
        clocks.wait(50)
    assert left() == 500
    clocks.restart(clocks.wall + 100)
    assert left() == 400
    clocks.restart(clocks.wall - 5)
    assert left() == 400
    clocks.wait(400)
    running_test(study)
    result = result_of(relaunched(study).resume())
    assert (result.right, result.asked, result.unanswered) == (1, 3, 2)


def test_a_clock_set_back_across_a_restart_ends_a_timed_test_and_keeps_its_answers(given, clocks):
    study = given(a_test(seconds=600))
    answer(study, study.start_test(ID))
    clocks.restart(clocks.wall - HOUR)
    running_test(relaunched(study))
    result = result_of(relaunched(study).resume())
    assert (result.right, result.asked, result.unanswered) == (1, 3, 2)


@pytest.mark.parametrize("set_back", [300, HOUR])
def test_a_sync_gives_the_timer_the_time_that_a_restart_hid(given, clocks, set_back):
    study = given(a_test(seconds=600))
    began, sitting = study.school_time.now, study.start_test(ID)
    clocks.restart(clocks.wall + 300 - set_back)
    note_school_time(study.profile.store, began + 300, clocks())
    assert relaunched(study).time_left(sitting) == pytest.approx(330)  # with half a minute for a slow reply


def test_there_is_one_go_which_no_quiz_or_sign_out_can_drop(given):
    study = given(a_test())
    sitting = study.start_test(ID)
    with pytest.raises(Refused, match="Finish your test first"):
        study.start(Brief.of_chapter("adding"))
    study.profile.change_account(token="")
    assert not study.profile.give_up_courses_if_gone()
    study.close(study.hand_in(sitting))
    with pytest.raises(Refused, match="already taken"):
        study.start_test(ID)


def test_reporting_cannot_swap_every_hard_question_away(given):
    study = given(a_test())
    sitting, allowed = study.start_test(ID), []
    for _ in range(3):
        allowed.append(may_report(sitting))
        sitting = study.report(sitting, sitting.release.question(sitting.next_pick().place), Problem.UNCLEAR)
    assert allowed == [True, True, False]


def test_a_long_test_is_whole_among_past_sittings(given):
    study = given(a_test(length=24))
    sitting = study.start_test(ID)
    while not sitting.finished:
        sitting = answer(study, sitting)
    assert [len(past.answers) for past in past_sittings(study.records_of(study.past_sittings()))] == [24]


def test_times_to_come_are_told_by_the_calendar_across_a_change_of_hour():
    paris = ZoneInfo("Europe/Paris")
    now = datetime(2027, 3, 27, 23, 30, tzinfo=paris).timestamp()
    assert [when(now + hours * HOUR, now, paris) for hours in (0.25, 1, 24, 24 * 9)] == [
        "today at 23:45",
        "tomorrow at 00:30",
        "on Monday at 00:30",
        "in 10 days",
    ]


def test_a_tap_finds_a_begun_test_without_reading_the_terms_quizzes(given, monkeypatch):
    study = given(a_test(), homework())
    take_quiz(study, "doubling")
    answer(study, study.start_test(ID))
    study.profile.store.confirm([row for row, *_ in study.profile.store.outbox(100)])
    read, agenda = [], tasks.agenda
    monkeypatch.setattr(tasks, "agenda", lambda *given: read.extend(given[1]) or agenda(*given))
    assert study.test_begun().assignment.id == ID
    assert [record.assignment for record in read] == [ID]
