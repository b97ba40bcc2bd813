"""What the browser lends the app: its network, storage and event loop. static/worker.js is the other side."""

import asyncio
import errno
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from mobile_app.device.background import Alarm, Work
from mobile_app.device.transport import TIMEOUT, Head, Receive, Request, Unreachable


class Reply(Protocol):
    status: int
    contentType: str

    def read(self) -> Awaitable[Any]:
        """The next bytes; an empty array at the end, and None if the link was cut."""

    def cancel(self) -> None: ...


class Browser(Protocol):
    def request(self, method: str, path: str, headers: str, body: str | None, seconds: int) -> Awaitable[Reply | None]:
        """Of the server that the app came from. None if it cannot be reached."""

    def keep(self) -> Awaitable[bool]:
        """Writes what has changed in the app's folder to the browser's storage. False if there is no room."""

    def soon(self, step: Callable[[], object]) -> None:
        """Runs it between two taps, and shows the screen again."""


class FetchTransport:
    """The browser checks the certificate, and goes to no other school than the one that served the app."""

    vouched = ""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    async def fetch(self, request: Request, receive: Receive) -> Head:
        body = request.body.decode() if request.body else None
        reply = await self._browser.request(request.method, request.path, json.dumps(request.headers), body, TIMEOUT)
        if not reply:
            raise Unreachable
        try:
            receive(head := Head(reply.status, reply.contentType), b"")
            while (chunk := await reply.read()) is not None and chunk.length:
                receive(head, chunk.to_bytes())
        finally:
            reply.cancel()
        if request.method == "GET" and not await self._browser.keep():  # so that the shelf drops this download
            raise OSError(errno.ENOSPC, "The browser's storage is full")
        if chunk is None:
            raise Unreachable
        return head

    def close(self) -> None:
        pass


class _LoopAlarm:
    def __init__(self) -> None:
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._rung.wait(), seconds)
        self._rung.clear()


class EventLoop:
    """Background work as tasks of the one loop."""

    def __init__(self) -> None:
        self._turn, self._running = asyncio.Lock(), set[asyncio.Task[None]]()

    def start(self, work: Work[None]) -> None:
        self._running.add(task := asyncio.ensure_future(work))  # the loop holds a task only weakly
        task.add_done_callback(self._running.discard)

    def alarm(self) -> Alarm:
        return _LoopAlarm()

    def turn(self) -> asyncio.Lock:
        return self._turn
