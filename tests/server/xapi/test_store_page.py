"""The admin's page for the record store."""

import pytest

from notions.errors import Refused
from server.accounts.models import User
from server.integrations.xapi.models import Cursor, RecordStore
from server.integrations.xapi.sending import send_due
from server.integrations.xapi.store_settings import endpoint
from tests.record_store import KEY, SECRET, running_store

PAGE = "/school/record-store/"


@pytest.fixture
def post(cinq, client):
    cinq("add-user", "head", "--role", "admin")
    client.force_login(User.objects.get(username="head"))
    return lambda **fields: client.post(PAGE, {"username": KEY, "password": SECRET} | fields, follow=True)


def test_nothing_is_sent_until_a_store_has_passed_the_test(post, client, phone, answer, unset_store):
    phone.sync(answer())
    assert "nothing is sent" in client.get(PAGE).text
    refused = post(address=unset_store.address, password="a slip")
    assert (refused.status_code, "does not accept" in refused.text, unset_store.address in refused.text) == (400, 1, 1)
    assert "not a record store" in post(address=unset_store.address + "other").text
    send_due.call()
    assert unset_store.held == {}

    saved = post(address=unset_store.address + "statements").text
    assert ("<dd>0%</dd>" in saved, SECRET in saved) == (True, False)
    send_due.call()
    assert "Up to date" in client.get(PAGE).text
    assert len(unset_store.held) == 1


@pytest.mark.parametrize(
    ("address", "words"),
    [("lrs", "whole address"), ("http://[", "whole address"), ("{}?key=1", "address alone"), ("{} x", "whole address")],
)
def test_a_bad_address_is_refused_before_any_request(post, unset_store, address, words):
    reply = post(address=address.format(unset_store.address))
    assert (reply.status_code, words in reply.text, unset_store.requests) == (400, True, 0)


def test_a_store_need_not_describe_itself_or_take_an_empty_batch_but_must_speak_1_0(post, unset_store):
    replies = iter([(404, "", {}), (400, {"detail": "empty"}, {}), (200, {"version": ["2.0.0"]}, {})])
    unset_store.instead = lambda: next(replies)
    assert "is saved" in post(address=unset_store.address).text
    assert "does not speak xAPI 1.0.3" in post(action="test").text


def test_plain_http_is_only_for_this_machine():
    assert endpoint("https://LRS.example.org/xAPI") == "https://lrs.example.org/xAPI/"
    with pytest.raises(Refused, match="Use https"):
        endpoint("http://lrs.example.org/xapi/")


def test_the_same_address_keeps_its_secret_and_progress_and_another_gets_neither(post, phone, answer, store):
    phone.sync(answer())
    send_due.call()
    assert post(address=store.address, password="", typed="on").status_code == 200
    assert (RecordStore.objects.get().typed, Cursor.objects.count()) == (True, 1)
    with running_store() as other:
        assert (post(address=other.address, password="").status_code, other.requests) == (400, 0)
        post(address=other.address)
        send_due.call()
    assert other.taken == store.taken


def test_pausing_resuming_testing_and_removing(post, phone, answer, store):
    phone.sync(answer())
    post(action="pause")
    post(address=store.address)
    assert "accepts the key" in post(action="test").text
    send_due.call()
    assert store.held == {}
    post(action="resume")
    store.objects_to = lambda statement: True
    send_due.call()
    assert "&lt;b&gt;not wanted" in post(action="again").text
    post(action="remove")
    assert "nothing is sent" in post(action="test").text
