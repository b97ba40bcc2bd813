"""Guessing passwords, and listing and revoking devices."""

from datetime import timedelta

import pytest
from django.test import Client, RequestFactory
from django.utils import timezone

from server.accounts import passwords, signing_in, tokens
from server.accounts.models import Failure, Role, User
from server.accounts.people import add_user
from server.accounts.throttling import Allowance, Guess, Throttled, address_of
from server.run.worker.schedule import NIGHTLY

CHOSEN = "violet ladder 9"


@pytest.fixture
def password(db):
    add_user("ada", Role.STUDENT, CHOSEN)
    return CHOSEN


@pytest.fixture
def tutor(db):
    return add_user("tutor", Role.TUTOR, CHOSEN)


@pytest.fixture(autouse=True)
def let_pass(monkeypatch):
    """Stops the clock. Call it to move on."""
    now = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: now[-1])
    return lambda **time: now.append(now[-1] + timedelta(**time))


@pytest.fixture
def hashes(monkeypatch):
    """A list that grows with each hash. They are made cheap, since a flood takes hundreds."""
    made, hasher = [], "server.accounts.passwords.ClassroomArgon2"
    monkeypatch.setattr(f"{hasher}.memory_cost", 8)
    submit = passwords._hashing.submit
    monkeypatch.setattr(passwords._hashing, "submit", lambda *work: made.append(1) or submit(*work))
    return made


@pytest.fixture
def in_app(client):
    def sign_in(username, password, known="", **sender):
        body = {"username": username, "password": password, "known": known}
        return client.post("/api/sign-in", body, content_type="application/json", **sender)

    return sign_in


def in_browser(username, password, browser=None, **sender):
    """302 if it signs in, 200 if the password is wrong, and 429 for a wait. It signs out again."""
    browser = browser or Client()
    status = browser.post("/sign-in/", {"username": username, "password": password}, **sender).status_code
    browser.post("/sign-out/")
    return status


def use_up(username, browser=None, **sender):
    assert [in_browser(username, "guess", browser, **sender) for _ in range(11)][-1] == 429


@pytest.mark.parametrize("username", ["ada", "unknown"])
def test_after_ten_wrong_passwords_a_name_known_or_not_gets_one_try_a_minute(in_app, password, let_pass, username):
    assert [in_app(username.upper(), "guess").status_code for _ in range(11)] == [401] * 10 + [429]
    let_pass(seconds=20)
    reply = in_app(username, password)
    assert (reply.status_code, reply["Retry-After"], "Try again in 1 minute." in reply.text) == (429, "40", True)
    let_pass(seconds=40)
    assert in_app(username, password).status_code == (200 if username == "ada" else 401)


def test_a_guesser_who_never_stops_gets_few_tries_and_does_not_hold_up_another_address(in_app, password, let_pass):
    checked = 0
    for _ in range(60):
        while in_app("ada", "guess").status_code == 401:
            checked += 1
        let_pass(seconds=30)
    assert 30 <= checked <= 60  # in half an hour
    assert in_app("ada", password, REMOTE_ADDR="192.0.2.9").status_code == 200


def test_many_addresses_gain_little(hashes, in_app, password):
    statuses = [in_app("ada", "guess", REMOTE_ADDR=f"192.0.2.{number}").status_code for number in range(40)]
    assert statuses == [401] * 30 + [429] * 10


def test_tries_through_the_students_api_do_not_count_against_staff(hashes, in_app, tutor):
    for number in range(40):
        in_app("tutor", "guess", REMOTE_ADDR=f"127.0.0.{number % 4}")
    assert in_app("tutor", CHOSEN).status_code == 429
    assert in_browser("tutor", CHOSEN) == 302


def test_a_shared_browser_stays_open_to_each_who_has_used_it_and_to_nobody_else(hashes, tutor, password):
    lab, guessers = Client(), Client()
    add_user("ben", Role.STUDENT, CHOSEN)
    assert {in_browser("tutor", CHOSEN, lab), in_browser("ada", CHOSEN, lab), in_browser("ben", CHOSEN, guessers)} == {
        302
    }
    for name in "tutor", "ada":
        use_up(name, guessers)
        assert [in_browser(name, CHOSEN, browser) for browser in (Client(), guessers, lab)] == [429, 429, 302]
    held = lab.cookies["known"].value
    guessers.cookies["known"] = ".".join("f" * 14 + each[14:] for each in held.split("."))
    assert in_browser("ada", CHOSEN, guessers) == 429


def test_a_known_device_has_its_own_count_which_is_no_way_round_the_limit(hashes, in_app, password):
    own, stolen = (in_app("ada", password).json()["known"] for _ in range(2))
    assert [in_app("ada", "guess", stolen).status_code for _ in range(21)] == [401] * 20 + [429]
    assert [in_app("ada", password, known).status_code for known in ("", "junk.é", own)] == [429, 429, 200]


