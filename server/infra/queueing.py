"""On SQLite, a server process takes quick requests one at a time, in the order in which they came.

Threads that run together only share one interpreter and one write lock. When a class answers at the same bell they
would all finish late, and sleep between their tries at that lock.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Lock
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connection

from server.infra.slow_bodies import Body

_PATIENCE = 0.02  # seconds; a request that takes longer then runs beside the next


class _Line:
    """Each place in it is two events: its turn has begun, and its turn has ended."""

    def __init__(self) -> None:
        self._joining = Lock()
        self._last: tuple[Event, Event] | None = None

    def wait_for_a_turn(self) -> Event:
        """Set the event to end the turn."""
        begun, ended = Event(), Event()
        with self._joining:
            ahead, self._last = self._last, (begun, ended)
        if ahead:
            ahead[0].wait()
            ahead[1].wait(_PATIENCE)
        begun.set()
        return ended


def one_at_a_time(inner: WSGIApplication) -> WSGIApplication:
    if connection.vendor != "sqlite":
        return inner
    line = _Line()

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        turn = line.wait_for_a_turn()

        @contextmanager
        def out_of_line() -> Iterator[None]:
            nonlocal turn
            turn.set()
            yield
            turn = line.wait_for_a_turn()

        environ["wsgi.input"] = Body(environ["wsgi.input"], out_of_line)
        try:
            return inner(environ, start_response)
        finally:
            turn.set()

    return application
