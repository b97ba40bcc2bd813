"""Slow senders and greedy students, against a real server and against the front alone."""

import asyncio
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from server.infra import front, shares
from server.run.demo.server_process import HOST
from tests.server.test_guards import token_of


def begun(school, path, length, token=""):
    """A connection that has sent one byte of its body."""
    line = socket.create_connection((HOST, school.server.port), timeout=30)
    headers = f"Host: x\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}"
    line.sendall(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{{".encode())
    return line


def test_hundreds_of_unfinished_bodies_keep_nobody_waiting_and_one_may_still_be_finished(school):
    ada, ben = token_of(school, "ada"), token_of(school, "ben")
    with ExitStack() as stack:
        kinds = ("/api/sign-in", 100), ("/sign-in/", 100), ("/api/sync", 100, ben), ("/api/sync", 4_000_000, ben)
        lines = [stack.enter_context(begun(school, *kind)) for kind in kinds for _ in range(48)]
        assert school.request("/api/sync", {"clock": 0, "pad": " " * 200_000}, ada)[0] == 200
        lines[96].sendall(b'"clock": 0}'.rjust(99))
        assert lines[96].recv(12) == b"HTTP/1.1 200"


def test_a_large_body_is_not_waited_for_without_a_token(school):
    with begun(school, "/api/sync", 4_000_000, "made-up") as line:
        assert line.recv(12) == b"HTTP/1.1 401"


def served(work):
    """Call it with a token for the status of a request. The token's first letter names its student."""

    def django(environ, start_response):
        environ[shares.STUDENT] = ord(environ["HTTP_AUTHORIZATION"][0])
        work(environ)
        start_response("200 OK", [])
        return (chunk for chunk in [b"{}"])

    application = front.Front(django, one_at_a_time=True)

    async def request(token, *headers, is_silent=False):
        async def receive():
            await asyncio.sleep(60 * is_silent)
            return {"type": "http.request", "body": b"{}"}

        async def send(message):
            sent.append(message)

        sent, headers = [], [(b"authorization", token.encode()), (b"content-length", b"2"), *headers]
        scope = {"method": "POST", "raw_path": b"/api/sync", "query_string": b"", "scheme": "http", "headers": headers}
        await application(scope | dict.fromkeys(("client", "server"), (HOST, 1)), receive, send)
        return sent[0]["status"], json.loads(sent[1]["body"])

    return request


def in_a_loop(steps):
    """In a thread, since Playwright may have a loop in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, steps).result(60)


def test_a_student_who_has_spent_their_share_waits_on_every_device_and_nobody_else_does(monkeypatch):
    monkeypatch.setattr(shares, "_BURST", 0.0)
    monkeypatch.setattr(shares, "_SHARE", 0.0001)

    def work(environ):
        until = time.thread_time() + 0.04 * ("HTTP_COSTLY" in environ)
        while time.thread_time() < until:
            pass

    request = served(work)

    async def steps():
        await request("a2")
        await request("a1", (b"costly", b"yes"))
        greedy = [asyncio.create_task(request(token)) for token in ("a1", "a2")]
        assert [(await request("b"))[0] for _ in range(20)] == [200] * 20
        assert not any(each.done() for each in greedy)

    in_a_loop(steps())


@pytest.mark.parametrize(("limit", "value"), [("_SILENCE", 0.01), ("_MOST_UNFINISHED", 1)])
def test_a_silent_sender_is_let_go_in_time_or_for_a_newer_one(monkeypatch, limit, value):
    monkeypatch.setattr(front, limit, value)

    request = served(id)

    async def steps():
        return [status for status, _ in await asyncio.gather(request("a", is_silent=True), request("b"))]

    assert in_a_loop(steps()) == [408, 200]


def test_a_header_with_an_underscore_cannot_pass_for_the_proxys():
    seen = []
    in_a_loop(served(seen.append)("a", (b"x-forwarded-for", b"true"), (b"x_forwarded_for", b"forged")))
    assert seen[0]["HTTP_X_FORWARDED_FOR"] == "true"
