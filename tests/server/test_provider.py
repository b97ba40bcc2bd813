"""Signing in through the school's OpenID Connect provider."""

import time
from threading import BoundedSemaphore
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from server.accounts.models import Origin, Role, User
from server.accounts.people import add_user
from server.integrations.lms.merging import merge
from server.integrations.lms.models import Identity
from server.integrations.oidc.discovery import may_call
from server.integrations.oidc.models import Link, Provider
from tests.provider import CLIENT, SECRET, key, running_provider

PAGE, PASSWORD = "/school/provider/", "violet ladder 9"
TUTORS = {"sub": "t", "email": "Tutor@school.example", "email_verified": True}
BY_USERNAME = {"username_claim": "preferred_username", "is_fixed": "on"}


@pytest.fixture
def site():
    with running_provider("http://testserver") as site:
        yield site


@pytest.fixture
def save(admin, site):
    usual = {"issuer": site.issuer, "client_id": CLIENT, "secret": SECRET}
    return lambda **changed: admin.post(PAGE, usual | changed)


@pytest.fixture
def provider(save, site):
    add_user("tutor", Role.TUTOR, PASSWORD, email="tutor@school.example")
    assert save().status_code == 302
    site.person = TUTORS
    return site


def asked(browser, **query):
    return dict(parse_qsl(urlsplit(browser.get("/account/provider/", query)["Location"]).query))


def come_back(provider, browser=None, **person):
    browser, provider.person = browser or Client(), person or provider.person
    browser.reply = browser.get(provider.approve(asked(browser)))
    return browser


def who(browser):
    return browser.get("/account/").wsgi_request.user.get_username() or None


def test_there_is_no_provider_until_an_admin_saves_one_and_none_once_it_is_removed(admin, save):
    def is_offered():
        return "/account/provider/" in Client().get("/sign-in/").text

    assert (is_offered(), Client().get("/account/provider/").url) == (False, "/sign-in/")
    assert "http://testserver/account/provider/back/" in admin.get(PAGE).text
    save()
    assert (is_offered(), "s3cret" in admin.get(PAGE).text) == (True, False)
    admin.post(PAGE, {"action": "remove", "sure": ""})
    assert not is_offered()


def test_the_check_says_what_is_wrong_and_saves_nothing(save, site):
    assert "client id and secret" in save(secret="wrong").text
    assert "Tick the box" in save(username_claim="preferred_username").text
    assert "describes itself" in save(issuer=f"{site.issuer}/elsewhere").text
    for metadata, words in [
        ({"issuer": f"{site.issuer}/other"}, "another issuer"),
        ({"token_endpoint": 7}, "will not call"),
        ({"jwks_uri": f"{site.issuer}/nothing"}, "signing keys"),
        ({"token_endpoint": f"{site.issuer}/nothing"}, "token endpoint failed"),
    ]:
        site.metadata = metadata
        assert words in save().text
    assert not Provider.objects.exists()


def test_neither_the_secret_nor_a_call_goes_where_the_admin_did_not_say(provider, save):
    assert save(secret="").status_code == 302
    with running_provider("http://testserver") as other:
        assert "Give the client secret" in save(issuer=other.issuer, secret="").text
        provider.replies["/token"] = 307, {"Location": f"{other.issuer}/token"}, b""
        assert who(come_back(provider)) is None
        provider.metadata = {"token_endpoint": f"{other.issuer}/token"}
        assert "will not call" in save().text
        assert other.asked == []


def test_an_endpoint_is_on_the_issuers_origin_or_on_a_named_host_over_https():
    good = ["https://id.example/token", "https://tokens.other.example:8443/t"]
    bad = ["http://id.example/t", "https://192.0.2.1/t", "https://[::1]/", "https://localhost/", "https://a.localhost/"]
    bad += ["https://id.example@192.0.2.1/", "https://0xc0.0x201/", "https://[", "/token", None]
    assert [url for url in good + bad if may_call(url, "https://id.example/")] == good


