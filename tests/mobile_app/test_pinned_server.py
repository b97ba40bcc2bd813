"""A school with its own certificate."""

import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from mobile_app.client import Client, Unreachable
from mobile_app.device import Device
from mobile_app.downloads import want
from mobile_app.study import Study
from mobile_app.sync import sync
from notions.errors import Refused
from notions.invitation import code_of
from server.demo.server_process import HOST, ServerProcess
from server.joining.certificate import own_certificate
from server.serving import free_port
from tests.mobile_app.playing import take_quiz


def serve_with_own_certificate(school):
    return ServerProcess(free_port(HOST, 0), school.environment, self_signed=True)


def test_the_cards_code_finds_the_school_and_still_does_after_a_move(school, tmp_path):
    device, password = Device(tmp_path / "phone"), school.passwords["ada"]
    with serve_with_own_certificate(school) as server:
        card = school.cinq("card", "ada")
        for code, cause in [("", "type the school code"), (card["code"][1:], "typing"), (code_of(b""), "not the one")]:
            with pytest.raises(Refused, match=cause):
                device.sign_in(server.address, "ada", password, code)
        assert school.query("SELECT count(*) FROM accounts_device") == [(0,)]
        with closing(server.connect()) as browser:
            browser.request("GET", "/join/")
            assert card["code"] in browser.getresponse().read().decode()
        ada = device.sign_in(card["address"], "ada", password, card["code"].lower().replace("-", " "))
        want(ada, "sums")
        sync(ada)
    take_quiz(Study(ada, "sums"))

    with serve_with_own_certificate(school) as moved:
        with pytest.raises(Unreachable):
            sync(ada)
        device.sign_in(moved.address, "ben", school.passwords["ben"], card["code"])
        sync(ada)
    assert school.query("SELECT count(*) FROM traces_record WHERE kind = 'answer'") == [(5,)]

    school.sign_in(device, "ben")  # an address without the code proves nothing, and moves nobody else
    assert ada.account.address == moved.address


def test_another_server_hears_nothing_of_a_request():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(own_certificate())

    def listen():
        with suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as connection:
            return connection.recv(1000)

    with socket.create_server((HOST, 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(20)
        with Client(f"{HOST}:{listener.getsockname()[1]}", "token", code_of(b"another")) as client:
            for _ in range(2):
                heard = pool.submit(listen)
                with pytest.raises(Unreachable, match="not the one on your card"):
                    client.sign_in("ada", "secret")
                assert not heard.result()
