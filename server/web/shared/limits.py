"""Refuses a body from its headers alone, before any of it is read."""

from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from server.accounts.models import Role
from server.web.shared.errors import error_page

_LARGEST_BODY = 100_000  # bytes; Django's own limit leaves out uploaded files, and is as large as a sync needs

V = TypeVar("V", bound=Callable[..., object])


def takes_up_to(size: int) -> Callable[[V], V]:
    """Lets staff send this view a body of `size` bytes. Put it outermost."""

    def mark(view: V) -> V:
        vars(view)["largest_body"] = size
        return view

    return mark


class LimitBodies(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        return _refusal(request, _largest(request, view))


def _largest(request: HttpRequest, view: object) -> int:
    if request.path_info == "/api/sync":
        return settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    size = getattr(view, "largest_body", None)
    return size if size and getattr(request.user, "role", Role.STUDENT) != Role.STUDENT else _LARGEST_BODY


def _refusal(request: HttpRequest, largest: int) -> HttpResponse | None:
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
    page = error_page(request, status if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE else HTTPStatus.BAD_REQUEST)
    page.status_code = status
    return page
