"""The weekly goal between devices and the server, and the celebration of a chapter."""

import time

import pytest

from mobile_app.screens.commands import SetWeeklyGoal
from mobile_app.screens.places import ToHome, ToResult
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import screen_at
from notions.learner.brief import Brief
from notions.learner.mastery import chapter_mastery
from notions.learner.records import WeeklyGoal, new_id
from server.accounts.models import User
from server.lifecycle.privacy.erasure import erase
from server.lifecycle.privacy.export import export
from server.traces.models import Record
from tests.blocking import sync
from tests.mobile_app.playing import answer
from tests.server.in_process import study_of
from tests.server.student_pages import HOME, Page, do


@pytest.fixture
def ada(sums):
    return User.objects.get(username="ada")


@pytest.fixture
def study(ada, tmp_path):
    yield (study := study_of("ada", "sums", tmp_path))
    study.profile.store.close()


def finished(study, brief, right=5):
    sitting = study.start(brief)
    while not sitting.finished:
        sitting = answer(study, sitting, len(sitting.answers) < right)
    study.close(sitting)
    return sitting.id


def festive(study, sitting):
    return [each for each in screen_at(study, ToResult(sitting)).body if getattr(each, "is_festive", False)]


def test_a_goal_goes_both_ways_is_not_earned_by_skipping_and_is_exported_and_erased(client, ada, study):
    client.force_login(ada)
    do(client, SetWeeklyGoal(3))
    page = Page(client, client.get(f"{HOME}chapter/?chapter=adding")).onward()
    for _question in range(5):
        page = page.press(">Skip<").onward()
    assert "0 of 5 right" in page.words
    assert "0 of 3 quizzes" in Page(client, client.get(HOME)).words
    finished(study, Brief.of_chapter("times"), right=0)
    sync(study.profile)
    assert "1 of 3 quizzes" in repr(screen_at(study, ToHome()))

    study.clock = lambda: time.time() - 2  # behind the server's, but by too little to be put right
    for quizzes in 1, 4, -1:
        perform(study, SetWeeklyGoal(quizzes), {})
    sync(study.profile)
    assert "Goal reached Streak: 1 week" in Page(client, client.get(HOME)).words

    assert [each["quizzes"] for each in export(ada)["records"] if each["kind"] == "weekly_goal"] == [3, 1]
    erase(ada)
    assert not Record.objects.filter(kind=WeeklyGoal.kind).exists()


def test_a_goal_out_of_range_is_refused(phone):
    shared = {"kind": "weekly_goal", "course": "sums", "time": time.time()}
    verdicts = phone.sync(*(shared | {"id": new_id(), "quizzes": each} for each in (-1, 11, 10, 0)))["verdicts"]
    assert [each["status"] for each in verdicts] == ["refused", "refused", "stored", "stored"]


def test_only_the_result_that_masters_a_chapter_celebrates(study):
    sittings, mastered, celebrated = [], [], []
    for right in 1, 5, 5, 5:
        sittings.append(finished(study, Brief.of_chapter("adding"), right))
        mastered.append(chapter_mastery(study.learner, ["adding"], study.now)["adding"].is_mastered)
        celebrated.append(bool(festive(study, sittings[-1])))
    assert (mastered[0], mastered[-2:]) == (False, [True, True])
    assert celebrated == [number == mastered.index(True) for number in range(4)]
    assert not any(festive(study, each) for each in sittings)


def test_practice_that_masters_a_chapter_names_it(study):
    banners = [each for _round in range(3) for each in festive(study, finished(study, Brief.of_notion("powers")))]
    assert [(each.title, each.words) for each in banners] == [("Chapter mastered!", "Squares")]
