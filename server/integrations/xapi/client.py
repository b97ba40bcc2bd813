"""Speaks to a record store's Statement resource."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from typing import Any

from pydantic_core import to_json

from server.integrations import outgoing
from server.integrations.backoff import TryLater
from server.integrations.xapi.models import RecordStore
from server.integrations.xapi.names import Plain

VERSION = "1.0.3"
_ABOUT_THE_STATEMENTS = (400, 409, 413, 422)  # any other failure is the store's, and passes or is mended
_LONGEST_REASON = 300


class StoreFailed(TryLater):
    pass


def deliver(store: RecordStore, statements: Sequence[Plain]) -> Iterator[list[str]]:
    """Yields verdicts, in order and as they come: empty if the store holds a statement, or else why it does not.

    A store refuses a batch whole, so a refused one is halved until the statements at fault stand alone.
    """
    reply = _request(store, "POST", "statements", to_json(statements))
    if _is_taken(reply):
        yield [""] * len(statements)
    elif reply.status not in _ABOUT_THE_STATEMENTS:
        raise _failure(reply)
    elif half := len(statements) // 2:
        yield from deliver(store, statements[:half])
        yield from deliver(store, statements[half:])
    else:
        yield ["" if reply.status == HTTPStatus.CONFLICT and _holds(store, statements[0]) else _reason(store, reply)]


def _holds(store: RecordStore, statement: Plain) -> bool:
    """A 409 says only that it has this id, as after a restore or a lost reply. What it has under it may differ."""
    reply = _request(store, "GET", f"statements?statementId={statement['id']}")
    held = reply.json() if reply.ok else None
    held = (
        next(iter(held["statements"]), None)
        if isinstance(held, dict) and isinstance(held.get("statements"), list)
        else held
    )
    try:
        return _meaning(held) == _meaning(statement)
    except (LookupError, TypeError, AttributeError):
        return False


def _meaning(statement: Any) -> object:
    """A store may rewrite the rest, such as dates and titles."""
    result = statement.get("result", {})
    return (
        statement["actor"].get("account"),
        statement["verb"]["id"],
        statement["object"]["id"],
        result.get("success"),
        result.get("score"),
    )


def check(store: RecordStore) -> None:
    """Stores nothing. Raises `StoreFailed`."""
    about = _request(store, "GET", "about")
    versions = said.get("version") if about.ok and isinstance(said := about.json(), dict) else None
    if isinstance(versions, list) and not any(str(version).startswith("1.0") for version in versions):
        raise StoreFailed(f"It does not speak xAPI {VERSION}.")
    reply = _request(store, "POST", "statements", b"[]")
    # Some stores check the password and then refuse an empty batch. Ralph does, in JSON, and has no About resource.
    is_a_store = versions or reply.json() is not None
    if not (_is_taken(reply) or (is_a_store and reply.status in _ABOUT_THE_STATEMENTS)):
        raise _failure(reply)


def _is_taken(reply: outgoing.Reply) -> bool:
    """Any web page answers 200. A store's answer is the list of ids."""
    return reply.status == HTTPStatus.NO_CONTENT or (reply.ok and isinstance(reply.json(), list))


def _request(store: RecordStore, method: str, resource: str, body: bytes | None = None) -> outgoing.Reply:
    headers = {
        "Authorization": f"Basic {_credentials(store)}",
        "X-Experience-API-Version": VERSION,
        "Content-Type": "application/json",
    }
    try:
        return outgoing.request(method, store.address + resource, headers=headers, body=body)
    except outgoing.Unreachable as error:
        raise StoreFailed(str(error)) from None


def _credentials(store: RecordStore) -> str:
    return b64encode(f"{store.username}:{store.password}".encode()).decode()


def _failure(reply: outgoing.Reply) -> StoreFailed:
    if reply.status == HTTPStatus.UNAUTHORIZED:
        words = "It does not accept the key and secret"
    elif reply.status == HTTPStatus.FORBIDDEN:
        words = "It does not let this key write statements"
    elif reply.status == HTTPStatus.TOO_MANY_REQUESTS or reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        words = "It is busy or out of order"
    elif HTTPStatus.MULTIPLE_CHOICES <= reply.status < HTTPStatus.BAD_REQUEST:
        words = "It points to another address, which Cinq does not follow. Give the final one"
    else:
        words = "What answers at this address is not a record store"
    return StoreFailed(f"{words} (HTTP {reply.status}).", reply.retry_after)


def _reason(store: RecordStore, reply: outgoing.Reply) -> str:
    """An error page may repeat the request's headers."""
    text = reply.body.decode(errors="replace").replace(_credentials(store), "…").replace(store.password, "…")
    words = " ".join(text[: 4 * _LONGEST_REASON].replace("\0", "").split())
    return f"HTTP {reply.status} {words[:_LONGEST_REASON]}".strip()
