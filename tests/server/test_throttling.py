"""Guessing passwords, and listing and revoking devices."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import RequestFactory

from server.accounts import signing_in
from server.accounts.models import Failure
from server.accounts.throttling import Allowance, Guess, Throttled, address_of
from server.run.worker.schedule import NIGHTLY


@pytest.fixture
def password(cinq):
    return cinq("add-user", "ada")["password"]


@pytest.fixture
def in_app(client):
    def sign_in(username, password, **sender):
        body = {"username": username, "password": password}
        return client.post("/api/sign-in", body, content_type="application/json", **sender)

    return sign_in


def let_pass(minutes):
    Failure.objects.update(expires=F("expires") - timedelta(minutes=minutes))


@pytest.mark.parametrize("username", ["ada", "unknown"])
def test_ten_failures_in_app_and_browser_lock_a_name_known_or_not_for_ten_minutes(client, in_app, password, username):
    for turn in range(5):
        assert in_app(username.upper(), "guess", REMOTE_ADDR=f"192.0.2.{turn}").status_code == 401
        assert "do not match" in client.post("/sign-in/", {"username": username, "password": "guess"}).text
    let_pass(7)
    for reply in in_app(username, password), client.post("/sign-in/", {"username": username, "password": password}):
        assert (reply.status_code, "Try again in 3 minutes." in reply.text) == (429, True)
        assert 120 < int(reply["Retry-After"]) <= 180
    let_pass(3)
    assert in_app(username, password).status_code == (200 if username == "ada" else 401)


def test_a_lock_spares_classmates_and_devices_signed_in_and_a_new_password_lifts_it(cinq, in_app, password, phone_of):
    phone = phone_of("ada")
    assert [in_app("ada", "guess").status_code for _ in range(11)] == [401] * 10 + [429]
    assert in_app(**cinq("add-user", "ben")).status_code == phone.post({"clock": 0}).status_code == 200
    assert in_app(**cinq("reset-password", "ada")).status_code == 200


def test_a_school_of_five_hundred_may_each_mistype_three_times_but_an_address_has_a_ceiling(in_app, password):
    def fail(times):
        row = Failure.objects.exclude(key=signing_in.allowance_of("pupil").key).first()
        Failure.objects.bulk_create(Failure(key=row.key, expires=row.expires) for _ in range(times))

    in_app("pupil", "guess")
    fail(1500)
    assert {in_app("ada", password).status_code for _ in range(11)} == {200}
    fail(499)
    assert in_app("ada", password).status_code == 429
    assert in_app("ada", password, REMOTE_ADDR="192.0.2.9").status_code == 200


def test_a_guess_still_being_checked_counts(db):
    allowance = Allowance("code", "7A", 2)
    first, _second = Guess(allowance), Guess(allowance)
    with pytest.raises(Throttled):
        Guess(allowance)
    first.was_right()
    Guess(allowance)


@pytest.mark.parametrize(
    ("behind_proxy", "peer", "forwarded", "address"),
    [
        (False, "192.0.2.1", "198.51.100.7", "192.0.2.1"),
        (True, "192.0.2.1", "203.0.113.5, 198.51.100.7", "198.51.100.7"),
        (True, "192.0.2.1", "junk", "192.0.2.1"),
        (True, "192.0.2.1", "", "192.0.2.1"),
        (False, "2001:db8::1:2", "", "2001:db8::/64"),
        (False, "::ffff:192.0.2.1", "", "192.0.2.1"),
    ],
)
def test_only_a_proxys_own_word_is_taken_for_an_address(settings, behind_proxy, peer, forwarded, address):
    settings.BEHIND_PROXY = behind_proxy
    assert address_of(RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == address


def test_failures_name_nobody_and_are_pruned_each_night_once_expired(db, in_app):
    in_app("early", "guess")
    let_pass(11)
    in_app("plum-tree", "guess")
    assert signing_in.prune in NIGHTLY.values()
    signing_in.prune()
    assert Failure.objects.count() == 2
    assert not any(words in str(list(Failure.objects.values())) for words in ("plum", "127.0.0.1"))


def test_an_admin_revokes_one_device_or_all_of_one_student(cinq, password, phone_of):
    cinq("add-user", "ben")
    phones = [phone_of(username) for username in ("ada", "ada", "ada", "ben")]
    first = cinq("devices", "ada")[0]["device"]
    assert "has no device" in cinq.refusal("revoke", "ben", first)
    assert cinq.run("revoke", "ada").exit_code == 2
    cinq("revoke", "ada", first)
    assert [each.post({"clock": 0}).status_code for each in phones] == [401, 200, 200, 200]
    assert (cinq("revoke", "ada", "--all"), cinq("devices", "ada")) == ({"revoked": 2}, [])
    assert [each.post({"clock": 0}).status_code for each in phones] == [401, 401, 401, 200]


def test_an_empty_server_says_how_to_make_its_first_admin(cinq, client):
    assert "cinq add-user NAME --role admin" in client.get("/sign-in/").text
    cinq("add-user", "head", "--role", "admin")
    assert "add-user" not in client.get("/sign-in/").text