def test_passes_gathered_with_an_old_password_gain_little_and_spare_the_owners_new_one(hashes, cinq, in_app, password):
    gathered = [in_app("ada", password).json()["known"] for _ in range(50)]
    new = cinq("reset-password", "ada")["password"]
    own = in_app("ada", new).json()["known"]
    assert sum(in_app("ada", "guess", known).status_code == 401 for known in gathered) == 40
    assert in_app("ada", "typo", own).status_code == 401


def test_guesses_do_not_stop_a_change_of_password(hashes, tutor, client):
    client.force_login(tutor)
    use_up("tutor")
    typed = {"password": CHOSEN, "new_password": "green window 4", "again": "green window 4"}
    assert client.post("/account/", typed).status_code == 302


def test_a_reset_lifts_the_wait_and_its_password_works_though_the_guesser_goes_on(hashes, cinq, tutor, let_pass):
    use_up("tutor")
    new = cinq("reset-password", "tutor")["password"]
    assert in_browser("tutor", "typo") == 200
    use_up("tutor")
    assert in_browser("tutor", new) == 302
    let_pass(days=15)
    use_up("tutor")
    assert in_browser("tutor", new) == 429


def test_a_reset_code_lets_its_browser_in_though_the_guesser_goes_on(hashes, cinq, password, client):
    use_up("ada")
    typed = {"username": "ada", "new_password": "green window 4", "again": "green window 4"}
    assert client.post("/account/reset-code/", typed | cinq("reset-code", "ada")).status_code == 302
    use_up("ada")
    assert in_browser("ada", "green window 4", client) == 302


def test_wrong_codes_stop_no_sign_in(in_app, client, password, tutor, let_pass):
    def send(path, **body):
        return client.post(f"/api/{path}", body, content_type="application/json").status_code

    newcomer = {"class_code": "AAAA-AAAA", "username": "new", "password": CHOSEN}
    assert [send("sign-up", **newcomer) for _ in range(200)].count(400) == 60
    assert [send("pair", pairing_code="AAAA-AAAA") for _ in range(100)].count(400) == 30
    assert (in_app("ada", password).status_code, in_browser("tutor", CHOSEN)) == (200, 302)
    let_pass(seconds=21)
    assert send("sign-up", **newcomer) == send("pair", pairing_code="AAAA-AAAA") == 400


def test_a_flood_takes_few_hashes_and_rows_and_the_school_signs_in_through_it(hashes, in_app, password, tutor):
    hashes.clear()
    for number in range(300):
        last = in_app(f"name {number}", "guess")
    assert (len(hashes), Failure.objects.count()) == (100, 400)
    wrong = in_app("ada", "guess")
    assert (wrong.status_code, wrong.text, wrong["Retry-After"]) == (429, last.text, last["Retry-After"])
    assert (in_app("ada", password).status_code, in_browser("tutor", CHOSEN)) == (200, 302)


@pytest.mark.parametrize(("addresses", "most"), [(1, 200), (9, 400)])
def test_a_flood_of_real_names_has_a_ceiling_that_spares_known_devices(hashes, in_app, password, addresses, most):
    known, hashed = in_app("ada", password).json()["known"], User.objects.get().password
    User.objects.bulk_create(User(username=str(number), password=hashed) for number in range(most + 20))
    hashes.clear()
    for number in range(most + 20):
        in_app(str(number), "guess", REMOTE_ADDR=f"192.0.2.{number % addresses}")
    assert len(hashes) == most
    assert in_app("ada", password, known, REMOTE_ADDR="192.0.2.0").status_code == 200


def test_a_flood_of_right_passwords_is_slowed_too(hashes, in_app, password, let_pass):
    assert [in_app("ada", password).status_code for _ in range(102)] == [200] * 100 + [429] * 2
    let_pass(seconds=5)
    assert in_app("ada", password).status_code == 200


def test_past_the_limit_of_devices_the_longest_unused_is_signed_out(password, phone_of, let_pass):
    oldest, unused = phone_of("ada"), phone_of("ada")
    let_pass(days=2)
    oldest.sync()
    for _ in range(99):
        tokens.issue_token(oldest.user)
    assert oldest.user.devices.count() == 100
    assert [each.post({"clock": 0}).status_code for each in (oldest, unused)] == [200, 401]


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


def test_failures_name_nobody_and_go_at_the_next_one_or_at_night_once_expired(db, in_app, let_pass):
    in_app("early", "guess")
    rows = Failure.objects.count()
    let_pass(minutes=11)
    in_app("plum-tree", "guess")
    assert Failure.objects.count() == rows
    assert not any(words in str(list(Failure.objects.values())) for words in ("plum", "127.0.0.1"))
    let_pass(minutes=11)
    assert signing_in.prune in NIGHTLY.values()
    signing_in.prune()
    assert not Failure.objects.exists()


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
