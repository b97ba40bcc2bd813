"""Refuses a body from its headers alone, before any of it is read."""

from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from server.accounts.models import Device, Role, User
from server.api.accounts import DeviceAuth
from server.infra.front import ASKING, SMALL_BODY
from server.infra.shares import STUDENT
from server.web import xapi_endpoint
from server.web.shared.errors import error_page

V = TypeVar("V", bound=Callable[..., object])


def takes_up_to(size: int) -> Callable[[V], V]:
    """Lets staff send this view a body of `size` bytes. Put it outermost."""

    def mark(view: V) -> V:
        vars(view)["largest_body"] = size
        return view

    return mark


class LimitBodies(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        if refusal := _refusal(request, _largest(request, view)):
            return refusal
        if ASKING in request.META and request.path_info == "/api/sync":
            if not (device := DeviceAuth()(request)):
                return None  # the API says why
            vars(request)["auth"] = device
        if (
            ASKING in request.META
            and view is xapi_endpoint.statements_resource
            and not xapi_endpoint.source_of(request)
        ):
            return None  # as does the endpoint
        return HttpResponse(status=HTTPStatus.CONTINUE) if ASKING in request.META else None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """Tells the front whose share the request comes from, if that was looked up."""
        if isinstance(device := getattr(request, "auth", None), Device):
            request.META[STUDENT] = device.user_id
        elif isinstance(user := getattr(request, "_cached_user", None), User):
            request.META[STUDENT] = user.pk if user.role == Role.STUDENT else None
        return response


def _largest(request: HttpRequest, view: object) -> int:
    if request.path_info == "/api/sync":
        return settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if view is xapi_endpoint.statements_resource:
        return xapi_endpoint.LARGEST_BODY
    size = getattr(view, "largest_body", None)
    return size if size and getattr(request.user, "role", Role.STUDENT) != Role.STUDENT else SMALL_BODY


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
    if request.path_info.startswith("/xapi/"):
        return xapi_endpoint.refusal(request, status, detail)
    page = error_page(request, status if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE else HTTPStatus.BAD_REQUEST)
    page.status_code = status
    return page
