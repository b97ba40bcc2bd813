import json
import time
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from django.test import Client

from notions.course.question import Choice
from notions.learner.assignment import Kind
from server.accounts.models import Role, User
from server.assignments.models import Assignment
from server.assignments.setting import Terms
from server.classes.editing import archive
from server.classes.models import SchoolClass
from server.courses import chapters
from server.courses.editing import editing, put_questions
from server.courses.stored import draft_question
from server.insights.outcomes.levels import levels
from server.insights.outcomes.sittings import sittings_of
from server.integrations.lms.models import Context, Platform
from server.integrations.lms.services.jobs import serve_platforms
from server.integrations.lms.services.models import Score
from server.lifecycle.privacy.retention import expire_all
from server.releases.publishing import publish
from server.traces.learners import live
from server.traces.regrade_orders import order_regrade
from server.traces.regrading import regrade_course
from tests import platform
from tests.assigning import set_assignment
from tests.platform_services import RESULT, SCORE

DAY = 86_400
ALARM = "not getting through"


@pytest.fixture
def zoe(enter, phone_of):
    return phone_of(enter("zoe").username)


@pytest.fixture
def tutor(enter):
    (client := Client()).force_login(enter("teacher", Role.TUTOR))
    return client


@pytest.fixture
def page(lms):
    return f"/classes/{lms.context.school_class_id}/lms/"


def sent(lms):
    """After a round of the worker's."""
    serve_platforms.call()
    return [(each["scoreGiven"], each["scoreMaximum"]) for each in lms.posted]


def test_a_chapter_sends_its_highest_mastery_once_and_never_during_a_sync(lms, zoe, phone, quiz, grade):
    phone.sync(*quiz("11111"))  # ada did not come from the LMS
    zoe.sync(*quiz("11111", chapter="times", ago=1), *quiz("11111", chapter="times", purpose="review", ago=1))
    zoe.sync(*(first := quiz("11100")))
    assert lms.requests == []
    assert sent(lms) == sent(lms) == [grade("11100")]
    zoe.sync(*first, *quiz("00000", end={"right": 5}), *quiz("11111")[:-1])
    assert sent(lms) == [grade("11100")]
    zoe.sync(*quiz("11111"))
    assert sent(lms) == [grade("11100"), best := grade("11100", "00000", "11111", "11111")]
    assert (lms.gradebook["1", "zoe"][0], lms.requests) == (best[0] / 100, ["token", "scores", "scores"])


def test_a_score_that_an_earlier_version_sent_stands_until_mastery_passes_it(lms, zoe, quiz):
    zoe.sync(*quiz("00000"), *(best := quiz("11110")))
    serve_platforms.call()
    Score.objects.update(given=4, maximum=5, evidence=ascii([best[0]["sitting"], "11110"]))
    zoe.sync(*quiz("11000"))
    assert len(sent(lms)) == 1
    zoe.sync(*(each for _ in range(6) for each in quiz("11111")))
    assert [given > 80 for given, _ in sent(lms)] == [False, True]


def test_a_quiz_that_was_skipped_from_end_to_end_gives_no_grade(lms, zoe, quiz):
    zoe.sync(*(each | {"response": []} if each["kind"] == "answer" else each for each in quiz("00000")))
    assert sent(lms) == []


def test_a_quiz_that_syncs_days_later_is_a_new_grade_with_its_own_date(lms, zoe, quiz, grade, later):
    offline = quiz("11110", ago=600)
    zoe.sync(*quiz("10000"))
    serve_platforms.call()
    later(6 * DAY)
    zoe.sync(*offline)
    assert sent(lms) == [grade("10000"), grade("11110")]
    stamp, done = map(datetime.fromisoformat, (lms.posted[1]["timestamp"], lms.posted[1]["submission"]["submittedAt"]))
    assert (stamp - done).days == 6
    assert lms.requests == ["token", "scores"] * 2  # the first token has expired


def test_a_regrade_lowers_the_grade_even_if_the_clock_has_gone_back(lms, sums, zoe, quiz, later):
    zoe.sync(*quiz("11100"))
    serve_platforms.call()
    old = draft_question(sums, "adding-0")
    new = replace(old, choices=tuple(Choice(each.text, each.text == "wrong") for each in old.choices))
    with editing(sums):
        put_questions(sums, [new])
    order_regrade(sums, old.id, old.item, new.item, "Expert")
    publish(sums, content=True)
    regrade_course(sums)
    later(-600)
    (first, _), (second, _) = sent(lms)
    assert second < first - 10
    assert lms.gradebook["1", "zoe"][0] == second / 100


