"""An admin names a language model, or none."""

import pytest

from notions.errors import Refused
from server.integrations.drafting import client
from server.integrations.drafting.models import LanguageModel, Run
from tests.language_model import KEY, running_model

PAGE = "/school/language-model/"


def save(admin, address, key=""):
    return admin.post(PAGE, {"address": address, "name": "tiny", "key": key, "seconds": 5}, follow=True)


def test_with_no_model_the_studio_offers_nothing_and_queues_nothing(admin):
    for page in "", "lessons/?chapter=adding", "question/?question=adding-0":
        assert "model-drafts" not in admin.get(f"/studio/sums/{page}").text
    refused = admin.post("/studio/sums/model-drafts/", {"question": "adding-0", "want": "hints"})
    assert (refused.status_code, Run.objects.count()) == (400, 0)


def test_the_key_is_never_shown_and_never_goes_to_a_new_address(admin, endpoint, caplog):
    endpoint.replies = [(401, {}, f"Bad key {KEY}".encode())]
    refused = save(admin, endpoint.address, KEY)
    assert "does not accept the key" in refused.text
    assert not LanguageModel.objects.exists()
    pages = [refused, save(admin, f"{endpoint.address}chat/completions", KEY), save(admin, endpoint.address)]
    assert {(each.path, each.headers["Authorization"]) for each in endpoint.requests} == {
        ("/v1/chat/completions", f"Bearer {KEY}")
    }
    assert KEY not in "".join(page.text for page in pages) + caplog.text
    assert "model-drafts" in admin.get("/studio/sums/").text
    with running_model() as other:
        save(admin, other.address)
    assert (other.requests[0].headers["Authorization"], LanguageModel.objects.get().key) == (None, "")
    admin.post(PAGE, {"action": "remove"})
    assert not LanguageModel.objects.exists()


def test_a_redirect_is_not_followed_and_a_web_page_is_no_model(admin, endpoint):
    with running_model() as other:
        endpoint.replies = [(307, {"Location": f"{other.address}chat/completions"}, b""), (200, {}, b"<p>Welcome")]
        assert "does not follow" in save(admin, endpoint.address, KEY).text
        assert "not that of an OpenAI-compatible server" in save(admin, endpoint.address).text
    assert (other.requests, LanguageModel.objects.count()) == ([], 0)
    assert "only plain letters" in save(admin, endpoint.address, "a\nb").text


def test_plain_http_is_for_this_server_or_a_keyless_model_nearby():
    """Addresses are only read here. None is called."""
    assert client.endpoint("http://192.168.1.9:8080/v1", has_key=False) == "http://192.168.1.9:8080/v1/"
    for address, has_key in ("http://192.168.1.9/v1", True), ("http://example.org/v1", False), ("ftp://x", False):
        with pytest.raises(Refused):
            client.endpoint(address, has_key=has_key)
