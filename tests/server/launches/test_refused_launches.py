"""A launch signs nobody in unless the platform made it, for Cinq, just now, for this browser."""

import hmac
import time
from copy import deepcopy

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.test import Client

from server.integrations.lms.models import Identity, Platform
from tests.platform import GRADES, INSTRUCTOR, LTI, encoded, key_called, signed


def assert_refused(response, why):
    assert response.status_code == 401
    assert why in response.text
    assert not [name for name, cookie in response.cookies.items() if "sessionid" in name and cookie.value]


def unsigned(claims):
    return f"{encoded({'alg': 'none', 'kid': 'first'})}.{encoded(claims)}."


def with_the_public_key_as_a_secret(claims):
    public = key_called("first").public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    text = f"{encoded({'alg': 'HS256', 'kid': 'first'})}.{encoded(claims)}"
    return f"{text}.{encoded(hmac.digest(public, text.encode(), 'sha256'))}"


def altered(claims):
    head, _body, signature = signed(claims, key_called("first"), "first").split(".")
    return f"{head}.{encoded(claims | {'sub': 'another'})}.{signature}"


def test_a_bad_signature_or_algorithm_is_refused(lms, client):
    for sign, why in [
        (lambda claims: signed(claims, key_called("second"), "first"), "signature is not the platform"),
        (lambda claims: signed(claims, key_called("second"), "second"), "key ID"),
        (altered, "signature is not the platform"),
        (unsigned, "algorithm"),
        (with_the_public_key_as_a_secret, "algorithm"),
        (lambda claims: "", "signature"),
        (lambda claims: "a.b.c", "signature"),
        (lambda claims: f"{encoded([])}.{encoded([])}.", "malformed"),
    ]:
        assert_refused(lms.launch(client, lms.message("teacher", INSTRUCTOR), sign), why)
    assert not Identity.objects.exists()
    assert (Platform.objects.get().refusal, lms.key_fetches) == ("", 1)


def test_a_signed_token_with_a_wrong_claim_is_refused_and_the_admin_is_told_why(lms, client):
    now = time.time()
    for wrong, why in [
        ({"iss": "https://other.example"}, "issuer"),
        ({"aud": "another-tool"}, "audience"),
        ({"aud": [lms.client_id, "another-tool"], "azp": lms.client_id}, "audience"),
        ({"azp": "another-tool"}, "azp"),
        ({LTI + "deployment_id": "deployment"}, "deployment ID “deployment”"),
        ({LTI + "deployment_id": None}, "deployment_id"),
        ({"exp": now - 120, "iat": now - 180}, "expired"),
        ({"exp": None}, "“exp”"),
        ({"exp": "NaN"}, "“exp”"),
        ({"iat": now + 3600, "exp": now + 3660}, "future"),
        ({"nonce": "of another login"}, "nonce"),
        ({"sub": None}, "“sub”"),
        ({"sub": "a\0b"}, "“sub”"),
        ({LTI + "version": "1.1"}, "1.3.0"),
        ({LTI + "resource_link": None}, "Resource Link"),
        ({LTI + "message_type": "LtiStartProctoring"}, "message type"),
        ({GRADES: {"lineitem": "http://lms.example/column"}}, "https://"),
    ]:
        assert_refused(lms.launch(client, lms.message("teacher", INSTRUCTOR) | wrong), why)
        assert why in Platform.objects.get().refusal
    assert not Identity.objects.exists()


def test_what_real_platforms_vary_in_is_taken(lms, client):
    for usual in [
        {"aud": [lms.client_id], "azp": lms.client_id},
        {"iat": time.time() + 30},  # a clock that runs ahead
        {LTI + "custom": [], "name": None, LTI + "context": {"id": 12, "title": None}},
    ]:
        assert lms.launch(client, lms.message("teacher", INSTRUCTOR) | usual).status_code == 302


def test_a_replayed_nonce_is_refused_even_with_the_cookie(lms, client):
    fields = lms.answer(client, lms.message("teacher", INSTRUCTOR))
    copied = Client()
    copied.cookies = deepcopy(client.cookies)
    assert client.post("/lms/launch/", fields).status_code == 302
    assert_refused(copied.post("/lms/launch/", fields), "nonce has been used")


def test_a_state_from_another_browser_is_refused_and_still_works_in_its_own(lms, client):
    fields, other = lms.answer(client, lms.message("teacher", INSTRUCTOR)), Client()
    own = lms.answer(other, lms.message("other", INSTRUCTOR))
    assert_refused(other.post("/lms/launch/", fields), "another browser")
    assert_refused(other.post("/lms/launch/", fields | {"state": own["state"]}), "nonce")
    assert_refused(client.post("/lms/launch/", fields | {"state": fields["state"] + "x"}), "state")
    assert client.post("/lms/launch/", fields).status_code == 302


def test_a_login_lasts_ten_minutes(lms, client, monkeypatch):
    fields = lms.answer(client, lms.message("teacher", INSTRUCTOR) | {"exp": time.time() + 3600})
    later = time.time() + 602
    monkeypatch.setattr(time, "time", lambda: later)
    assert_refused(client.post("/lms/launch/", fields), "ten minutes")


def test_only_a_registered_platform_that_is_switched_on_may_begin(lms, client):
    asked = lms.initiation(lms.message("pupil"))
    assert client.get("/lms/login/", {"iss": lms.issuer, "login_hint": "7"}).status_code == 302
    for wrong in ({"iss": "https://other.example"}, {"client_id": "another"}, {"iss": "\0"}):
        assert_refused(client.post("/lms/login/", asked | wrong), "No platform is registered")
    fields = lms.answer(client, lms.message("teacher", INSTRUCTOR))
    Platform.objects.update(enabled=False)
    assert_refused(client.post("/lms/login/", asked), "switched off")
    assert_refused(client.post("/lms/launch/", fields), "switched off")


def test_keys_are_fetched_again_after_a_rotation_and_outlast_a_short_outage(lms, client):
    def launch_after(seconds):
        Platform.objects.update(keys_fetched=time.time() - seconds)
        return lms.launch(client, lms.message("teacher", INSTRUCTOR))

    assert (launch_after(60).status_code, launch_after(60).status_code, lms.key_fetches) == (302, 302, 1)
    lms.kid = "second"
    assert (launch_after(60).status_code, lms.key_fetches) == (302, 2)
    lms.routes["/keys"] = lambda _request: (503, {}, "")
    assert launch_after(2 * 3600).status_code == 302
    assert_refused(launch_after(2 * 86_400), "status 503")
