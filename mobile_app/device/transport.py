"""What carries a device's requests to its school: Python's HTTP client on a thread, or a browser's `fetch`."""

import ipaddress
import re
from collections.abc import Callable
from typing import NamedTuple, Protocol
from urllib.parse import urlsplit

from notions.errors import Refused
from notions.language import _

TIMEOUT = 30  # seconds of silence


class Unreachable(Refused):
    """No answer came, or one that is not Cinq's. Trying later may work."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("The school's server cannot be reached."))


class Request(NamedTuple):
    method: str
    path: str
    body: bytes | None
    headers: dict[str, str]


class Head(NamedTuple):
    status: int
    content_type: str


Receive = Callable[[Head, bytes], None]


class Transport(Protocol):
    @property
    def vouched(self) -> str:
        """The code of the last certificate that a public authority vouched for. It outlasts a wrong clock."""

    async def fetch(self, request: Request, receive: Receive) -> Head:
        """Hands over the reply's body as it arrives. Raises `Unreachable` if it does not all come."""

    def close(self) -> None: ...


Connect = Callable[[str, str, str], Transport]  # from an address, the school's code, and the last `vouched`


def over_http(address: str, code: str, vouched: str) -> Transport:
    from mobile_app.device.http import HttpTransport  # slow to load, and the first screen does not need it

    return HttpTransport(address, code, vouched)


def full_address(typed: str, code: str = "") -> str:
    """`school.example` becomes `https://school.example`. Plain HTTP is only for loopback, without a code."""
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, _port = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        host = ""
    if not host or re.search(r"[\x00-\x20\x7f]", host) or parts.scheme not in ("", "http", "https") or parts.username:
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
