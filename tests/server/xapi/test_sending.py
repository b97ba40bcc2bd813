"""Statements reach the record store once each, whatever goes wrong."""

import threading
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from server.accounts.models import Origin, User
from server.integrations import outgoing
from server.integrations.xapi import reading, sending
from server.integrations.xapi.models import Cursor, RecordStore, RefusedStatement
from server.integrations.xapi.sending import send_due
from server.integrations.xapi.store_settings import try_again
from server.lifecycle.privacy.retention import expire_all
from server.traces.models import Record


def wait_is_over():
    RecordStore.objects.update(next_try=timezone.now() - timedelta(seconds=1))


def seconds_to_wait():
    return (RecordStore.objects.get().next_try - timezone.now()).total_seconds()


def results(store):
    """Of the statements that stand: the verdicts, and the scores."""
    said = [each["result"] for each in store.standing()]
    return sorted(r["success"] for r in said if "success" in r), [r["score"]["raw"] for r in said if "score" in r]


def test_the_store_gets_what_the_file_holds_once(cinq, phone, phone_of, answer, end, store, exported, monkeypatch):
    monkeypatch.setattr(sending, "BATCH", 3)
    monkeypatch.setattr(reading, "_PAGE", 2)
    cinq("add-user", "bob", "--class", "7A")
    phone.sync(shared := answer(), answer(), answer(), end())
    phone_of("bob").sync(shared, end())
    assert store.requests == 0
    send_due.call()
    requests = store.requests
    send_due.call()
    assert store.requests == requests
    phone.sync(shared, answer(time=1_600_000_000.0))
    send_due.call()
    assert store.requests == requests + 1
    assert store.held == {each["id"]: each for each in exported()}
    assert len(store.taken) == RecordStore.objects.get().delivered == 7


def test_a_record_that_commits_late_with_a_lower_row_id_is_sent(cinq, phone, phone_of, answer, store):
    cinq("add-user", "bob", "--class", "7A")
    phone.sync(answer())
    phone_of("bob").sync(answer())
    late = Record.objects.filter(student=phone.user).values().get()
    Record.objects.filter(student=phone.user).delete()
    send_due.call()
    Record.objects.create(**late)
    send_due.call()
    assert len(store.taken) == 2


def test_a_failing_store_is_tried_less_and_less_often_and_loses_nothing(phone, answer, store):
    phone.sync(answer())
    for headers, seconds in ({}, 30), ({}, 60), ({"Retry-After": "900"}, 900):
        store.instead, before = lambda headers=headers: (503, "", headers), store.requests
        send_due.call()
        send_due.call()
        assert (store.requests - before, seconds_to_wait()) == (1, pytest.approx(seconds, abs=14))
        wait_is_over()
    store.instead = lambda: None
    send_due.call()
    assert (len(store.taken), *RecordStore.objects.values_list("failures", "fault").get()) == (1, 0, "")


@pytest.mark.parametrize(("status", "words"), [(200, "not a record store"), (307, "another address"), (401, "secret")])
def test_a_web_page_a_redirect_or_a_wrong_secret_is_no_delivery(phone, answer, store, status, words):
    phone.sync(answer())
    store.instead = lambda: (status, "Welcome", {"Location": store.address + "elsewhere"})
    send_due.call()
    assert words in RecordStore.objects.get().fault
    assert (store.requests, Cursor.objects.count(), RefusedStatement.objects.count()) == (1, 0, 0)


def test_a_lost_reply_doubles_nothing(phone, answer, store):
    phone.sync(answer(), answer())
    store.loses_reply = True
    send_due.call()
    store.loses_reply = False
    phone.sync(answer())
    wait_is_over()
    send_due.call()
    assert (len(store.taken), RecordStore.objects.get().delivered, RefusedStatement.objects.count()) == (3, 3, 0)


def test_a_refused_statement_blocks_no_other_and_can_be_tried_again(phone, answer, store):
    phone.sync(*(answer(pick="wrong" if n == 2 else "right") for n in range(8)))
    store.objects_to = lambda statement: not statement["result"]["success"]
    send_due.call()
    assert len(store.taken) == 7
    assert RefusedStatement.objects.get().reason == 'HTTP 400 "<b>not wanted</b> from Basic …"'
    for more in 0, 1:
        before = store.requests
        send_due.call()
        send_due.call()
        assert store.requests - before == more
        try_again()
    store.objects_to = lambda statement: False
    send_due.call()
    assert (len(store.taken), RefusedStatement.objects.count()) == (8, 0)


def test_what_was_settled_before_a_failure_in_mid_batch_is_not_sent_again(phone, answer, store):
    phone.sync(*(answer() for _ in range(4)))
    replies = iter([(413, "", {}), None, (500, "", {})])
    store.instead = lambda: next(replies, None)
    send_due.call()
    wait_is_over()
    send_due.call()
    assert (len(store.taken), store.requests) == (4, 4)


