"""HTTP to the school's server."""

import ipaddress
import json
import ssl
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection, InvalidURL
from typing import Any
from urllib.parse import quote, urlsplit

import certifi

from notions.errors import Refused

_TIMEOUT = 30  # seconds of silence
_LARGEST_REPLY = 50_000_000


class Unreachable(Refused):
    """No answer came, or one that is not Cinq's. Trying later may work."""

    def __init__(self, message: str = "The school's server cannot be reached.") -> None:
        super().__init__(message)


class SignedOut(Refused):
    """The server does not know this password or token."""


def full_address(typed: str) -> str:
    """`school.example` becomes `https://school.example`. Plain HTTP is for this device's own loopback only."""
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, _ = parts.hostname or "", parts.port
        HTTPConnection(host.encode("idna").decode(), 1)
    except (ValueError, InvalidURL):
        host = ""
    if not host or parts.scheme not in ("", "http", "https") or parts.username:
        raise Refused("That does not look like an address. It is something like cinq.school.example.")
    if parts.scheme == "http" and not _is_loopback(host):
        raise Refused("That address is not secure. Ask your school for one that starts with https://.")
    return f"{parts.scheme or ('http' if _is_loopback(host) else 'https')}://{parts.netloc.lower()}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Client:
    """Holds one connection for a `with` block. It follows no redirect, so the token goes nowhere else."""

    def __init__(self, address: str, token: str = "") -> None:
        parts = urlsplit(full_address(address))
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._connection = (
            HTTPSConnection(parts.netloc, timeout=_TIMEOUT, context=ssl.create_default_context(cafile=certifi.where()))
            if parts.scheme == "https"
            else HTTPConnection(parts.netloc, timeout=_TIMEOUT)
        )

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def post(self, path: str, message: object) -> Any:
        data = self._exchange("POST", path, json.dumps(message, separators=(",", ":")).encode())
        return _json(data) if data else None

    def part(self, course: str, digest: str) -> bytes:
        return self._exchange("GET", f"courses/{quote(course, safe='')}/parts/{digest}")

    def _exchange(self, method: str, path: str, body: bytes | None = None) -> bytes:
        try:
            self._connection.request(method, f"/api/{path}", body, self._headers | {"Content-Type": "application/json"})
            response = self._connection.getresponse()
            data = response.read(_LARGEST_REPLY)
        except ssl.SSLCertVerificationError as error:
            raise Unreachable(
                "The server's certificate is not trusted. Check the address and this device's date."
            ) from error
        except (OSError, HTTPException) as error:
            self._connection.close()
            raise Unreachable from error
        if response.status in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
            return data
        if response.status == HTTPStatus.UNAUTHORIZED:
            raise SignedOut(_detail(data))
        if response.status == HTTPStatus.FORBIDDEN:
            raise Refused(_detail(data))
        raise Unreachable(f"The school's server is not answering properly (error {response.status}).")


def _json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError as error:
        raise Unreachable("Something other than Cinq answered. The network may want you to log in first.") from error


def _detail(data: bytes) -> str:
    problem = _json(data)
    if not isinstance(problem, dict) or not isinstance(problem.get("detail"), str):
        raise Unreachable
    return str(problem["detail"])
