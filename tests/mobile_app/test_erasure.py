"""Erasure and expiry, with real phone stores and a real server."""

import re

import pytest

from mobile_app.device.background import Threads, finish
from mobile_app.device.client import Erased, SignedOut
from mobile_app.device.folder import Device
from mobile_app.device.profile import Account
from mobile_app.device.store import Store
from mobile_app.device.study import DeviceStudy
from mobile_app.device.syncer import Syncer
from notions.errors import Refused
from notions.learner.brief import Brief
from notions.learner.mastery import mastery
from tests.blocking import sync
from tests.mobile_app.playing import answer, take_quiz
from tests.web_site import web_site

YEARS_4 = 4 * 365 * 86_400


def one_round(device, profile):
    finish(Syncer(device, profile, Threads()).round())


def with_a_quiz(school, device, username):
    profile = school.sign_in(device, username)
    profile.want("sums")
    sync(profile)
    take_quiz(DeviceStudy(profile, "sums"))
    sync(profile)
    return profile


def found(folder, texts):
    data = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return [text for text in texts if any(form in data for form in stored_forms(text))]


def stored_forms(text):
    """The server packs an id into 16 bytes."""
    return [text.encode(), bytes.fromhex(text)] if re.fullmatch("[0-9a-f]{32}", text) else [text.encode()]


def test_an_erased_student_leaves_the_servers_files_and_every_device_and_nobody_else_does(school, tmp_path):
    school.passwords["quillon"] = school.cinq("add-user", "quillon", "--class", "7A")["password"]
    own, shared, revoked = (Device(tmp_path / "devices" / name) for name in ("own", "shared", "revoked"))
    on_own, ben = with_a_quiz(school, own, "quillon"), with_a_quiz(school, shared, "ben")
    with_a_quiz(school, shared, "quillon")
    on_revoked = school.sign_in(revoked, "quillon")
    with on_revoked.client() as client:
        finish(client.post("sign-out", b"{}"))
    with pytest.raises(SignedOut):
        one_round(revoked, on_revoked)
    take_quiz(DeviceStudy(on_own, "sums"))
    traces = ["quillon", *(record.id for record in on_own.store.records("sums"))]
    assert len(found(school.home, traces)) > 5
    assert "quillon" in found(tmp_path / "devices" / "revoked", traces)

    assert school.cinq("erase-student", "quillon", "--yes")["scrubbed"]
    with pytest.raises(Erased):
        one_round(own, on_own)
    with pytest.raises(SignedOut):
        one_round(revoked, on_revoked)
    one_round(shared, ben)

    assert found(school.home, traces) == found(tmp_path / "devices", traces) == []
    assert (own.profiles(), shared.profiles()) == ([], [ben])
    assert sum(record.kind == "answer" for record in ben.store.records("sums")) == 5
    assert school.query("SELECT count(*) FROM traces_record WHERE kind = 'answer'") == [(5,)]


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, b"<html>Log in</html>"),
        (410, b"<html>Gone</html>"),
        (410, b'{"erased": true}'),
        (410, b'{"erased": "' + b"b" * 32 + b'"}'),
        (401, b'{"detail": "Unauthorized", "erased": ["' + b"a" * 32 + b'"]}'),
    ],
)
def test_no_other_reply_wipes_anything(tmp_path, status, body):
    with web_site(lambda _: (status, {}, body)) as portal:
        for letter in "ab":
            account = Account(portal, letter, letter, "token")
            Store(tmp_path / f"student-{letter * 32}.sqlite3").set("account", vars(account))
        device = Device(tmp_path)
        with pytest.raises(Refused):
            one_round(device, device.profiles()[0])
    assert len(Device(tmp_path).profiles()) == 2


def test_devices_agree_after_an_expiry_even_in_mid_quiz(school, phone):
    first = phone("first")
    take_quiz(first)
    sync(first.profile)
    old = [record.id for record in first.profile.store.records("sums")]
    school.query("UPDATE traces_record SET received = received - ?", YEARS_4)
    school.query("UPDATE accounts_user SET created = '2000-01-01 00:00:00'")
    second = phone("second")
    sitting = first.start(Brief.of_chapter("times"))

    assert school.cinq("expire")["records"] == len(old)
    sync(first.profile)
    answer(first, sitting)
    assert len(first.profile.store.records("sums", first.profile.store.get("sitting sums")["row"])) == 1
    sync(first.profile)
    sync(second.profile)

    studies = first, second, phone("new")
    logs = [study.profile.store.records("sums") for study in studies]
    assert logs[0] == logs[1] == logs[2]
    assert [record.question[:5] for record in logs[0]] == ["times"]
    levels = [mastery(study.learner, ["sums", "products"], now=2e9) for study in studies]
    assert levels[0] == levels[1] == levels[2]
    assert found(school.home, ['"question":"adding']) == []


def test_the_app_leaves_an_erased_profile_for_the_sign_in_screen(school, in_course):
    with in_course() as finger:
        school.cinq("erase-student", "ada", "--yes")
        finger.find("Password")
        assert (finger.app.student.visit, finger.app.student.device.profiles()) == (None, [])
