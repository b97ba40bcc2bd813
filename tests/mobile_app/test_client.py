import json

import pytest

from mobile_app.device.background import finish
from mobile_app.device.folder import Device
from mobile_app.device.transport import Unreachable, full_address
from notions.errors import Refused
from notions.learner.records import Goal
from tests.blocking import sync
from tests.mobile_app.holding import student
from tests.web_site import web_site


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("cinq.school.example", "https://cinq.school.example"),
        (" HTTPS://Cinq.School.example:8443/sign-in/ ", "https://cinq.school.example:8443"),
        ("192.0.2.7:8000", "https://192.0.2.7:8000"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000"),
        ("http://localhost:8000/", "http://localhost:8000"),
        ("[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_an_address_is_read_as_typed_and_is_https_beyond_loopback(typed, address):
    assert full_address(typed) == address


@pytest.mark.parametrize("typed", ["http://school.example", "http://127.0.0.1.school.example", "http://192.0.2.7"])
def test_a_password_is_never_sent_over_plain_http(typed):
    with pytest.raises(Refused, match="not secure"):
        full_address(typed)


@pytest.mark.parametrize("typed", ["", "my school", "ftp://school.example", "a..b", "host:port", "[", "me@school"])
def test_what_is_not_an_address_is_named_as_such(typed):
    with pytest.raises(Refused, match="does not look like an address"):
        full_address(typed)


@pytest.mark.parametrize(
    ("status", "body"),
    [(200, b"<html>Log in to the Wi-Fi</html>"), (302, b""), (401, b"<html></html>"), (200, b"[]"), (500, b"")],
)
def test_a_server_that_is_not_cinq_signs_nobody_in(status, body, tmp_path):
    with web_site(lambda _: (status, {}, body)) as portal, pytest.raises(Unreachable):
        finish(Device(tmp_path).sign_in(portal.removeprefix("http://"), "ada", "secret"))
    assert Device(tmp_path).current() is None


@pytest.mark.parametrize("verdicts", [[], [{"status": "queued"}], [{}], ["stored"], [{"status": "stored"}] * 2, None])
def test_nothing_but_a_known_verdict_for_each_record_empties_the_outbox(verdicts, tmp_path):
    reply = {"records": [], "cursor": None, "more": False, "restored": False, "courses": [], "grade": 7, "time": 1}
    with web_site(lambda _: (200, {}, json.dumps(reply | {"verdicts": verdicts}).encode())) as address:
        profile = student(tmp_path, address)
        profile.store.add([Goal(id="g", course="sums", time=1)])
        with pytest.raises(Unreachable):
            sync(profile)
    assert len(profile.store.outbox(2)) == 1


@pytest.mark.parametrize("status", [502, 503, 504])
def test_a_server_that_is_down_behind_its_proxy_is_told_of_with_no_error_number(status, tmp_path):
    with web_site(lambda _: (status, {}, b"")) as proxy, pytest.raises(Unreachable, match="not answering just now"):
        sync(student(tmp_path, proxy))
