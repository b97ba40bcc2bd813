import time
from dataclasses import replace

import pytest

from notions.course.question import Choice
from notions.learner.records import new_id
from server.courses.editing import editing, put_questions
from server.courses.stored import draft_question
from server.fitting.evidence import load_evidence
from server.infra.jobs import queue
from server.insights.quality.jobs import after_restore
from server.lifecycle.privacy.retention import expire_all
from server.releases.models import live_release
from server.releases.publishing import publish
from server.traces import log
from server.traces.models import Record
from server.traces.regrade_orders import cancel_regrade, order_regrade
from server.traces.regrading import records_of, regrade_course


def keyed(question, key):
    return replace(question, choices=tuple(Choice(each.text, each.text == key) for each in question.choices))


@pytest.fixture
def rekey(sums):
    """Call it to move the key of `adding-0`. It returns the question as it then is."""

    def move(key, regrade=True, published=True):
        old = draft_question(sums, "adding-0")
        with editing(sums):
            put_questions(sums, [new := keyed(old, key)])
        if regrade:
            order_regrade(sums, old.id, old.item, new.item, "Expert")
        if published:
            publish(sums, content=True)
            regrade_course(sums)
        return new

    return move


def columns():
    return list(Record.objects.filter(kind="answer").order_by("number").values_list("graded_by__item", "correct"))


def test_a_regrade_adds_to_the_log_and_changes_the_columns_the_score_and_the_refit(sums, phone, answer, rekey):
    sent = [answer(pick=pick, time=1.7e9 + 4000 * n) for n, pick in enumerate(["right", "wrong", "wrong", "skip"])]
    end = {
        "kind": "sitting_end",
        "id": new_id(),
        "course": "sums",
        "time": 1.71e9,
        "sitting": "first",
        "right": 1,
        "asked": 4,
    }
    cursor = phone.sync(*sent, end)["cursor"]
    bodies = list(Record.objects.order_by("number").plain_with())

    new = rekey("wrong")

    assert list(Record.objects.order_by("number").plain_with())[:5] == bodies
    assert columns() == [(new.item, False), (new.item, True), (new.item, True), (new.item, None)]
    told = {each["answer"]: each["correct"] for each in phone.sync(cursor=cursor)["records"]}
    assert [told[each["id"]] for each in sent] == [False, True, True, False]
    *answers, ended = records_of(phone.user.pk, "sums")
    assert ([each.correct for each in answers], ended.right) == ([False, True, True, False], 2)
    assert load_evidence("sums", live_release(sums).open().outline).answers.correct.tolist() == [False, True, True]
    assert regrade_course(sums) == 0


def test_nothing_changes_until_the_key_is_published_nor_after_a_cancellation(sums, phone, answer, rekey):
    phone.sync(answer())
    before = columns()
    rekey("wrong", published=False)
    assert regrade_course(sums) == 0
    cancel_regrade(sums, before[0][0])
    publish(sums, content=True)
    assert (queue.run_next(), regrade_course(sums), columns()) == (False, 0, before)


def test_a_late_answer_to_the_old_key_follows_every_correction_in_the_same_sync(phone, answer, rekey):
    rekey("wrong")
    new, late = rekey("worse"), answer(pick="worse")
    (regrade,) = phone.sync(late)["records"]
    assert (regrade["answer"], regrade["version"], regrade["correct"]) == (late["id"], new.version, True)
    phone.sync(late)
    assert (columns(), Record.objects.count()) == ([(new.item, True)], 2)


def test_putting_the_key_back_ends_the_order_and_can_undo_it(phone, answer, rekey):
    phone.sync(answer())
    rekey("wrong")
    first = rekey("right")
    phone.sync(answer())
    assert columns() == [(first.item, True)] * 2
    assert [each.correct for each in records_of(phone.user.pk, "sums")] == [True, True]


def test_answers_to_an_earlier_key_that_nobody_regraded_are_left(phone, answer, rekey):
    phone.sync(answer())
    before = columns()
    rekey("wrong", regrade=False)
    rekey("worse")
    assert columns() == before


def test_an_order_that_a_restore_lost_waits_for_its_key_to_be_published_again(sums, phone, answer, rekey):
    new = rekey("wrong")
    sums.regrades.all().delete()
    sums.releases.filter(number=2).delete()
    sums.releases.update(live=True)
    after_restore()
    assert phone.sync(answer())["records"] == []
    publish(sums, content=True)
    assert (regrade_course(sums), columns()) == (1, [(new.item, False)])


def test_a_phone_cannot_write_a_regrade_but_may_send_back_a_true_one(phone, answer, rekey):
    phone.sync(answer())
    rekey("wrong")
    true = phone.sync()["records"][-1]
    forged = true | {"id": new_id(), "correct": True, "turn": 99}
    reply = phone.sync(forged, resent=[forged, true | {"correct": True}])
    assert [each["status"] for each in reply["verdicts"]] == ["refused", "refused", "already_had"]
    assert [each.correct for each in records_of(phone.user.pk, "sums")] == [False]


def test_a_regrade_expires_with_its_answer_and_is_exported_and_erased_with_its_student(cinq, phone, answer, rekey):
    phone.user.__class__.objects.update(created=phone.user.created.replace(year=2000))
    now = time.time()
    phone.sync(answer(time=now - 2000), answer(time=now - 10))
    rekey("wrong")
    expire_all(now - 1000)
    assert [each["kind"] for each in cinq("export-student", "ada")["records"]] == ["answer", "regrade"]
    assert len(phone.sync()["records"][-1]["ids"]) == 2
    cinq("erase-student", "ada", "--yes")
    assert not Record.objects.exists()


def test_answers_whose_version_stays_unknown_take_no_lock_and_no_query_each(
    sums, phone, answer, monkeypatch, django_assert_max_num_queries
):
    phone.sync(*(answer(version="00000000.00000000") for _ in range(60)))
    monkeypatch.delattr(log, "lock")
    with django_assert_max_num_queries(10):
        assert regrade_course(sums) == 0


def test_an_answer_to_a_version_that_was_unknown_is_graded_once_it_is_known(sums, phone, answer):
    future = replace(keyed(draft_question(sums, "adding-0"), "wrong"), text="Met in no other test?")
    phone.sync(answer(version=future.version))
    assert (regrade_course(sums), columns()) == (0, [(None, None)])
    with editing(sums):
        put_questions(sums, [future])
    assert regrade_course(sums) == 1
    assert columns() == [(future.item, False)]
    assert [each.correct for each in records_of(phone.user.pk, "sums")] == [False]
