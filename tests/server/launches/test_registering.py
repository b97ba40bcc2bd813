"""An admin registers a platform."""

import pytest
from django.test import Client

from server.accounts.models import User
from server.integrations.lms.models import Platform, ToolKey
from server.web.admin.lms_platforms import PlatformForm
from tests.platform import INSTRUCTOR

PAGE = "/school/platforms/platform/"


@pytest.fixture
def admin(cinq, client):
    cinq("add-user", "head", "--role", "admin")
    client.force_login(User.objects.get(username="head"))
    return client


def endpoints(kind, site):
    form = PlatformForm({"kind": kind, "site": site, "name": "LMS", "client_id": "1", "deployments": "1"})
    assert form.is_valid()
    return [form.cleaned_data[name] for name in ("issuer", "login_url", "token_url", "keys_url")]


def test_moodles_and_canvass_addresses_follow_from_the_sites(db):
    assert endpoints("moodle", "https://school.example/moodle/?redirect=0") == [
        "https://school.example/moodle",
        "https://school.example/moodle/mod/lti/auth.php",
        "https://school.example/moodle/mod/lti/token.php",
        "https://school.example/moodle/mod/lti/certs.php",
    ]
    assert endpoints("canvas", "https://school.example") == [
        "https://canvas.instructure.com",
        "https://sso.canvaslms.com/api/lti/authorize_redirect",
        "https://school.example/login/oauth2/token",
        "https://sso.canvaslms.com/api/lti/security/jwks",
    ]


def test_saving_tries_the_keys_and_a_refused_launch_shows_what_to_mend(lms, admin, sums):
    Platform.objects.all().delete()
    typed = lms.details | {"kind": "other", "deployments": "7 8", "courses": sums.pk, "enabled": "on"}
    wrong_keys = typed | {"keys_url": f"{lms.address}/nothing"}
    assert "launches will fail" in admin.post(PAGE, wrong_keys, follow=True).text
    assert "registered already" in admin.post(PAGE, typed).text
    own_page = f"{PAGE}?platform={Platform.objects.get().pk}"
    assert "keys were fetched" in admin.post(own_page, typed, follow=True).text
    lms.launch(Client(), lms.message("teacher", INSTRUCTOR))
    assert "“deployment-1” is not registered" in admin.get("/school/platforms/").text
    assert 'value="7 8"' in admin.get(own_page).text


def test_an_address_must_be_https_and_cannot_widen_the_framing_policy(lms, admin):
    for site in ("http://lms.example", "https://*.example", "https://a.example; script-src *", "lms.example"):
        refused = admin.post(PAGE, lms.details | {"site": site, "client_id": "kept", "deployments": "1"})
        assert (refused.status_code, 'value="kept"' in refused.text, Platform.objects.count()) == (400, True, 1)


def test_only_the_public_half_of_the_key_is_shown(admin):
    (key,) = admin.get("/lms/keys/").json()["keys"]
    assert key.keys() == {"kty", "n", "e", "kid", "alg", "use"}
    page = admin.get("/school/platforms/").text
    assert (ToolKey.objects.get().public in page, "PRIVATE" in page) == (True, False)
    assert admin.get("/lms/canvas.json").json()["public_jwk_url"] == "http://testserver/lms/keys/"
