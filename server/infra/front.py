"""What stands before Django. It waits for bodies, and shares the threads out, without holding one.

A request reaches a thread only once its body is whole, so a slow or silent sender costs a socket and no more.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment
from wsgiref.util import FileWrapper

from server.infra.shares import Share, Shares

SMALL_BODY = 100_000  # bytes, which anyone may send
# A key of the environment. Django is first asked about a larger body without it, and answers 100 if it may be sent.
ASKING = "cinq.asking"

_THREADS = 16
_SILENCE = 60.0  # seconds
_MOST_UNFINISHED = 1000  # small bodies; the oldest makes way
_PATIENCE = 0.02  # seconds; a request that takes longer then runs beside the next

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes | Path = b""
    cost: float = 0.0  # seconds of CPU


class Front:
    """An ASGI application. With `one_at_a_time`, quick requests run one after another, in the order they came.

    That is for SQLite, where threads that run together only share one interpreter and sleep for one write lock.
    """

    def __init__(self, django: WSGIApplication, *, one_at_a_time: bool) -> None:
        self._django, self._patience = django, _PATIENCE * one_at_a_time
        self._threads, self._line, self._shares = ThreadPoolExecutor(_THREADS), asyncio.Lock(), Shares()
        self._unfinished: dict[asyncio.Timeout, None] = {}

    async def __call__(self, scope: Message, receive: Receive, send: Callable[[Message], Awaitable[None]]) -> None:
        environ = _environ(scope)
        try:
            reply = await self._reply(environ, receive, self._shares.of(environ))
        except (TimeoutError, ConnectionError):
            reply = _refusal(HTTPStatus.REQUEST_TIMEOUT, "The request did not arrive whole. Send it again.")
        headers = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in reply.headers]
        await send({"type": "http.response.start", "status": reply.status, "headers": headers})
        if isinstance(reply.body, Path):
            await send({"type": "http.response.pathsend", "path": str(reply.body)})
        else:
            await send({"type": "http.response.body", "body": reply.body})

    async def _reply(self, environ: WSGIEnvironment, receive: Receive, share: Share) -> Reply:
        if share.is_crowded:
            return _refusal(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests are waiting. Try again in a moment.")
        length = int(sent) if (sent := environ.get("CONTENT_LENGTH", "")).isdecimal() else 0
        with SpooledTemporaryFile(SMALL_BODY) as body:
            if length > SMALL_BODY:
                if (reply := await self._in_turn(environ | {ASKING: True}, share)).status != HTTPStatus.CONTINUE:
                    return reply
                async with (share := self._shares.of(environ)).uploading():
                    await self._read(receive, body, is_known=True)
                    return await self._in_turn(environ | {"wsgi.input": body}, share, is_large=True)
            if length:
                await self._read(receive, body, is_known=False)
            return await self._in_turn(environ | {"wsgi.input": body}, share)

    async def _read(self, receive: Receive, body: IO[bytes], *, is_known: bool) -> None:
        async with asyncio.timeout(_SILENCE) as limit:
            if not is_known:
                self._make_way_for(limit)
            try:
                while (message := await receive())["type"] == "http.request":
                    body.write(message["body"])
                    if not message.get("more_body"):
                        body.seek(0)
                        return
                    if is_known and not limit.expired():
                        limit.reschedule(asyncio.get_running_loop().time() + _SILENCE)
            finally:
                self._unfinished.pop(limit, None)
        raise ConnectionError

    def _make_way_for(self, limit: asyncio.Timeout) -> None:
        if len(self._unfinished) >= _MOST_UNFINISHED:
            del self._unfinished[oldest := next(iter(self._unfinished))]
            if not oldest.expired():
                oldest.reschedule(0)
        self._unfinished[limit] = None

    async def _in_turn(self, environ: WSGIEnvironment, share: Share, *, is_large: bool = False) -> Reply:
        async with share.turn(is_large=is_large):
            async with self._line:
                running = asyncio.get_running_loop().run_in_executor(self._threads, self._run, environ)
                if self._patience:
                    await asyncio.wait([running], timeout=self._patience)
            reply = await running
            self._shares.charge(environ, reply.cost)
        return reply

    def _run(self, environ: WSGIEnvironment) -> Reply:
        """The reply is handed over whole, or as a file's path, so that a slow reader holds no thread either."""
        began, started = time.thread_time(), list[Any]()
        start: Any = lambda *status_and_headers: started.extend(status_and_headers)  # noqa: E731
        chunks: Any = self._django(environ, start)
        with closing(chunks):
            status = int(started[0][:3])
            name = getattr(chunks.filelike, "name", None) if isinstance(chunks, FileWrapper) else None
            is_a_file = status == HTTPStatus.OK and isinstance(name, str) and Path(name).is_absolute()
            body = Path(str(name)) if is_a_file else b"".join(chunks)
        return Reply(status, started[1], body, time.thread_time() - began)


def _environ(scope: Message) -> WSGIEnvironment:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.file_wrapper": FileWrapper,
    }
    for name, value in scope["headers"]:
        if b"_" not in name:  # or X_Forwarded_For would pass for the header that a proxy sets
            key = name.decode("latin-1").upper().replace("-", "_")
            key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
            earlier = environ[key] + ("; " if key == "HTTP_COOKIE" else ",") if key in environ else ""
            environ[key] = earlier + value.decode("latin-1")
    return environ


def _refusal(status: HTTPStatus, detail: str) -> Reply:
    return Reply(
        status, [("Content-Type", "application/json"), ("Retry-After", "5")], f'{{"detail": "{detail}"}}'.encode()
    )
