"""HTTP to the school's server."""

import ipaddress
import json
import ssl
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, InvalidURL
from typing import Any
from urllib.parse import quote, urlsplit

import certifi

from mobile_app.screens.account_wording import declined_words
from notions.errors import Refused
from notions.invitation import code_of
from notions.language import _

_TIMEOUT = 30  # seconds of silence
_LARGEST_REPLY = 50_000_000
_CHUNK = 65_536
_OUT_OF_DATE = (9, 10)  # OpenSSL's "not yet valid" and "expired"


class Unreachable(Refused):
    """No answer came, or one that is not Cinq's. Trying later may work."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("The school's server cannot be reached."))


class SignedOut(Refused):
    """The server does not know this password or token."""


class Erased(SignedOut):
    """The school has erased the student whose token this was."""

    def __init__(self, student: str) -> None:
        super().__init__(_("That username and password do not match."))
        self.student = student


def full_address(typed: str, code: str = "") -> str:
    """`school.example` becomes `https://school.example`. Plain HTTP is only for loopback, without a code."""
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, _port = parts.hostname or "", parts.port
        HTTPConnection(host.encode("idna").decode(), 1)
    except (ValueError, InvalidURL):
        host = ""
    if not host or parts.scheme not in ("", "http", "https") or parts.username:
        raise Refused(_("That does not look like an address. It is something like cinq.school.example."))
    if parts.scheme == "http" and not _is_loopback(host):
        raise Refused(_("That address is not secure. Ask your school for one that starts with https://."))
    is_plain = _is_loopback(host) and parts.scheme != "https" and not code
    return f"{'http' if is_plain else 'https'}://{parts.netloc.lower()}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class _Secure(HTTPSConnection):
    """Every connection, even one reopened unasked, comes through `connect` before any of a request is sent."""

    def __init__(self, host: str, code: str, vouched: str) -> None:
        self._unchecked = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._unchecked.check_hostname, self._unchecked.verify_mode = False, ssl.CERT_NONE
        super().__init__(host, timeout=_TIMEOUT, context=self._unchecked)
        self._code, self.vouched = code, vouched

    def connect(self) -> None:
        if self._code:
            stranger = _("The server at that address is not the one on your card. Ask your teacher.")
            self._connect_to(self._code, stranger)
            return
        try:
            self.vouched = self._shake_hands(ssl.create_default_context(cafile=certifi.where()))
        except ssl.SSLCertVerificationError as error:
            if not (self.vouched and error.verify_code in _OUT_OF_DATE):
                raise Unreachable(_distrust(error)) from error
            self._connect_to(self.vouched, _distrust(error))

    def _connect_to(self, code: str, refusal: str) -> None:
        """Trusts the one certificate that the code names, whatever the address and the date."""
        if self._shake_hands(self._unchecked) != code:
            raise Unreachable(refusal)

    def _shake_hands(self, context: ssl.SSLContext) -> str:
        """Returns the code of the server's certificate."""
        HTTPConnection.connect(self)
        self.sock = context.wrap_socket(self.sock, server_hostname=self.host)
        return code_of(self.sock.getpeercert(binary_form=True) or b"")


