"""The two xAPI 1.0.3 resources that a tool needs to send statements. Nothing can be read back."""

import time
from http import HTTPStatus
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from notions.errors import Refused
from server.integrations.incoming import receiving, sources, statements
from server.integrations.incoming.models import Source
from server.integrations.xapi.client import VERSION

LARGEST_BODY = 2_000_000  # bytes
MOST_STATEMENTS = 1000  # in one request
_VERSION_HEADER = "X-Experience-API-Version"


def source_of(request: HttpRequest) -> Source | None:
    return sources.authenticated(request.headers.get("Authorization", ""))


def refusal(request: HttpRequest, status: HTTPStatus, detail: str) -> HttpResponse:
    return _with_headers(request, JsonResponse({"detail": detail}, status=status))


@csrf_exempt
def about(request: HttpRequest) -> HttpResponse:
    return _with_headers(request, JsonResponse({"version": [VERSION]}))


@csrf_exempt
def statements_resource(request: HttpRequest) -> HttpResponse:
    if request.method == "OPTIONS":
        return _with_headers(request, HttpResponse(status=HTTPStatus.NO_CONTENT))
    if not (source := source_of(request)):
        return _unknown(request)
    if request.method not in ("POST", "PUT"):
        return refusal(request, HTTPStatus.FORBIDDEN, "These credentials can only send statements, by POST or PUT.")
    if request.headers.get("Origin") not in (None, source.origin):
        return refusal(request, HTTPStatus.FORBIDDEN, "These credentials may not be used by that site's pages.")
    try:
        return _take(request, source)
    except Source.DoesNotExist:  # it has just been removed
        return _unknown(request)
    except receiving.DayIsFull as error:
        response = refusal(request, HTTPStatus.TOO_MANY_REQUESTS, str(error))
        response["Retry-After"] = error.seconds
        return response
    except Refused as error:
        status = HTTPStatus.CONFLICT if isinstance(error, receiving.Conflict) else HTTPStatus.BAD_REQUEST
        return refusal(request, status, str(error))


def _take(request: HttpRequest, source: Source) -> HttpResponse:
    if not f"{request.headers.get(_VERSION_HEADER)}.".startswith("1.0."):
        raise Refused(f"Send the header {_VERSION_HEADER}: {VERSION}.")
    if request.content_type != "application/json":
        raise Refused("Send application/json. Cinq takes neither attachments nor the alternate request syntax.")
    if list(request.GET) != ["statementId"] * (is_put := request.method == "PUT"):
        raise Refused("PUT takes the parameter statementId, and POST takes none.")
    sent = statements.parsed(request.body)
    listed = [_with_id(sent, request.GET["statementId"])] if is_put else sent if isinstance(sent, list) else [sent]
    if len(listed) > MOST_STATEMENTS:
        detail = f"A request may hold at most {MOST_STATEMENTS:,} statements."
        return refusal(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
    batch = [_read(number, plain) for number, plain in enumerate(listed, 1)]
    if len(ids := [each.id for each in batch if each.has_own_id]) != len(set(ids)):
        raise Refused("Two statements of the batch have the same id.")
    receiving.receive(source, batch, time.time())
    stored = JsonResponse([each.id for each in batch], safe=False)
    return _with_headers(request, HttpResponse(status=HTTPStatus.NO_CONTENT) if is_put else stored)


def _with_id(sent: object, id: str) -> object:
    try:
        if isinstance(sent, dict) and UUID(str(sent.get("id", id))) == UUID(id):
            return sent | {"id": id}
    except ValueError:
        pass
    raise Refused("PUT takes one statement. statementId must be a UUID, and the same as the statement's id.")


def _read(number: int, plain: object) -> statements.Said:
    try:
        return statements.read(plain)
    except Refused as error:
        raise Refused(f"Statement {number}, {error}") from None


def _unknown(request: HttpRequest) -> HttpResponse:
    response = refusal(request, HTTPStatus.UNAUTHORIZED, "The key and secret are wrong, or have been revoked.")
    response["WWW-Authenticate"] = 'Basic realm="xAPI"'
    return response


def _with_headers(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """A browser's first question carries no credentials, so any source's site may ask."""
    response[_VERSION_HEADER], response["Vary"] = VERSION, "Origin"
    origin = request.headers.get("Origin", "")
    if origin and origin.isprintable() and Source.objects.filter(origin=origin).exists():
        response["Access-Control-Allow-Origin"] = origin
        response["Access-Control-Allow-Methods"] = "GET, POST, PUT"
        response["Access-Control-Allow-Headers"] = f"Authorization, Content-Type, {_VERSION_HEADER}"
        response["Access-Control-Expose-Headers"] = f"Retry-After, {_VERSION_HEADER}"
    return response


urlpatterns = [path("about", about, name="xapi_about"), path("statements", statements_resource, name="xapi_statements")]