def test_a_store_that_refuses_everything_is_given_a_rest(phone, answer, store, monkeypatch):
    monkeypatch.setattr(sending, "BATCH", 20)
    phone.sync(*(answer() for _ in range(30)))
    store.objects_to = lambda statement: True
    send_due.call()
    assert (RefusedStatement.objects.count(), seconds_to_wait() > 0) == (20, True)


def test_regrades_void_and_replace_the_answer_and_the_score(phone, answer, end, store, move_key, exported):
    phone.sync(answer(), answer("adding-1", position=1), end(right=2))
    send_due.call()
    for key, verdicts, score in ("wrong", [False, True], 1), ("worse", [False, True], 1), ("right", [True, True], 2):
        move_key(key)
        send_due.call()
        assert results(store) == (verdicts, [score])
    assert store.taken == [each["id"] for each in exported()]
    assert len(store.taken) == 3 + 4 + 0 + 4


def test_a_regrade_before_the_sitting_ends_is_in_its_first_score(phone, answer, end, store, move_key):
    phone.sync(answer(pick="wrong"))
    move_key("wrong")
    phone.sync(end(right=0, asked=1))
    send_due.call()
    assert (results(store), len(store.taken)) == (([True], [1]), 4)


def test_a_restored_server_that_is_refilled_in_another_order_adds_nothing(phone, answer, end, store, move_key):
    first, second, ended = answer(), answer("adding-1", position=1), end(right=2)
    phone.sync(first, second, ended)
    move_key("wrong")
    send_due.call()
    taken = list(store.taken)
    Record.objects.all().delete()
    Cursor.objects.all().delete()
    phone.sync(second, first)
    phone.sync(ended)
    send_due.call()
    assert (store.taken, Cursor.objects.get().number, RefusedStatement.objects.count()) == (taken, 4, 0)


def test_nothing_is_sent_of_simulated_erased_or_expired_work(cinq, phone, phone_of, answer, store):
    for name in "bob", "eve":
        cinq("add-user", name, "--class", "7A")
        phone_of(name).sync(answer())
    User.objects.filter(username="bob").update(origin=Origin.SIMULATED)
    cinq("erase-student", "eve", "--yes")
    send_due.call()
    assert store.requests == 0
    phone.sync(answer())
    store.objects_to = lambda statement: True
    send_due.call()
    phone.sync(answer())
    assert RefusedStatement.objects.count() == 1
    expire_all(time.time() + 1)
    send_due.call()
    assert (store.requests, RefusedStatement.objects.count()) == (1, 0)


def test_erasing_names_the_account_that_the_store_should_delete(cinq, phone, answer, store):
    phone.sync(answer())
    send_due.call()
    (actor,) = (each["actor"] for each in store.standing())
    assert cinq("export-student", "ada")["xapi"]["actor"] == actor
    assert actor["account"]["name"] in cinq.run("erase-student", "ada", "--yes").stdout


@pytest.mark.parametrize(
    "change",
    [
        lambda: RecordStore.objects.update(sending=False),
        lambda: RecordStore.objects.all().delete(),
        lambda: User.objects.all().delete(),
    ],
    ids=["paused", "removed", "erased"],
)
def test_sending_stops_after_the_batch_during_which_things_changed(phone, answer, store, monkeypatch, change):
    def deliver(*arguments, real=sending.deliver):
        yield from real(*arguments)
        change()

    monkeypatch.setattr(sending, "BATCH", 2)
    monkeypatch.setattr(sending, "deliver", deliver)
    phone.sync(*(answer() for _ in range(6)))
    send_due.call()
    assert len(store.taken) == 2
    assert not RecordStore.objects.exclude(fault="").exists()


def test_a_request_gives_up_on_a_silent_server_and_on_a_huge_reply(unset_store):
    with pytest.raises(outgoing.Unreachable, match="larger than 5 bytes"):
        outgoing.request("GET", unset_store.address + "about", largest=5)
    released = threading.Event()
    unset_store.instead = lambda: released.wait() and None
    with pytest.raises(outgoing.Unreachable, match="did not answer"):
        outgoing.request("GET", unset_store.address + "about", seconds=0.05)
    released.set()


def test_another_statement_under_the_same_id_is_no_delivery(phone, answer, store):
    phone.sync(answer())
    store.loses_reply = True
    send_due.call()
    store.loses_reply = False
    store.held[store.taken[0]]["result"]["success"] = False
    wait_is_over()
    send_due.call()
    assert (RecordStore.objects.get().delivered, RefusedStatement.objects.count()) == (0, 1)