def test_a_test_sends_the_level_that_the_tutor_sees_of_the_first_go(lms, sums, zoe, enter, phone_of, tutor, quiz):
    test = Assignment.objects.create(course=sums, kind="test", title="Sums", chapters=["adding"], opens=0, length=8)
    test.classes.add(school_class := lms.context.school_class)
    lms.context.links.create(key="test", course=sums, assignment=test, line_item=lms.line_item("2"))
    go = {"purpose": "test", "assignment": test.id}
    zoe.sync(*quiz("11111111", ago=10, **go))
    serve_platforms.call()
    zoe.sync(*quiz("11101110", ago=900, **go))  # from another phone
    phone_of(enter("yan").username).sync(*quiz("1110", **go))
    serve_platforms.call()
    sittings = sittings_of(test, school_class)
    first, second, halfway = levels([*sittings.pop(zoe.user.pk), *sittings.popitem()[1]], ["adding"], live(sums), 7)
    assert first.likely < second.likely
    grades = {key: round(100 * share) for key, (share, _stamp) in lms.gradebook.items()}
    assert grades == {("2", "zoe"): first.likely, ("2", "yan"): round(halfway.likely / 2)}
    assert {each["activityProgress"] for each in lms.posted} == {"Completed"}


def test_work_done_before_an_activity_had_a_column_goes_when_it_gets_one(lms, zoe, quiz):
    lms.context.links.update(line_item="")
    zoe.sync(*quiz("11100"))
    assert sent(lms) == []
    for name in "12":
        lms.context.links.update(line_item=lms.line_item(name))
        serve_platforms.call()
    assert list(lms.gradebook) == [("1", "zoe"), ("2", "zoe")]


@pytest.mark.parametrize(("scopes", "copies"), [([SCORE, RESULT], 1), ([SCORE], 2)])
def test_a_lost_reply_makes_no_second_grade(lms, zoe, quiz, later, scopes, copies):
    Context.objects.update(scopes=scopes)
    lms.replies_to_lose = 1
    zoe.sync(*quiz("11100"))
    for _round in range(3):
        serve_platforms.call()
        later(2 * DAY)
    assert lms.posted == [lms.posted[0]] * copies
    assert list(Score.objects.values_list("due", "trouble")) == [(None, "")]


def test_a_dead_lms_gets_one_request_after_each_longer_wait_then_only_the_latest_grades(
    lms, zoe, enter, phone_of, quiz, grade, later, tutor, page
):
    lms.mishaps["scores"] = [(503, {}, "")] * 4 + [(429, {"Retry-After": 3000}, "")]
    zoe.sync(*quiz("10000"))
    phone_of(enter("yan").username).sync(*quiz("11000"))
    for tries, wait in enumerate([30, 60, 120, 240, 3000], 1):
        serve_platforms.call()
        later(wait - 10)
        serve_platforms.call()
        assert lms.requests.count("scores") == tries
        assert (ALARM in tutor.get("/").text) == (tries == 5)
        later(11)
    assert "busy or down" in tutor.get(page).text
    zoe.sync(*quiz("11110"))
    assert sorted(sent(lms)) == [grade("11000"), grade("10000", "11110")]
    assert ALARM not in tutor.get("/").text


def test_an_lms_that_is_gone_does_not_keep_grades_from_another(lms, sums, zoe, quiz, grade):
    with platform.Platform() as gone:
        details = gone.details | {"issuer": lms.platform.issuer, "client_id": "another"}
    (other := SchoolClass.objects.create(name="7B", grade=7)).members.add(zoe.user)
    context = Platform.objects.create(pk=0, **details).contexts.create(key="other", school_class=other)
    context.links.create(key="link", course=sums, chapter="adding", line_item=f"{gone.address}/item")
    zoe.sync(*quiz("11100"))
    assert sent(lms) == [grade("11100")]
    assert "cannot be reached" in context.platform.outages.get().trouble


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((422, {}, json.dumps({"errors": {"message": "Still <b>unpublished"}})), "Still &lt;b&gt;unpublished"),
        ((404, {}, "<html>"), "no longer has this column"),
        ((403, {}, ""), "does not allow it"),
        ((302, {"Location": "/elsewhere"}, ""), "has moved"),
    ],
)
def test_a_refusal_holds_up_nobody_else_and_shows_to_tutor_and_admin_until_mended(
    lms, cinq, zoe, enter, phone_of, quiz, grade, later, tutor, page, client, reply, words
):
    lms.mishaps["scores"] = [reply]
    zoe.sync(*quiz("10000"))
    serve_platforms.call()
    phone_of(enter("yan").username).sync(*quiz("11000"))
    later(7200)
    assert sent(lms) == [grade("11000")]
    cinq("add-user", "stranger", "--role", "tutor")
    client.force_login(User.objects.get(username="stranger"))
    assert ALARM not in client.get("/").text
    User.objects.filter(username="stranger").update(role=Role.ADMIN)
    assert page in client.get("/school/", follow=True).text
    assert page in tutor.get("/").text
    assert all(each in tutor.get(page).text for each in (words, "Zoe", "1 sent"))
    tutor.post(page)
    assert sent(lms) == [grade("11000"), grade("10000")]
    assert ALARM not in tutor.get("/").text


