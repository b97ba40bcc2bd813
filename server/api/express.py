"""A short cut for the one request that phones send all day.

Django's middleware and routing cost more than a sync itself. So a well-formed sync with a good token is answered here,
by the same functions as the API's own route. Anything else, and any failure, goes on to Django unchanged: a sync is
safe to run twice, and errors are worded in one place.
"""

import io
import time
from collections.abc import Iterable
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from pydantic_core import from_json

from server.accounts.tokens import sender_with
from server.api.syncing import sync
from server.releases.held_releases import note_held
from server.traces.protocol import SyncRequest

_HEADERS = [("Content-Type", "application/json"), ("X-Content-Type-Options", "nosniff"), ("Cache-Control", "no-store")]


def with_express_sync(django: WSGIApplication) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/api/sync" and environ["REQUEST_METHOD"] == "POST":
            with suppress(Exception):
                if reply := _answer(environ):
                    start_response("200 OK", [*_HEADERS, ("Content-Length", str(len(reply)))])
                    return [reply]
        return django(environ, start_response)

    return application


def _answer(environ: WSGIEnvironment) -> bytes | None:
    scheme, _, token = environ["HTTP_AUTHORIZATION"].partition(" ")
    length = int(environ["CONTENT_LENGTH"])
    if (
        scheme != "Bearer"
        or not 0 < length <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        or not (sender := sender_with(token))
    ):
        return None
    body = environ["wsgi.input"].read(length)
    environ["wsgi.input"] = io.BytesIO(body)
    (student, device, held), request = sender, SyncRequest.model_validate(from_json(body))
    note_held(device, held, request.releases)
    return sync(student, request, time.time())
