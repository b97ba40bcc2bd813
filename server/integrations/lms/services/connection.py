"""Requests to a platform's services. The library signs for the access token; `outgoing` does all the talking."""

import time
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import requests
from pylti1p3.service_connector import ServiceConnector

from server.integrations import outgoing
from server.integrations.backoff import TryLater
from server.integrations.lms.keys import registration_of
from server.integrations.lms.models import Platform
from server.integrations.lms.people import clean_name
from server.integrations.outgoing import Reply

_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, 502, 503, 504)
_MARGIN = 30.0  # seconds before a token expires, at which it is renewed
_LONGEST_LIFE = 3600.0

_tokens: dict[str, tuple[str, float]] = {}  # with when to renew each; never stored


class Trouble(TryLater):
    """A failed request, in words for a tutor. `refused` means that trying again soon is of no use."""

    def __init__(self, words: str, *, refused: bool = False, retry_after: float = 0.0) -> None:
        super().__init__(words, retry_after)
        self.refused = refused


class OutOfReach(Trouble):
    """A failure of the whole service, so that any other request to it would fail too."""


def ask(platform: Platform, scope: str, url: str, media_type: str, body: str | None = None) -> Reply:
    """A GET or, with a body, a POST. Gives a success, or a refusal of this one request. Raises `Trouble`."""
    if urlsplit(url).scheme not in ("https", urlsplit(platform.token_url).scheme):
        raise Trouble("The LMS gave an address that is not HTTPS. Its admin must correct that.", refused=True)
    connector = _Connector(platform)
    method, header = ("GET", "Accept") if body is None else ("POST", "Content-Type")
    for _attempt in range(2):  # a token may be revoked before its time
        headers = {"Authorization": f"Bearer {connector.get_access_token([scope])}", header: media_type}
        reply = _exchange(method, url, headers=headers, body=body.encode() if body else None)
        if reply.status != HTTPStatus.UNAUTHORIZED:
            break
        connector.forget(scope)
    if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise Trouble(f"The LMS had a fault of its own (error {reply.status}).")
    return reply


def get_access(platform: Platform, scope: str) -> None:
    """For a caller that must know whether a failure came before its own request. Raises `OutOfReach`."""
    _Connector(platform).get_access_token([scope])


def refusal(reply: Reply, causes: dict[int, str]) -> Trouble:
    """`causes` says what a status usually means."""
    cause = causes.get(reply.status, "The LMS refused.")
    if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        cause = "The LMS does not allow it. Check that the activity still exists, and ask its admin what Cinq may do."
    elif reply.status < HTTPStatus.BAD_REQUEST:
        cause = "The LMS has moved. Open the activity there once, so that Cinq learns its address."
    said = f": “{words}”" if (words := _explanation(reply.json())) else ""
    return Trouble(f"{cause} (Error {reply.status}{said})", refused=True)


def _explanation(body: Any) -> str:
    """Canvas says {"errors": {"message": …}}, and Moodle {"reason": …}."""
    if not isinstance(body, dict):
        return ""
    words = body.get("message") or body.get("reason")
    return clean_name(words) if isinstance(words, str) else _explanation(body.get("errors"))


def _exchange(method: str, url: str, **sent: Any) -> Reply:
    try:
        reply = outgoing.request(method, url, **sent)
    except outgoing.Unreachable as error:
        raise OutOfReach(f"The LMS cannot be reached. {error}") from None
    is_rationed = reply.status == HTTPStatus.FORBIDDEN and b"Rate Limit Exceeded" in reply.body  # Canvas's 429
    if reply.status in _BUSY or is_rationed:
        raise OutOfReach(f"The LMS is busy or down (error {reply.status}).", retry_after=reply.retry_after)
    return reply


class _TokenSession(requests.Session):
    """Checks the reply, which the library takes on trust."""

    def post(self, url: Any, data: Any = None, json: Any = None, **_: Any) -> Any:
        reply = _exchange("POST", url, body=data)
        if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise OutOfReach(f"The LMS had a fault of its own (error {reply.status}).")
        token = granted.get("access_token") if isinstance(granted := reply.json(), dict) else None
        if not (reply.ok and isinstance(token, str) and token and token.isascii() and token.isprintable()):
            raise OutOfReach(
                f"The LMS gave Cinq no access (error {reply.status}). An admin must check that this service is on "
                "for Cinq there, that the LMS can fetch Cinq's public key, and the access token address."
            )
        return reply


class _Connector(ServiceConnector):
    def __init__(self, platform: Platform) -> None:
        super().__init__(registration_of(platform), _TokenSession())
        self._platform = platform

    def forget(self, scope: str) -> None:
        _tokens.pop(self._scope_key([scope]), None)

    def _scope_key(self, scopes: Any) -> str:
        """The token cache's key. The library's own has only the issuer, which every hosted Canvas shares."""
        return repr((self._platform.token_url, self._platform.client_id, scopes))

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, renewal = _tokens.get(scope_key, ("", 0.0))
        return token if time.time() < renewal else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: object) -> None:
        life = expires_in if isinstance(expires_in, int | float) and expires_in > 0 else _LONGEST_LIFE
        _tokens[scope_key] = access_token, time.time() + min(life, _LONGEST_LIFE) - _MARGIN
