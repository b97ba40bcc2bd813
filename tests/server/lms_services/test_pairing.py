import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from server.accounts import pairing_codes
from server.accounts.models import PairingCode, User
from server.accounts.reset_codes import issue_code

PAGE = "/account/phone/"


@pytest.fixture
def zoe(enter, client):
    client.force_login(user := enter("zoe"))
    return user


def shown(client):
    return "".join(re.findall(r'class="pairing-code"[^>]*>([^<]+)', client.post(PAGE, {"action": "code"}).text))


def pair(code, address="192.0.2.1"):
    return Client(REMOTE_ADDR=address).post("/api/pair", {"pairing_code": code}, content_type="application/json")


def test_only_the_latest_code_works_and_only_once_however_it_is_typed(zoe, client):
    assert PAGE in client.get("/play/", follow=True).text
    first, second = shown(client), shown(client)
    assert second not in client.get(PAGE).text + str(PairingCode.objects.values().get())
    assert pair(first).json()["reason"] == "pairing_code"
    assert pair(second.lower().replace("-", " ")).json()["student"] == zoe.public_id.hex
    assert pair(second).status_code == 400


def test_a_code_lasts_ten_minutes_and_no_longer_than_its_account(zoe, client, monkeypatch):
    code, now = shown(client), timezone.now()
    for minutes, is_active, status in (11, True, 400), (9, False, 400), (9, True, 200):
        monkeypatch.setattr(timezone, "now", lambda minutes=minutes: now + timedelta(minutes=minutes))
        User.objects.update(is_active=is_active)
        assert pair(code).status_code == status


def test_guessing_is_stopped_for_that_address_alone(zoe, client, monkeypatch):
    monkeypatch.setattr(pairing_codes, "_MOST_FOR_AN_ADDRESS", 3)
    code = shown(client)
    assert [pair(each).status_code for each in ("", "AAAA-AAAA", issue_code(zoe), code)] == [400, 400, 400, 429]
    assert pair(code, "192.0.2.2").status_code == 200


def test_a_student_with_a_password_is_told_to_use_it(sums, client):
    client.force_login(User.objects.get(username="ada"))
    assert (shown(client), PairingCode.objects.count()) == ("", 0)
    assert "Use your username, ada" in client.get(PAGE).text


def test_a_student_signs_out_their_own_phones_and_any_code(zoe, client, phone, phone_of):
    lost, code = phone_of(zoe.username), shown(client)
    client.post(PAGE, {"action": "unpair"})
    assert [each.post({"clock": 0}).status_code for each in (lost, phone)] == [401, 200]
    assert pair(code).status_code == 400