@pytest.mark.parametrize("action", ["keep", "overwrite"])
def test_a_grade_typed_in_the_lms_meanwhile_stands_unless_the_tutor_says(
    lms, zoe, quiz, grade, later, tutor, page, action
):
    lms.mishaps["token"] = [(500, {}, "")]
    zoe.sync(*quiz("11100"))
    serve_platforms.call()
    lms.gradebook["1", "zoe"] = 1.0, time.time() + 5
    for _round in range(2):
        later(2 * DAY)
        tutor.post(page)
        assert sent(lms) == [grade("11100")]
    assert "shows another grade" in tutor.get(page).text
    tutor.post(page, {"action": action})
    serve_platforms.call()
    share = 1.0 if action == "keep" else grade("11100")[0] / 100
    assert (lms.gradebook["1", "zoe"][0], ALARM in tutor.get("/").text) == (share, False)


def test_a_revoked_token_is_replaced_at_once(lms, zoe, quiz):
    for verdicts in "10000", "11111":
        zoe.sync(*quiz(verdicts))
        serve_platforms.call()
        lms.tokens.clear()
    assert lms.requests == ["token", "scores", "scores", "token", "scores"]


@pytest.mark.parametrize("body", ["<html>", "[]", '{"access_token": 7}', '{"access_token": "a\\nb"}'])
def test_a_reply_without_a_token_is_explained(lms, zoe, quiz, tutor, page, body):
    lms.mishaps["token"] = [(200, {}, body)]
    zoe.sync(*quiz("10000"))
    assert sent(lms) == []
    assert "gave Cinq no access" in tutor.get(page).text


@pytest.mark.parametrize("change", ["erased", "left", "switched off"])
def test_a_waiting_grade_stays_home_once_it_is_not_wanted(lms, cinq, zoe, quiz, grade, later, change):
    lms.mishaps["scores"] = [(500, {}, "")]
    zoe.sync(*quiz("10000"))
    serve_platforms.call()
    assert cinq("export-student", zoe.user.username)["lms_grades"][0]["given"] == grade("10000")[0]
    if change == "erased":
        cinq("erase-student", zoe.user.username, "--yes")
    elif change == "left":
        zoe.user.classes.clear()
    else:
        Platform.objects.update(enabled=False)
    later(DAY)
    assert sent(lms) == []


def test_an_archived_class_still_gets_work_done_in_time_and_no_later_work(lms, zoe, quiz, grade):
    archive(lms.context.school_class, time.time() - 300)
    zoe.sync(*quiz("11100", ago=600), *quiz("11111"))
    assert sent(lms) == [grade("11100")]


def test_an_expired_grade_is_forgotten_here_and_not_lowered_there(lms, cinq, zoe, quiz, grade):
    User.objects.update(created=zoe.user.created - timedelta(100))
    zoe.sync(*quiz("11111", ago=50 * DAY), *quiz("10000"))
    serve_platforms.call()
    expire_all(time.time() - 10 * DAY)
    assert sent(lms) == [grade("11111")]
    assert cinq("export-student", zoe.user.username)["lms_grades"] == []


def test_a_removed_chapter_keeps_its_marks_in_the_gradebook_and_its_homework_follows_it(lms, sums, zoe, tutor, quiz):
    terms = Terms(chapters=["adding"], classes=[lms.context.school_class], opens=time.time() - 600)
    homework = set_assignment(sums, Kind.CHAPTERS, terms)
    zoe.sync(*quiz("11100"))
    before, page = sent(lms), f"/classes/{lms.context.school_class_id}/progress/?assignment={homework.pk}&csv=1"
    marks = tutor.get(page).text
    chapters.remove_chapters(sums, ["adding"], "times", chapters.contents_of(sums, ["adding"]).fingerprint)
    publish(sums, content=True)
    zoe.sync(*quiz("00000", chapter="times"))
    assert (sent(lms), "Adding" in marks, tutor.get(page).text) == (before, True, marks)
    assert [each["id"] for each in zoe.sync()["assignments"]] == [homework.pk]
