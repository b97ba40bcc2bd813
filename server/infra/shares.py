"""Each student's share of a server process: one request at a time, and after a burst a twentieth of its time."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import lru_cache
from wsgiref.types import WSGIEnvironment

from django.http import parse_cookie

from server.infra.guards.framing import session_in

# A key of the environment, which Django sets: the number of the student who asked, or None for anyone else.
STUDENT = "cinq.student"

_FREE = 0.02  # seconds of CPU for each request, which covers any ordinary one
_BURST = 2.0  # seconds of CPU: about 25,000 records
_COSTLY = 0.25  # seconds of that, after which a student's requests are taken to be slow ones
_SHARE = 0.05
_MOST_WAITING = 200
_REMEMBERED = 20_000


class Share:
    def __init__(self, slow_lane: asyncio.Lock | None) -> None:
        """All students' costly requests take turns in `slow_lane`. Without one, the share has no bounds."""
        self._slow_lane = slow_lane
        self._running = asyncio.Lock() if slow_lane else None
        self._uploads = asyncio.Semaphore(2) if slow_lane else None
        self._waiting, self._paid_at = 0, 0.0

    @property
    def is_crowded(self) -> bool:
        return self._running is not None and self._waiting >= _MOST_WAITING

    def uploading(self) -> AbstractAsyncContextManager[None]:
        return self._holding(self._uploads)

    @asynccontextmanager
    async def turn(self, *, is_large: bool) -> AsyncIterator[None]:
        async with self._holding(self._running):
            if (wait := self._paid_at - _BURST / _SHARE - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            is_costly = is_large or self._paid_at > time.monotonic() + _COSTLY / _SHARE
            async with (is_costly and self._slow_lane) or nullcontext():
                yield

    def charge(self, seconds: float) -> None:
        self._paid_at = max(self._paid_at, time.monotonic()) + max(seconds - _FREE, 0) / _SHARE

    @asynccontextmanager
    async def _holding(self, lock: asyncio.Lock | asyncio.Semaphore | None) -> AsyncIterator[None]:
        self._waiting += 1
        try:
            async with lock or nullcontext():
                yield
        finally:
            self._waiting -= 1


class Shares:
    """Whose a token or a session is, is learnt from the first reply to it. Until then it has a share of its own."""

    def __init__(self) -> None:
        self._unbounded, slow_lane = Share(None), asyncio.Lock()
        self._of_student = lru_cache(_REMEMBERED)(lambda _student: Share(slow_lane))
        self._slot = lru_cache(_REMEMBERED)(lambda _credential: [Share(slow_lane)])

    def of(self, environ: WSGIEnvironment) -> Share:
        return self._slot(hash(credential))[0] if (credential := _credential(environ)) else self._unbounded

    def charge(self, environ: WSGIEnvironment, seconds: float) -> None:
        if STUDENT in environ and (credential := _credential(environ)):
            own = self._of_student(environ[STUDENT]) if environ[STUDENT] else self._unbounded
            self._slot(hash(credential))[0] = own
            if environ[STUDENT]:
                own.charge(seconds)


def _credential(environ: WSGIEnvironment) -> str:
    if environ["PATH_INFO"].startswith("/api/"):
        return str(environ.get("HTTP_AUTHORIZATION", "")).rpartition(" ")[2]
    return session_in(parse_cookie(environ.get("HTTP_COOKIE", "")))