class Client:
    """Holds one connection for a `with` block. It follows no redirect, so the token goes nowhere else."""

    def __init__(self, address: str, token: str = "", code: str = "", vouched: str = "") -> None:
        parts = urlsplit(full_address(address, code))
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._connection = (
            _Secure(parts.netloc, code, vouched)
            if parts.scheme == "https"
            else HTTPConnection(parts.netloc, timeout=_TIMEOUT)
        )

    @property
    def vouched(self) -> str:
        """The code of the last certificate that a public authority vouched for. It outlasts a wrong clock."""
        return self._connection.vouched if isinstance(self._connection, _Secure) else ""

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_error: object) -> None:
        self._connection.close()

    def sign_in(self, way: str = "sign-in", **proof: str) -> tuple[str, str, str]:
        """The student's id, their name, and a token. `proof` is a username and a password, a code, or both."""
        reply = self.post(way, encoded(proof))
        try:
            return uuid.UUID(reply["student"]).hex, str(reply["name"]), str(reply["token"])
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise Unreachable(_("That address is not a Cinq server.")) from error

    def join_class(self, class_code: str) -> str:
        """The class's name."""
        reply = self._post_signed_in("join-class", class_code=class_code)
        if not (isinstance(reply, dict) and isinstance(name := reply.get("name"), str)):
            raise _not_cinq()
        return name

    def change_password(self, password: str, new_password: str) -> None:
        if self._post_signed_in("change-password", password=password, new_password=new_password) is not None:
            raise _not_cinq()

    def _post_signed_in(self, path: str, **fields: str) -> Any:
        try:
            return self.post(path, encoded(fields))
        except SignedOut as error:
            raise SignedOut(_("Sign in again to reach your school.")) from error

    def erased_among(self, students: list[str]) -> list[str]:
        reply = self.post("erased", encoded({"students": students}))
        erased = reply.get("erased") if isinstance(reply, dict) else None
        return [student for student in students if isinstance(erased, list) and student in erased]

    def post(self, path: str, body: bytes) -> Any:
        with self._exchange("POST", path, body, {"Content-Type": "application/json"}) as response:
            data = b"".join(_chunks(response))
        if response.status not in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
            raise _refusal(response.status, data)
        return _json(data) if data else None

    def part(self, course: str, digest: str, start: int = 0) -> Iterator[bytes]:
        """Its bytes from `start` on, as they arrive."""
        path = f"courses/{quote(course, safe='')}/parts/{digest}"
        with self._exchange("GET", path, None, {"Range": f"bytes={start}-"} if start else {}) as response:
            if response.status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                response.read(_CHUNK)  # the device has every byte already
                return
            if response.status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
                raise _refusal(response.status, b"".join(_chunks(response)))
            if response.headers.get_content_type() != "application/octet-stream":
                raise _not_cinq()
            held = start if response.status == HTTPStatus.OK else 0  # a proxy may ignore the range
            for chunk in _chunks(response):
                yield chunk[held:]
                held = max(held - len(chunk), 0)

    @contextmanager
    def _exchange(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Iterator[HTTPResponse]:
        try:
            self._connection.request(method, f"/api/{path}", body, self._headers | headers)
            with self._connection.getresponse() as response:
                yield response
        except BaseException as error:
            self._connection.close()  # or the next request would go down one that is half read, or was not trusted
            if isinstance(error, OSError | HTTPException):
                raise Unreachable from error
            raise


def _chunks(response: HTTPResponse) -> Iterator[bytes]:
    room = _LARGEST_REPLY
    while room > 0 and (chunk := response.read1(_CHUNK)):
        room -= len(chunk)
        yield chunk
    if response.length or room <= 0:
        raise HTTPException("The reply was cut short, or is too long.")


def encoded(message: object) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


def _distrust(error: ssl.SSLCertVerificationError) -> str:
    if error.verify_code in _OUT_OF_DATE:
        return _("Your school's server cannot be checked. Make sure that this device's date is right.")
    return _("Cinq cannot tell that this is your school. Check the address, and type the school code from your card.")


def _refusal(status: int, data: bytes) -> Refused:
    if status == HTTPStatus.GONE and isinstance(gone := _json(data), dict) and isinstance(gone.get("erased"), str):
        return Erased(gone["erased"])
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Unreachable(_("Too many tries. Wait ten minutes, or ask your teacher."))
    if status == HTTPStatus.BAD_REQUEST and (words := _declined(data)):
        return Refused(words)
    if status not in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return Unreachable(_("The school's server is not answering properly (error {status}).").format(status=status))
    problem = _json(data)
    if not isinstance(problem, dict) or not isinstance(problem.get("detail"), str):
        return Unreachable()
    if status == HTTPStatus.FORBIDDEN:
        return Refused(_("The app is for students. Staff sign in with a browser."))
    return SignedOut(_("That username and password do not match."))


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
