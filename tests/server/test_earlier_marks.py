"""Answers that an earlier app marked keep their marks until an expert orders the regrade."""

from dataclasses import replace

import pytest

from notions.course.question import Choice
from server.accounts.models import User
from server.courses.editing import editing, put_questions
from server.courses.stored import draft_question
from server.infra.jobs import queue
from server.insights.quality.analysis import analyse
from server.insights.quality.jobs import after_restore
from server.releases.publishing import publish
from server.traces.models import Record
from server.traces.regrade_orders import order_regrade, order_same_key
from server.traces.regrading import records_of, regrade_course

QUALITY = "/studio/sums/quality/"
PAGE = f"{QUALITY}question/?question=adding-0"


def published(sums, **fields):
    with editing(sums):
        put_questions(sums, [new := replace(draft_question(sums, "adding-0"), **fields)])
    publish(sums, content=True)
    return new


@pytest.fixture
def power(sums):
    return published(sums, kind="short", choices=(Choice("2³", True),))


@pytest.fixture
def typed(power, answer):
    return lambda text, correct: answer(version=power.version, response=[text], correct=correct)


def marks(phone):
    columns = list(Record.objects.filter(kind="answer").order_by("number").values_list("correct", flat=True))
    assert sorted(each.correct for each in records_of(phone.user.pk, "sums")) == sorted(columns)
    return columns


def test_the_mark_that_either_app_showed_stands_and_any_other_is_corrected(sums, phone, typed):
    phone.sync(typed("23", True), typed("2^3", False), typed("23", False), typed("2^3", True), typed("9", True))
    regrade_course(sums)
    assert marks(phone) == [True, False, False, True, False]


def test_quality_offers_the_regrade_which_then_covers_late_answers_too(cinq, client, sums, phone, power, typed):
    cinq("add-user", "eve", "--role", "expert", "--course", "sums")
    client.force_login(User.objects.get(username="eve"))
    cursor = phone.sync(old := typed("23", True), typed("2³", True))["cursor"]
    analyse(sums)
    assert "would now be marked differently" in client.get(QUALITY).text
    assert "Regrade by today" in client.get(PAGE).text
    assert marks(phone) == [True, True]

    client.post(PAGE, {"same_key": power.item})
    assert "would now be marked differently" not in client.get(QUALITY).text
    while queue.run_next():
        pass
    assert [(each["answer"], each["correct"]) for each in phone.sync(cursor=cursor)["records"]] == [(old["id"], False)]
    phone.sync(typed("2^3", False))
    assert (marks(phone), regrade_course(sums)) == ([False, True, True], 0)
    assert "By today" in client.get(PAGE).text


def test_the_order_outlasts_a_restore_and_gives_way_to_a_new_key(sums, phone, power, typed):
    order_same_key(sums, power.id, power.item, "Expert")
    sums.regrades.all().delete()
    after_restore()
    phone.sync(typed("23", True), typed("8", False))
    assert marks(phone) == [False, False]

    new = published(sums, kind="expression")
    order_regrade(sums, power.id, power.item, new.item, "Expert")
    regrade_course(sums)
    assert marks(phone) == [False, True]