@pytest.mark.parametrize("way", ["client_secret_basic", "client_secret_post"])
def test_a_verified_address_links_once_and_then_only_the_subject_counts(provider, save, way):
    provider.metadata = {"token_endpoint_auth_methods_supported": [way]}
    assert save().status_code == 302
    before = list(User.objects.order_by("pk").values_list("username", "role"))
    assert who(come_back(provider, **TUTORS, role="admin")) == "tutor"
    provider.published = "second"
    assert who(come_back(provider, sub="t", email="married@school.example")) == "tutor"
    assert who(come_back(provider, **TUTORS | {"sub": "successor"})) is None
    assert list(User.objects.order_by("pk").values_list("username", "role")) == before


def test_claims_that_do_not_surely_name_one_person_link_nobody(provider, save):
    save(**BY_USERNAME)
    User.objects.create(username="from-a-file", role=Role.STUDENT, origin=Origin.IMPORTED)
    User.objects.create(username="kim", role=Role.STUDENT)
    for claims in [
        {"email": TUTORS["email"]},
        TUTORS | {"email_verified": "false"},
        TUTORS | {"preferred_username": "ada"},
        {"email": "", "email_verified": True},
        *({"preferred_username": name} for name in ("ａda", "\u212aim", ["ada"], "ada\0", "from-a-file")),
    ]:
        assert come_back(provider, **claims | {"sub": "x"}).reply.url == "/account/provider/link/", claims
    assert not Link.objects.exists()


def test_a_username_claim_counts_only_if_the_admin_chose_it(provider, save):
    provider.in_token = {"preferred_username": "Ada"}
    assert who(come_back(provider, sub="a")) is None
    save(**BY_USERNAME)
    assert who(come_back(provider, sub="a")) == "ada"


def test_a_cinq_password_links_once_is_throttled_and_a_new_one_unlinks(cinq, provider):
    browser = come_back(provider, sub="x", name="<b>Tu Tor</b>")
    link = browser.reply.url
    assert "&lt;b&gt;Tu Tor" in browser.get(link).text
    assert [browser.post(link, {"username": "head", "password": "guess"}).status_code for _ in range(11)][-1] == 429
    typed = {"username": "tutor", "password": PASSWORD}
    assert Client().post(link, typed).url == "/sign-in/"
    browser.post(link, typed)
    assert who(browser) == who(come_back(provider)) == "tutor"
    assert browser.get(link).url == "/sign-in/"
    cinq("reset-password", "tutor")
    assert who(come_back(provider)) is None


def test_a_link_that_was_left_half_made_catches_nobody(provider, monkeypatch):
    browser, typed = come_back(provider, sub="x"), {"username": "tutor", "password": PASSWORD}
    browser.post("/sign-in/", typed)
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    browser.post("/account/provider/link/", typed)
    assert not Link.objects.exists()


def test_a_token_or_a_reply_that_is_wrong_in_any_way_opens_nothing(provider):
    assert who(come_back(provider)) == "tutor"
    faults = [
        *(("in_token", {"nonce": nonce}) for nonce in ("another", None)),
        *(("in_token", {"aud": audience}) for audience in ("another", [CLIENT, "another"], None)),
        ("in_token", {"iss": f"{provider.issuer}/other"}),
        ("in_token", {"exp": int(time.time()) - 600}),
        ("in_token", {"sub": "t\0"}),
        *(("signer", signer) for signer in [(key("second"), "RS256"), (None, "none"), (SECRET * 3, "HS256")]),
        *(("replies", {"/token": (200, {}, body)}) for body in (b"[]", b"<html>", b'{"access_token": "a"}')),
        *(("replies", {"/token": (200, {}, b'{"id_token": %s}' % token)}) for token in (b"7", b'"a.b.c"')),
        *(("replies", {path: (500, {}, b"")}) for path in ("/token", "/keys")),
    ]
    for name, fault in faults:
        vars(provider).update({"in_token": {}, "signer": None, "replies": {}, name: fault})
        browser = come_back(provider)
        assert (browser.reply.status_code, who(browser)) == (400, None), fault


