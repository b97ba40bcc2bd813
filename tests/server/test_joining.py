"""The card, the join page and the APK."""

import json
import zipfile
from contextlib import closing

import pytest

from mobile_app.device.signing_in import from_link
from mobile_app.device.transport import full_address
from mobile_app.screens.entrance import sign_in
from mobile_app.screens.places import ToSignIn
from notions.invitation import Invitation, read_link
from server.classes.cards import note_serving, web_link
from server.infra.certificate import own_certificate, own_code


def write_apk(path, manifest=b"\x03\x00\x08\x00", names=("classes.dex",)):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("AndroidManifest.xml", manifest)
        for name in names:
            archive.writestr(name, "code")
    return path


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CINQ_HOME", str(tmp_path / "home"))


def test_a_card_asks_for_what_the_server_cannot_know(cinq, sums):
    assert "cinq serve" in cinq.refusal("card", "ada")
    note_serving("", own_code())
    assert "--address" in cinq.refusal("card", "ada")
    assert "not an address" in cinq.refusal("card", "ada", "--address", "my school")
    cinq("add-user", "head", "--role", "admin")
    assert "for students" in cinq.refusal("card", "head")

    card = cinq("card", "ADA", "--address", "192.0.2.7:8000")

    assert read_link(card["link"]) == Invitation("192.0.2.7:8000", own_code(), "ada")
    assert own_certificate().stat().st_mode & 0o077 == 0


def test_anyone_sees_the_join_page_with_a_code_only_where_the_certificate_is_the_servers_own(cinq, client, settings):
    assert "School code" not in client.get("/join/").text
    settings.OWN_CERTIFICATE = True
    page = client.get("/join/", headers={"Host": "192.0.2.7:8000"}).text
    assert f'href="cinq://join?address=192.0.2.7:8000&amp;code={own_code()}"' in page
    assert 'src="data:image/svg+xml' in page


def test_the_apk_is_offered_once_uploaded_and_a_bad_upload_leaves_it_there(cinq, client, tmp_path):
    assert ("cinq.apk" in client.get("/join/").text, client.get("/join/app/cinq.apk").status_code) == (False, 404)
    good = write_apk(tmp_path / "good.apk")
    cinq("upload-app", good)

    (cut := tmp_path / "cut.apk").write_bytes(good.read_bytes()[:-30])
    for bad in (cut, write_apk(tmp_path / "source.zip", b"<?xml"), write_apk(tmp_path / "empty.apk", names=())):
        assert "not an APK" in cinq.refusal("upload-app", bad)
    with (tmp_path / "huge.apk").open("wb") as huge:
        huge.truncate(200_000_001)
    assert "200 MB" in cinq.refusal("upload-app", huge.name)

    assert 'href="/join/app/cinq.apk"' in client.get("/join/").text
    download = client.get("/join/app/cinq.apk")
    assert download["Content-Type"] == "application/vnd.android.package-archive"
    assert download.getvalue() == good.read_bytes()


def test_phones_that_stall_in_mid_download_hold_up_nobody(school, tmp_path):
    apk, part = write_apk(tmp_path / "cinq.apk"), "0" * 64
    with zipfile.ZipFile(apk, "a") as archive:
        archive.writestr("assets", bytes(30_000_000))
    school.cinq("upload-app", apk)
    (school.home / "files" / "sums" / part).write_bytes(apk.read_bytes())
    _, body = school.request("/api/sign-in", {"username": "ada", "password": school.passwords["ada"]})
    headers = {"Authorization": f"Bearer {json.loads(body)['token']}"}

    for path, kind in [("/join/app/cinq.apk", "android"), (f"/api/courses/sums/parts/{part}", "octet-stream")]:
        with closing(school.server.connect()) as phone:
            phone.request("GET", path, headers=headers)
            stalled = phone.getresponse()
            assert school.server.answers()
            assert kind in stalled.headers["Content-Type"]
            assert stalled.read() == apk.read_bytes()


def test_the_join_page_and_a_card_lead_to_the_web_app_by_a_link_that_the_android_app_reads_too(cinq, sums, client):
    page = client.get("/join/", headers={"Host": "cinq.school.example"}).text
    assert 'href="https://cinq.school.example/app/#sign-in/"' in page
    note_serving("127.0.0.1:8000", "")
    assert cinq("card", "ada")["web_link"] == "http://127.0.0.1:8000/app/#sign-in/?username=ada"
    note_serving("192.0.2.7:8000", own_code())
    link = cinq("card", "ada")["web_link"]
    assert read_link(link) == Invitation("https://192.0.2.7:8000", own_code(), "ada")
    assert full_address(link) == "https://192.0.2.7:8000"  # as an app that knows no such links takes it


@pytest.mark.parametrize("way", ["class", "reset", "pair"])
def test_a_link_with_a_code_fills_it_in(way):
    link = web_link(Invitation("cinq.school.example", username="zoé&co"), way, "ABCD-2345")
    place, _warning = from_link(ToSignIn(), link, Invitation())
    assert place == ToSignIn(way, "https://cinq.school.example", username="zoé&co", own_code="ABCD-2345")
    fields = sign_in(place, is_first=False, asks_for_the_school=True).body
    assert [each.value for each in fields if getattr(each, "name", "") == "own_code"] == ["ABCD-2345"]
