"""Cinq inside an LMS's frame. Such a session has cookies of its own, so that an ordinary one gives up nothing."""

from collections.abc import Container, Iterable, Mapping
from http.cookies import Morsel
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from server.infra.guards import View

FRAMED_BY = "framed_by"  # a key of the session: the origin that launched it
_PREFIX = "__Host-framed-"


class _Partitioned(Morsel[str]):
    """Python knows this attribute only from 3.14."""

    def OutputString(self, attrs: Container[str] | None = None) -> str:
        return f"{super().OutputString(attrs)}; Partitioned"


def set_partitioned(response: HttpResponse, name: str, value: str, seconds: int | None) -> None:
    """A browser that blocks third-party cookies still keeps this one, for use under the same outer site alone."""
    response.set_cookie(name, value, seconds, secure=True, httponly=True, samesite="None")
    plain, cookie = response.cookies[name], _Partitioned()
    cookie.set(name, plain.value, plain.coded_value)
    cookie.update(plain)
    response.cookies[name] = cookie


def allow(response: HttpResponse, directive: str, origins: Iterable[str]) -> None:
    """In place of what the content security policy says, for this one response."""
    replaced: dict[str, Any] = vars(response).setdefault("_csp_replace", {})
    replaced[directive] = sorted(set(origins)) or ["'none'"]


def allow_framing(response: HttpResponse, origins: Iterable[str]) -> None:
    allow(response, "frame-ancestors", origins)
    vars(response)["xframe_options_exempt"] = True
    del response["X-Frame-Options"]


def session_in(cookies: Mapping[str, str]) -> str:
    return cookies.get(_PREFIX + settings.SESSION_COOKIE_NAME, cookies.get(settings.SESSION_COOKIE_NAME, ""))


def framed_sessions(view: View) -> View:
    """Goes outside the session and CSRF middleware, which see only the usual cookie names."""

    def middleware(request: HttpRequest) -> HttpResponse:
        session = settings.SESSION_COOKIE_NAME
        if came_framed := _PREFIX + session in request.COOKIES:
            own = {name: value for name, value in request.COOKIES.items() if name.startswith(_PREFIX)}
            request.COOKIES |= {name.removeprefix(_PREFIX): value for name, value in own.items()}
        response = view(request)
        if (came_framed or session in response.cookies) and (origin := request.session.get(FRAMED_BY)):
            _keep_in_frame(response, origin)
            return response
        if request.headers.get("Sec-Fetch-Dest") == "iframe" and request.path == reverse("login"):
            response = HttpResponseRedirect(reverse("lms:closed"))  # no password is ever typed inside a frame
        if came_framed:
            set_partitioned(response, _PREFIX + session, "", 0)
        return response

    return middleware


def _keep_in_frame(response: HttpResponse, origin: str) -> None:
    for name in [name for name in response.cookies if not name.startswith("__Host-")]:
        cookie = response.cookies.pop(name)
        set_partitioned(response, _PREFIX + name, cookie.value, None if cookie["max-age"] == "" else cookie["max-age"])
    if "X-Frame-Options" in response:  # or else the view has said who may frame it
        allow_framing(response, [origin])