def test_claims_about_another_subject_are_not_used(provider):
    provider.in_token = {"sub": "someone else"}
    assert who(come_back(provider)) is None


def test_a_reply_works_once_and_only_in_the_browser_that_asked(provider):
    browser, other, sessions = Client(), Client(), Session.objects.count()
    url, others = provider.approve(asked(browser)), asked(other)
    provider.asked.clear()
    for caller, address in (Client(), url), (other, url), (browser, url + "x"), (browser, url + "&iss=other"):
        assert (caller.get(address).status_code, who(caller)) == (400, None)
    assert (provider.asked, Session.objects.count()) == ([], sessions)
    stolen = provider.approve(asked(Client()) | {"state": others["state"]})
    assert (other.get(stolen).status_code, who(other)) == (400, None)
    attempt = browser.cookies["provider-attempt"].value
    assert (browser.get(url).status_code, who(browser)) == (302, "tutor")
    other.cookies["provider-attempt"] = attempt
    assert (other.get(url).status_code, who(other)) == (400, None)


@pytest.mark.parametrize(("goal", "reached"), [("/classes/?a=b", "/classes/?a=b"), ("//elsewhere.example/", "/")])
def test_it_leads_on_to_a_page_of_this_site_alone(provider, goal, reached):
    browser = Client()
    assert browser.get(provider.approve(asked(browser, next=goal))).url == reached


def test_the_next_person_at_a_computer_is_asked_who_they_are(provider):
    browser = Client()
    assert "prompt" not in asked(browser)
    come_back(provider, browser).post("/sign-out/")
    assert asked(browser)["prompt"] == "login"


def test_while_the_provider_is_slow_a_reply_waits_in_the_browser(provider, monkeypatch):
    monkeypatch.setattr("server.web.accounts.provider._calling", calling := BoundedSemaphore(1))
    url = provider.approve(asked(browser := Client()))
    with calling:
        assert browser.get(url)["Refresh"] == "2"
    assert (browser.get(url).status_code, who(browser)) == (302, "tutor")


def test_inactive_and_erased_people_stay_out(cinq, provider, save):
    save(**BY_USERNAME)
    adas = {"sub": "a", "preferred_username": "ada"}
    assert who(come_back(provider, **adas)) == "ada"
    User.objects.exclude(username="head").update(is_active=False)
    assert come_back(provider, **adas).reply.status_code == 403
    browser = come_back(provider, **TUTORS)
    assert browser.post(browser.reply.url, {"username": "tutor", "password": PASSWORD}).status_code == 400
    cinq("erase-student", "ada", "--yes")
    assert (who(come_back(provider, **adas)), Link.objects.count()) == (None, 0)


def test_an_admin_unlinks_someone_whose_school_account_was_replaced(admin, provider):
    come_back(provider)
    assert [admin.post(PAGE, {"action": "unlink", "username": "tutor"}).status_code for _ in range(2)] == [302, 400]
    assert who(come_back(provider, **TUTORS | {"sub": "new"})) == "tutor"


def test_a_student_who_was_never_told_their_password_pairs_a_phone(provider, save):
    save(**BY_USERNAME)
    browser = come_back(provider, sub="a", preferred_username="ada")
    code = browser.post("/account/phone/", {"action": "code"}).context["code"]
    assert Client().post("/api/pair", {"pairing_code": code}, content_type="application/json").json()["name"] == "ada"


def test_a_link_follows_a_merge(provider):
    from_lms = User.objects.create(username="from-lms", role=Role.STUDENT)
    Identity.objects.create(user=from_lms, issuer="lms", subject="1", role=Role.STUDENT, mark=from_lms.public_id)
    Link.objects.create(user=from_lms, issuer=provider.issuer, subject="a")
    merge(from_lms, User.objects.get(username="ada"))
    assert who(come_back(provider, sub="a")) == "ada"
