"""What a person sees in place of the framework's own error pages."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse

from notions.language import N_, _, speaking
from server.web.shared.language import language_asked, language_of
from server.web.shared.replies import fields_of

_WORDS = {
    HTTPStatus.BAD_REQUEST: N_("That could not be read, so nothing was changed. Go back, and try again."),
    HTTPStatus.METHOD_NOT_ALLOWED: N_("That step is over, and there is nothing to show here."),
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: N_("That is too much to send at once. Go back, and send less."),
    HTTPStatus.INTERNAL_SERVER_ERROR: N_("Something went wrong on the server. Try again in a moment."),
}


def error_page(request: HttpRequest, status: HTTPStatus) -> HttpResponse:
    """It reads neither the session nor the database, which may be what failed."""
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": _WORDS[status]}, status=status)
    with speaking(language_asked(request)):
        return HttpResponse(render_to_string("pages/error.html", {"words": _(_WORDS[status])}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, HTTPStatus.BAD_REQUEST)


def server_error(request: HttpRequest) -> HttpResponse:
    return error_page(request, HTTPStatus.INTERNAL_SERVER_ERROR)


def wrong_methods(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Back and bookmarks ask for addresses that only take a form."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (response := view(request)).status_code == HTTPStatus.METHOD_NOT_ALLOWED:
            page = error_page(request, HTTPStatus.METHOD_NOT_ALLOWED)
            response.content, response["Content-Type"] = page.content, page["Content-Type"]
        return response

    return middleware


def old_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """For a form whose CSRF token is out of date. One from this very site may be sent again, as whoever is here now."""
    is_own = request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
    if is_own and request.path == reverse("login") and request.user.is_authenticated:
        return redirect("overview")
    fields = fields_of(request)
    can_resend = (
        is_own and not request.FILES and not any("password" in name or name == "again" for name, _value in fields)
    )
    with speaking(language_of(request)):
        shown = {"fields": fields, "can_resend": can_resend}
        return render(request, "pages/old_form.html", shown, status=HTTPStatus.FORBIDDEN)
