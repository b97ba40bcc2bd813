"""The line in which a server process's requests wait, on SQLite."""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import pytest

from server.infra import queueing

FOR_EVER = 60  # seconds


@pytest.fixture
def serve():
    """Call it with what a request does with its body."""
    application = queueing.one_at_a_time(lambda environ, _: environ["work"](environ["wsgi.input"]))
    return lambda work, body=None: application({"wsgi.input": body or io.BytesIO(b"sent"), "work": work}, None)


def test_requests_take_turns_and_one_that_fails_gives_its_own_up(serve, monkeypatch):
    monkeypatch.setattr(queueing, "_PATIENCE", FOR_EVER)
    steps = []

    def work(body):
        steps.append(body.read())
        time.sleep(0.002)  # any thread that is free to run now does
        steps.append("done")
        raise ValueError

    with ThreadPoolExecutor(8) as threads:
        requests = [threads.submit(serve, work) for _ in range(16)]
        assert all(isinstance(each.exception(FOR_EVER / 2), ValueError) for each in requests)
    assert steps == [b"sent", "done"] * 16


@pytest.mark.parametrize("slow", ["body", "work"])
def test_a_slow_request_does_not_keep_the_next_one_waiting(serve, monkeypatch, slow):
    stalled, passed = Event(), Event()

    def stall(*_):
        stalled.set()
        return passed.wait(FOR_EVER / 2)

    if slow == "body":
        monkeypatch.setattr(queueing, "_PATIENCE", FOR_EVER)
    with ThreadPoolExecutor(1) as thread:
        work = stall if slow == "work" else lambda body: body.read()
        first = thread.submit(serve, work, SimpleNamespace(read=stall))
        assert stalled.wait(FOR_EVER)
        serve(lambda _: passed.set())
        assert first.result()
