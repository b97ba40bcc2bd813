"""Refuses a body from its headers alone, before any of it is read."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

_LARGEST_BODY = 100_000  # bytes; Django's own limit leaves out uploaded files, and is as large as a sync needs

View = Callable[[HttpRequest], HttpResponse]


def limit_bodies(view: View) -> View:
    return lambda request: _refusal(request) or view(request)


def _refusal(request: HttpRequest) -> HttpResponse | None:
    largest = settings.DATA_UPLOAD_MAX_MEMORY_SIZE if request.path_info == "/api/sync" else _LARGEST_BODY
    length = request.headers.get("Content-Length") or "0"
    if "Transfer-Encoding" in request.headers or not length.isdecimal():
        return _reply(request, HTTPStatus.LENGTH_REQUIRED, "Send the body whole, with a Content-Length.")
    if int(length) > largest:
        detail = f"This request may hold at most {largest:,} bytes. Send less at a time."
        return _reply(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
    return None


def _reply(request: HttpRequest, status: HTTPStatus, detail: str) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    return HttpResponse(detail, content_type="text/plain", status=status)
