"""Limits, logs, HTTPS and the content security policy, mostly on a real server process."""

import json
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.test import Client as Browser

from mobile_app.device.background import finish
from mobile_app.device.client import Client
from mobile_app.device.folder import Device
from mobile_app.device.transport import over_http
from notions.errors import Refused
from server.api import syncing
from server.traces.models import RefusedRecord

HEADERS_PROBE = """
from django.core.management import call_command
from django.test import Client
call_command("check", deploy=True, fail_level="WARNING")
secure = Client(headers={"X-Forwarded-Proto": "https"})
named, local = (secure.get("/sign-in/", secure=True, HTTP_HOST=host) for host in ("school.example", "localhost:8443"))
plain = [Client().get(path).status_code for path in ("/sign-in/", "/api/health")]
print(*("Strict-Transport-Security" in each for each in (named, local)), named.cookies["csrftoken"]["secure"], *plain)
"""
MEMORY_PROBE = """
import pathlib, re
from concurrent.futures import ThreadPoolExecutor
from server.accounts.passwords import ClassroomArgon2
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]) // 1024
hasher, before = ClassroomArgon2(), peak()
with ThreadPoolExecutor(16) as threads:
    assert all(threads.map(lambda text: hasher.verify(text, hasher.encode(text, "some salt")), "abcdefghijklmnop"))
print(peak() - before)
"""


def token_of(school, username):
    with Client(over_http(school.server.address, "", "")) as client:
        return finish(client.sign_in(username=username, password=school.passwords[username]))[2]


def reply_to_headers(school, path, headers):
    """No body follows them, so a server that waited for one would never answer."""
    with closing(school.server.connect()) as connection:
        connection.putrequest("POST", path)
        for name, value in headers.items():
            connection.putheader(name, value)
        connection.endheaders()
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_the_short_cut_for_sync_refuses_all_that_the_long_way_does(school):
    ada, ben = token_of(school, "ada"), token_of(school, "ben")
    read = {"kind": "lesson_read", "id": "a" * 32, "course": "sums", "time": 2e9, "chapter": "adding", "lesson": 1}

    def sync(token, *records):
        return school.request("/api/sync", {"clock": 0, "records": records}, token)

    assert (sync(ada, read)[0], json.loads(sync(ben)[1])["records"]) == (200, [])
    assert sync(ada, *[0] * 5001)[0] == 422
    for path, header, refusal in [
        ("/api/sync", {"Content-Length": "5000001"}, (413, "5,000,000 bytes")),
        ("/api/sync", {"Transfer-Encoding": "chunked"}, (411, "Content-Length")),
        ("/api/sign-in", {"Content-Length": "100001"}, (413, "100,000 bytes")),
        (
            "/sign-in/",
            {"Content-Length": "100001", "Content-Type": "multipart/form-data; boundary=x"},
            (413, "too much"),
        ),
    ]:
        status, words = reply_to_headers(school, path, {"Authorization": f"Bearer {ada}"} | header)
        assert (status, refusal[1] in words) == (refusal[0], True)

    for change in "role = 'tutor'", "role = 'expert'", "role = 'admin'", "role = 'student', is_active = 0":
        school.query(f"UPDATE accounts_user SET {change} WHERE username = 'ben'")
        assert sync(ben, read)[0] == 401
    school.cinq("revoke", "ada", "--all")
    assert {sync(token, read | {"id": "b" * 32})[0] for token in (ada, "", "made-up")} == {401}
    assert school.query("SELECT count(*) FROM traces_record") == [(1,)]


def test_guesses_sent_together_gain_nothing_a_restart_keeps_the_wait_and_a_known_phone_is_spared(school, tmp_path):
    school.passwords["ada"] = chosen = "violet ladder 9"
    code = school.cinq("reset-code", "ada")["reset_code"]
    assert school.request("/api/reset-password", {"username": "ada", "password": chosen, "reset_code": code})[0] == 200
    phone = Device(tmp_path / "phone")
    phone.sign_out(school.sign_in(phone))

    def guess(number):
        return school.request("/api/sign-in", {"username": "ada", "password": f"guess {number}"})[0]

    with ThreadPoolExecutor(16) as guessers:
        statuses = list(guessers.map(guess, range(32)))
    statuses += map(guess, range(10))
    assert (statuses.count(401), statuses.count(429)) == (10, 32)
    school.server.stop()
    school.server.start()
    with pytest.raises(Refused, match="Too many tries"):
        token_of(school, "ada")
    assert school.sign_in(Device(tmp_path / "phone")).account.token


@pytest.mark.skipif(sys.platform != "linux", reason="Memory is read from /proc")
def test_sixteen_threads_that_hash_at_once_take_the_memory_of_a_few():
    assert int(subprocess.check_output([sys.executable, "-c", MEMORY_PROBE])) < 6 * 19


def test_only_a_students_latest_refused_records_are_kept(cinq, phone, phone_of):
    cinq("add-user", "ben")
    phone_of("ben").sync("his")
    assert len(phone.sync(*range(300))["verdicts"]) == 300
    phone.sync(*range(300, 350))
    assert set(RefusedRecord.objects.values_list("body", flat=True)) == {'"his"', *map(str, range(150, 350))}


def test_a_failure_is_logged_without_the_token_password_or_answer_that_it_quotes(phone, answer, monkeypatch, tmp_path):
    def fail(*given, **named):
        try:
            raise KeyError(given, named, token)
        except KeyError as error:
            raise ValueError(str(error)) from error

    token, typed = phone.client.defaults["HTTP_AUTHORIZATION"], "plum tree"
    monkeypatch.setattr(syncing, "sync", fail)
    monkeypatch.setattr("server.accounts.signing_in.ModelBackend.authenticate", fail)
    browser = Browser(raise_request_exception=False, headers={"Authorization": token})
    body = {"clock": 0, "records": [answer(response=[typed])], "username": "ada", "password": typed}
    with (tmp_path / "log").open("w") as log:
        monkeypatch.setattr(logging.getLogger("django").handlers[0], "stream", log)
        replies = [browser.post(path, body, content_type="application/json") for path in ("/api/sync", "/api/sign-in")]
        replies.append(browser.post("/sign-in/", {"username": "ada", "password": typed}))
    logged = (tmp_path / "log").read_text()
    assert [reply.status_code for reply in replies] == [500] * 3
    assert all(words in logged for words in ("/api/sync", "/sign-in/", "ValueError", "KeyError", "in fail"))
    assert not any(secret in logged for secret in (typed, token.split()[1]))


@pytest.mark.parametrize(("https", "hsts"), [("proxy", True), ("direct", True), ("own", False)])
def test_the_deploy_check_is_clean_and_hsts_spares_an_own_certificate_and_localhost(
    founded_school, monkeypatch, https, hsts
):
    monkeypatch.setitem(founded_school.environment, "CINQ_HTTPS", https)
    done = founded_school.run("manage", "shell", "-c", HEADERS_PROBE)
    assert done.stdout.endswith(f"{hsts} False True 301 200\n"), done.stderr
