"""Which servers the app trusts."""

import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime
from ipaddress import ip_address

import certifi
import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from mobile_app.device.background import finish
from mobile_app.device.client import Client
from mobile_app.device.folder import Device
from mobile_app.device.http import HttpTransport
from mobile_app.device.study import DeviceStudy
from mobile_app.device.transport import Unreachable
from notions.errors import Refused
from notions.invitation import code_of
from server.infra.certificate import own_certificate, own_code
from server.run.demo.server_process import HOST
from tests.blocking import sync
from tests.mobile_app.playing import take_quiz


def serve_with_own_certificate(school):
    return school.new_server(self_signed=True)


def test_the_cards_code_finds_the_school_and_still_does_after_a_move(school, tmp_path):
    device, password = Device(tmp_path / "phone"), school.passwords["ada"]
    with serve_with_own_certificate(school) as server:
        card = school.cinq("card", "ada")
        for code, cause in [("", "type the school code"), (card["code"][1:], "typing"), (code_of(b""), "not the one")]:
            with pytest.raises(Refused, match=cause):
                finish(device.sign_in(server.address, "ada", password, code))
        assert school.query("SELECT count(*) FROM accounts_device") == [(0,)]
        with closing(server.connect()) as browser:
            browser.request("GET", "/join/")
            assert card["code"] in browser.getresponse().read().decode()
        ada = finish(device.sign_in(card["address"], "ada", password, card["code"].lower().replace("-", " ")))
        ada.want("sums")
        sync(ada)
    take_quiz(DeviceStudy(ada, "sums"))

    with serve_with_own_certificate(school) as moved:
        with pytest.raises(Unreachable):
            sync(ada)
        finish(device.sign_in(moved.address, "ben", school.passwords["ben"], card["code"]))
        sync(ada)
    assert school.query("SELECT count(*) FROM traces_record WHERE kind = 'answer'") == [(5,)]

    school.sign_in(device, "ben")  # an address without the code proves nothing, and moves nobody else
    assert ada.account.address == moved.address


def overheard(pem, **trust):
    """What a server with that certificate gets of two tries at signing in, and what the client then vouches for."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    heard = []

    def listen():
        while True:  # until the listener is shut
            plain = listener.accept()[0]
            with suppress(OSError), context.wrap_socket(plain, server_side=True) as connection:
                heard.append(connection.recv(1000))

    with socket.create_server((HOST, 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(20)
        pool.submit(listen)
        with Client(HttpTransport(f"https://{HOST}:{listener.getsockname()[1]}", **trust), "token") as client:
            for _ in range(2):
                with pytest.raises(Unreachable):
                    finish(client.sign_in(username="ada", password="secret"))
        listener.shutdown(socket.SHUT_RDWR)
    return b"".join(heard), client.transport.vouched


def test_another_server_hears_nothing_of_a_request():
    assert b"Bearer token" in overheard(own_certificate(), code=own_code())[0]
    assert overheard(own_certificate(), code=code_of(b"another"))[0] == b""
    assert overheard(own_certificate(), vouched=own_code())[0] == b""


@pytest.mark.parametrize(("years", "in_date"), [((2000, 2200), True), ((2200, 2201), False), ((2000, 2001), False)])
def test_a_public_certificate_passes_out_of_date_only_if_it_passed_before(years, in_date, tmp_path, monkeypatch):
    key, name = ed25519.Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=School")
    dates = [datetime(year, 1, 1, tzinfo=UTC) for year in years]
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))])
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).add_extension(names, False).sign(key, None)
    pem, code = tmp_path / "school.pem", code_of(made.public_bytes(Encoding.DER))
    pem.write_bytes(
        made.public_bytes(Encoding.PEM) + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    monkeypatch.setattr(certifi, "where", lambda: str(pem))

    for earlier in ("", code_of(b"another")):
        heard, vouched = overheard(pem, vouched=earlier)
        assert (bool(heard), vouched) == (in_date, code if in_date else earlier)
    assert b"Bearer token" in overheard(pem, vouched=code)[0]
