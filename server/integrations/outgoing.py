"""One request to another server, within a time and a size, and to no address but the one given."""

import json
import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread
from typing import Any

import requests
import urllib3
from django.utils.http import parse_http_date

from notions.errors import Refused

SECONDS = 15.0
LARGEST_REPLY = 5_000_000
_PIECE = 65_536


class Unreachable(Refused):
    """No whole reply came. The request may or may not have been acted on. The message holds no secret."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]  # of any case
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> float:
        """The seconds that the server asked to be left alone for, or 0."""
        asked = self.headers.get("Retry-After", "")
        try:
            return float(asked) if asked.isdecimal() else max(parse_http_date(asked) - time.time(), 0.0)
        except ValueError:
            return 0.0

    def json(self) -> Any:
        """None if the body is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None


def request(
    method: str,
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    body: bytes | Mapping[str, str] | None = None,
    seconds: float = SECONDS,
    largest: int = LARGEST_REPLY,
) -> Reply:
    """A mapping goes as a form. Any status is returned, and a redirect is never followed. Raises `Unreachable`."""
    outcome: Future[Reply] = Future()

    def exchange() -> None:
        try:
            outcome.set_result(_exchange(method, url, headers, body, seconds, largest))
        except Exception as error:
            outcome.set_exception(error)

    # A socket's time limit is for each read, and covers neither a name lookup nor a reply that trickles.
    Thread(target=exchange, daemon=True).start()
    try:
        return outcome.result(seconds)
    except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise Unreachable(f"It did not answer within {seconds:g} seconds.") from None
    except requests.exceptions.SSLError:
        raise Unreachable("Its HTTPS certificate is not trusted, or it does not speak HTTPS.") from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError):
        raise Unreachable("No connection could be made to it, or the connection broke.") from None


def _exchange(
    method: str,
    url: str,
    headers: Mapping[str, str] | None,
    body: bytes | Mapping[str, str] | None,
    seconds: float,
    largest: int,
) -> Reply:
    until, received = time.monotonic() + seconds, bytearray()
    with _Direct() as session:
        # With no `auth`, a line of ~/.netrc would take the place of the caller's Authorization header.
        response = session.request(
            method, url, headers=headers, data=body, auth=lambda same: same, timeout=seconds, stream=True
        )
        with response:
            while piece := response.raw.read1(_PIECE, decode_content=True):
                received += piece
                if len(received) > largest:
                    raise Unreachable(f"Its reply is larger than {largest:,} bytes.")
                if time.monotonic() > until:
                    raise TimeoutError
    return Reply(response.status_code, response.headers, bytes(received))


class _Direct(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Under `allow_redirects=False` a redirect's body would still be read whole, whatever its size."""
