"""`cinq serve` as a real process, on loopback."""

import json
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection

import pytest

from notions.errors import Refused
from notions.learner.records import new_id
from server.infra.home import secret_key
from server.infra.launching import module_command
from server.run.demo import server_process
from server.run.demo.server_process import HOST, ServerProcess
from server.run.serving import Listener
from tests.live_school import School

LOCK_PROBE = """
import sqlite3
from django.db import connection, transaction
with transaction.atomic():
    other = sqlite3.connect(connection.settings_dict["NAME"], timeout=0)
    try:
        other.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        print(error, connection.cursor().execute("PRAGMA synchronous").fetchone())
"""


def test_sqlite_is_in_wal_and_a_transaction_takes_the_lock_as_it_begins(founded_school):
    assert founded_school.query("PRAGMA journal_mode") == [("wal",)]
    assert "database is locked (2,)" in founded_school.run("manage", "shell", "-c", LOCK_PROBE).stdout


def test_each_installation_has_a_private_secret_of_its_own(founded_school):
    secret = founded_school.home / "secret-key"
    assert secret.stat().st_mode & 0o077 == founded_school.home.stat().st_mode & 0o077 == 0
    assert len(secret.read_text()) >= 50
    assert secret_key() == secret_key() != secret.read_text()


def test_a_fault_shows_the_caller_nothing_of_the_server(school):
    school.query("DROP TABLE accounts_device")
    status, body = school.request("/api/sign-in", {"username": "ada", "password": school.passwords["ada"]})
    assert (status, b"accounts_device" in body) == (500, False)


def test_the_real_server_stores_simultaneous_syncs_once_and_refuses_a_heavy_one(school):
    _, body = school.request("/api/sign-in", {"username": "ada", "password": school.passwords["ada"]})
    token = json.loads(body)["token"]
    read = {"kind": "lesson_read", "course": "sums", "time": 1.0, "chapter": "adding", "lesson": 1}
    messages = [{"clock": 1.0, "records": [read | {"id": new_id()}]} for _ in range(10)] * 2
    with ThreadPoolExecutor(8) as phones:
        assert {
            status for status, _ in phones.map(lambda each: school.request("/api/sync", each, token), messages)
        } == {200}
    assert school.query("SELECT count(*), max(number) FROM traces_record") == [(10, 10)]
    with closing(HTTPConnection(HOST, school.server.port, timeout=30)) as connection:
        connection.request(
            "POST", "/api/sync", headers={"Authorization": f"Bearer {token}", "Content-Length": "5000001"}
        )
        assert connection.getresponse().status == 413


def test_a_busy_port_is_refused_even_if_its_owner_would_share_it(tmp_path):
    with socket.create_server((HOST, 0), reuse_port=True) as busy:
        done = School(tmp_path).run("serve", "--port", busy.getsockname()[1])
    assert (done.returncode, "Try another --port" in done.stderr) == (1, True)


def test_unsafe_or_broken_listeners_are_refused_before_any_socket_opens(tmp_path):
    (junk := tmp_path / "junk.pem").write_text("junk")
    for listener, cause in [
        (Listener(HOST, 0, behind_proxy=True, self_signed=True), "neither"),
        (Listener("school", 0), "not an IP address"),
        (Listener(HOST, 0, certificate=junk), "together"),
        (Listener(HOST, 0, junk, junk), "not a certificate and its key"),
    ]:
        with pytest.raises(Refused, match=cause):
            listener.check()


@pytest.mark.parametrize(("host", "on_card"), [("0.0.0.0", ""), ("::", ""), ("192.0.2.7", "192.0.2.7:8000")])
def test_beyond_loopback_there_is_no_plain_http(host, on_card):
    listener = Listener(host, 8000)
    assert (listener.https, listener.address[:6], listener.card_address) == ("own", "https:", on_card)
    assert listener.whereabouts.startswith(f"https://{on_card or '127.0.0.1:8000'}")


def test_a_certificate_gives_https_with_secure_cookies(founded_school, tmp_path):
    certificate, key, port = tmp_path / "certificate.pem", tmp_path / "key.pem", founded_school.server.port
    request = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=cinq -addext subjectAltName=IP:{HOST}"
    try:
        subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    except FileNotFoundError:
        pytest.skip("openssl is not installed")
    command = module_command("server", "serve", "--port", port, "--certificate", certificate, "--key", key)
    command += ["--workers", "1", "--no-worker"]
    with subprocess.Popen(command, env=founded_school.environment) as server:
        try:
            response = sign_in_page(port, ssl.create_default_context(cafile=certificate), server)
        finally:
            server.terminate()
    assert (response.status, "Secure" in response.headers["Set-Cookie"]) == (200, True)


def sign_in_page(port, context, server):
    while server.poll() is None:
        with closing(HTTPSConnection(HOST, port, context=context, timeout=30)) as connection:
            try:
                connection.request("GET", "/sign-in/")
                return connection.getresponse()
            except ConnectionRefusedError:
                time.sleep(0.05)
    pytest.fail("The server stopped.")


def test_ctrl_c_while_the_server_starts_leaves_no_process_behind(founded_school, monkeypatch):
    def interrupt(_):
        monkeypatch.undo()
        raise KeyboardInterrupt

    server = ServerProcess(founded_school.server.port, founded_school.environment)
    monkeypatch.setattr(server_process.time, "sleep", interrupt)
    with pytest.raises(KeyboardInterrupt):
        server.start()
    try:
        assert server._process.poll() is not None
    finally:
        server.stop()
