"""What students say of the suggestions: when they are asked, and what staff may see of it."""

import time

import pytest
from django.test import Client

from mobile_app.screens.commands import AnswerSurvey, Follow, GiveOpinion
from mobile_app.screens.places import ToHome, ToResult
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import note_shown, screen_at
from notions.errors import Refused
from notions.learner.brief import Brief
from notions.learner.records import Suggested, new_id
from server.accounts.models import User
from server.insights.usage.counting import count_use
from server.insights.usage.surveys import close_survey, open_survey
from server.lifecycle.privacy.erasure import erase
from server.lifecycle.privacy.export import export
from server.lifecycle.privacy.retention import expire_all
from tests.blocking import sync
from tests.mobile_app.playing import answer
from tests.server.in_process import study_of
from tests.server.student_pages import plain

DAY = 86_400
ASKS, INVITES = "Did it help you?", "Tell us what you think"
FILLED = {f"q{number}": [point] for number, point in enumerate("43212")}


@pytest.fixture
def study(sums, tmp_path):
    yield (study := study_of("ada", "sums", tmp_path))
    study.profile.store.close()


def quiz(study, chapter):
    sitting = study.start(Brief.of_chapter(chapter))
    while not sitting.finished:
        sitting = answer(study, sitting)
    study.close(sitting)
    return sitting.id


def suggested_quiz(study):
    first = quiz(study, "adding")
    chapter = next(each for each in study.records_of([first]) if isinstance(each, Suggested)).chapters[0]
    perform(study, Follow(first, chapter, 1), {})
    return quiz(study, chapter)


def seen(study, place):
    note_shown(study, place)
    return repr(screen_at(study, place))


def wait(study, seconds):
    before = study.clock
    study.clock = lambda: before() + seconds


def test_only_a_followed_suggestion_is_asked_about_and_not_again_for_days_even_if_ignored(study):
    assert ASKS not in seen(study, ToResult(quiz(study, "counting")))
    asked = ToResult(suggested_quiz(study))
    assert ASKS in seen(study, asked)
    assert ASKS in seen(study, asked)
    wait(study, 3 * DAY)
    unasked = suggested_quiz(study)
    assert ASKS not in seen(study, ToResult(unasked))
    wait(study, 2 * DAY)
    assert ASKS not in seen(study, ToResult(unasked))
    assert ASKS in seen(study, ToResult(suggested_quiz(study)))


def test_the_first_tap_stands_and_the_browser_knows_of_it(study):
    sitting = suggested_quiz(study)
    seen(study, ToResult(sitting))
    for helped in False, True:
        assert ASKS not in seen(study, perform(study, GiveOpinion(sitting, helped), {}))
    sync(study.profile)
    (browser := Client()).force_login(ada := User.objects.get(username="ada"))
    assert "Thank you." in browser.get(f"/play/sums/result/?sitting={sitting}").content.decode()
    assert [each["helped"] for each in export(ada)["records"] if "helped" in each] == [False]


def test_an_open_survey_is_put_once_and_a_reply_outlasts_its_closing(study, sums):
    open_survey(sums)
    sync(study.profile)
    assert INVITES not in seen(study, ToHome())
    quiz(study, "adding")
    assert INVITES in seen(study, ToHome())
    with pytest.raises(Refused, match="each question"):
        perform(study, AnswerSurvey(study.survey), FILLED | {"q4": ["4"]})
    close_survey(sums)
    for _twice in range(2):
        perform(study, AnswerSurvey(study.survey), FILLED)
    assert INVITES not in seen(study, ToHome())
    sync(study.profile)
    [reply] = (each for each in export(User.objects.get(username="ada"))["records"] if "answers" in each)
    assert list(reply["answers"].values()) == ["Yes, a lot", "Mostly", "Not really", "Not at all", "About right"]

    open_survey(sums)
    sync(study.profile)
    assert INVITES in seen(study, ToHome())
    assert INVITES not in seen(study, perform(study, AnswerSurvey(study.survey, decline=True), {}))


def record(kind, **fields):
    return {"kind": kind, "id": new_id(), "course": "sums", "time": time.time()} | fields


def test_a_reply_off_the_scale_is_refused(phone):
    replies = (record("survey_reply", survey="s", points=points) for points in ([1, 1, 1, 1, 9], [1], [0] * 5))
    assert {each["status"] for each in phone.sync(*replies)["verdicts"]} == {"refused"}


def test_staff_see_totals_only_while_five_students_stand_behind_them(admin, sums, cinq, phone_of):
    def pages():
        count_use(time.time())
        return [plain(admin.get(page).content.decode()) for page in ("/school/usage/", "/studio/sums/advice/")]

    admin.post(f"/school/usage/survey/?course={sums.pk}", {"do": "open"})
    for number in range(5):
        cinq("add-user", f"s{number}", "--class", "7A")
        phone = phone_of(f"s{number}")
        survey = phone.sync()["surveys"]["sums"]
        phone.sync(
            record("opinion", sitting="a", strategy="revision"),
            record("opinion", sitting="a", strategy="revision", helped=number < 3),
            record("opinion", sitting="b", strategy="revision"),
            *(record("survey_reply", survey=survey, points=[4 if number else 1, 3, 3, 3, 2]) for _device in "ab"),
        )
    for page in pages():
        for part in "asked 10 times", "Revision 60% 3 of 5", "5 students replied", "Yes, a lot 80% 4 of 5":
            assert part in page

    phone.sync(record("opinion", sitting="c", strategy="deepening", helped=False))
    for page in pages():
        assert ("All 50% 3 of 6" in page, "3 of 5" in page, "0 of 1" in page) == (True, False, False)

    erase(phone.user)
    for page in pages():
        assert (" of 4" in page, page.count("The totals show once 5")) == (False, 2)
    expire_all(time.time() + 1)
    assert not any(export(User.objects.get(username="s0"))["records"])
