"""Speaks to an OpenAI-compatible endpoint. What it says of an error is never repeated, as that may hold the key."""

from http import HTTPStatus
from typing import Any

from pydantic_core import to_json

from notions.errors import Refused
from server.integrations import outgoing
from server.integrations.addresses import base_address, is_on_a_private_network, is_readable_on_the_way
from server.integrations.backoff import TryLater
from server.integrations.drafting.models import LanguageModel

LARGEST_REPLY = 200_000  # bytes
_MOST_TOKENS = 2500  # with room for a model that reasons first
_RESOURCE = "chat/completions"
_TEST_SECONDS = 30
# How servers refuse a schema or a limit on tokens. Older llama.cpp servers answer 500.
_ABOUT_THE_OPTIONS = (400, 422, 500, 501)


class Unusable(Refused):
    """This one reply gives no draft. The message is Cinq's own, and repeats none of the reply."""


class Unavailable(TryLater):
    """No reply came, but one may come later."""


def endpoint(typed: str, *, has_key: bool) -> str:
    address = base_address(typed, "http://127.0.0.1:8080/v1/", _RESOURCE)
    if is_readable_on_the_way(address) and (has_key or not is_on_a_private_network(address)):
        raise Refused(
            "Use https://, as others could read plain http://. That is only for a model on this server, "
            "or for one that needs no key, at a private IP address."
        )
    return address


def complete(model: LanguageModel, instructions: str, material: str, schema: dict[str, Any]) -> str:
    """The model's text. Raises `Unusable`, `Unavailable`, or `Refused` if the setting is at fault."""
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
    shape = {"type": "json_schema", "json_schema": {"name": "draft", "schema": schema}}
    return _text(model, messages, {"response_format": shape, "max_tokens": _MOST_TOKENS}, model.seconds)


def check(model: LanguageModel) -> None:
    """Sends no course text. Raises `Refused`."""
    _text(model, [{"role": "user", "content": "Say OK."}], {"max_tokens": 5}, min(model.seconds, _TEST_SECONDS))


def _text(model: LanguageModel, messages: list[dict[str, str]], options: dict[str, Any], seconds: float) -> str:
    plain = {"model": model.name, "messages": messages}
    reply = _post(model, plain | options, seconds)
    if reply.status in _ABOUT_THE_OPTIONS and not reply.retry_after:
        reply = _post(model, plain, seconds)
    if not reply.ok:
        raise _failure(reply)
    match reply.json():
        case {"choices": [{"message": dict(message)}, *_]}:
            return text if isinstance(text := message.get("content"), str) else ""
    raise Unusable("The reply was not that of an OpenAI-compatible server.")


def _post(model: LanguageModel, body: dict[str, Any], seconds: float) -> outgoing.Reply:
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {model.key}"} if model.key else {})
    try:
        return outgoing.request(
            "POST",
            model.address + _RESOURCE,
            headers=headers,
            body=to_json(body),
            seconds=seconds,
            largest=LARGEST_REPLY,
        )
    except outgoing.Unreachable as error:
        raise Unavailable(str(error)) from None


def _failure(reply: outgoing.Reply) -> Refused:
    status = reply.status
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.REQUEST_TIMEOUT) or status >= 500:
        return Unavailable(f"It is busy, over its limit or out of order (HTTP {status}).", reply.retry_after)
    if status in (400, 413, 422):
        return Unusable(f"It refused the request (HTTP {status}). The model may be unknown, or the text too long.")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return Refused(f"It does not accept the key (HTTP {status}).")
    if status < HTTPStatus.BAD_REQUEST:
        return Refused(f"It points to another address, which Cinq does not follow (HTTP {status}).")
    return Refused(f"It has no such model, or the address is wrong (HTTP {status}). Most addresses end in /v1/.")
