"""The school's API, and its refusals in a student's words."""

import json
import uuid
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from mobile_app.device.transport import Head, Receive, Request, Transport, Unreachable
from mobile_app.screens.words import NO_MATCH, SIGNED_OUT, declined_words
from notions.errors import Refused
from notions.language import _

_LARGEST_REPLY = 50_000_000
_SOME_BYTES = HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT


class SignedOut(Refused):
    """The server does not know this password or token."""


class Erased(SignedOut):
    """The school has erased the student whose token this was."""

    def __init__(self, student: str) -> None:
        super().__init__(_(NO_MATCH))
        self.student = student


class Client:
    """Holds one connection for a `with` block."""

    def __init__(self, transport: Transport, token: str = "") -> None:
        self.transport = transport
        self.known = ""  # from a sign-in; with it, other people's wrong tries do not hold up the next
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_error: object) -> None:
        self.transport.close()

    async def sign_in(self, way: str = "sign-in", **proof: str) -> tuple[str, str, str]:
        """The student's id, their name, and a token. `proof` is a username and a password, a code, or both."""
        reply = await self.post(way, encoded(proof))
        try:
            self.known = str(reply.get("known", ""))
            return uuid.UUID(reply["student"]).hex, str(reply["name"]), str(reply["token"])
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise Unreachable(_("That address is not a Cinq server.")) from error

    async def join_class(self, class_code: str) -> str:
        """The class's name."""
        reply = await self._post_signed_in("join-class", class_code=class_code)
        if not (isinstance(reply, dict) and isinstance(name := reply.get("name"), str)):
            raise _not_cinq()
        return name

    async def change_password(self, password: str, new_password: str) -> None:
        if await self._post_signed_in("change-password", password=password, new_password=new_password) is not None:
            raise _not_cinq()

    async def _post_signed_in(self, path: str, **fields: str) -> Any:
        try:
            return await self.post(path, encoded(fields))
        except SignedOut as error:
            raise SignedOut(_(SIGNED_OUT)) from error

    async def erased_among(self, students: list[str]) -> list[str]:
        reply = await self.post("erased", encoded({"students": students}))
        erased = reply.get("erased") if isinstance(reply, dict) else None
        return [student for student in students if isinstance(erased, list) and student in erased]

    async def post(self, path: str, body: bytes) -> Any:
        head, data = await self._exchange("POST", path, body, {"Content-Type": "application/json"})
        if head.status not in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
            raise _refusal(head.status, data)
        return _json(data) if data else None

    async def part(self, course: str, digest: str, start: int, write: Callable[[bytes], object]) -> None:
        """Writes its bytes from `start` on, as they arrive."""
        arrived = 0

        def take(head: Head, chunk: bytes) -> None:
            nonlocal arrived
            if head.content_type != "application/octet-stream":
                raise _not_cinq()
            held = start if head.status == HTTPStatus.OK else 0  # a proxy may ignore the range
            write(chunk[max(held - arrived, 0) :])
            arrived += len(chunk)

        path, wanted = f"courses/{quote(course, safe='')}/parts/{digest}", {"Range": f"bytes={start}-"} if start else {}
        head, data = await self._exchange("GET", path, None, wanted, take)
        if head.status not in (*_SOME_BYTES, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE):  # the device has them all
            raise _refusal(head.status, data)

    async def _exchange(
        self, method: str, path: str, body: bytes | None, headers: dict[str, str], take: Receive | None = None
    ) -> tuple[Head, bytes]:
        """A good reply's body goes to `take`, if there is one. Any other is returned."""
        kept, size = bytearray(), 0

        def receive(head: Head, chunk: bytes) -> None:
            nonlocal size
            if (size := size + len(chunk)) > _LARGEST_REPLY:
                raise Unreachable
            if take and head.status in _SOME_BYTES:
                take(head, chunk)
            else:
                kept.extend(chunk)

        head = await self.transport.fetch(Request(method, f"/api/{path}", body, self._headers | headers), receive)
        return head, bytes(kept)


def encoded(message: object) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


def _refusal(status: int, data: bytes) -> Refused:
    if status == HTTPStatus.GONE and isinstance(gone := _json(data), dict) and isinstance(gone.get("erased"), str):
        return Erased(gone["erased"])
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Unreachable(_("Too many tries. Wait a minute, or ask your teacher."))
    if status == HTTPStatus.BAD_REQUEST and (words := _declined(data)):
        return Refused(words)
    if status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT):
        return Unreachable(_("Your school's server is not answering just now."))
    if status not in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return Unreachable(_("The school's server is not answering properly (error {status}).").format(status=status))
    problem = _json(data)
    if not isinstance(problem, dict) or not isinstance(problem.get("detail"), str):
        return Unreachable()
    if status == HTTPStatus.FORBIDDEN:
        return Refused(_("The app is for students. Staff sign in with a browser."))
    return SignedOut(_(NO_MATCH))


def _declined(data: bytes) -> str | None:
    """The server's reason, in the student's language."""
    try:
        return declined_words(json.loads(data)["reason"])
    except (KeyError, TypeError, ValueError):
        return None


def _json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError as error:
        raise _not_cinq() from error


def _not_cinq() -> Unreachable:
    return Unreachable(_("Something other than Cinq answered. The network may want you to log in first."))
