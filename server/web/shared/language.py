"""The language of a page: the one that its reader chose, or else their browser's."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.http import require_POST

from notions.language import LANGUAGES, speaking
from server.web.shared.roles import Page

CHOSEN = "language"  # the name of a cookie, and a key of the session
_KEPT_FOR = 365 * 86_400  # seconds


def language_of(request: HttpRequest) -> str:
    return language_asked(request, request.session.get(CHOSEN))


def language_asked(request: HttpRequest, chosen: str | None = None) -> str:
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    wished = [chosen, request.COOKIES.get(CHOSEN)]
    wished += [tag.partition("-")[0] for tag, weight in accepted if weight]
    return next((code for code in wished if code in LANGUAGES), "en")


def in_their_language(view: Page) -> Page:
    @wraps(view)
    def translated(request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponseBase:
        with speaking(language_of(request)):
            response = view(request, *arguments, **named)
            if isinstance(response, SimpleTemplateResponse):
                response.render()
        patch_vary_headers(response, ["Accept-Language", "Cookie"])
        return response

    return translated


def in_staffs_language(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Staff's words are in Django's catalogues, which no device has to carry."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith(("/api/", "/play/", "/app/")):
            return view(request)
        with speaking(code := language_of(request)), translation.override(code):
            return view(request)

    return middleware


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    """Stores the language in a cookie and in the session, since a page in a frame may be refused the cookie."""
    goal, code = request.POST.get("next", ""), request.POST.get(CHOSEN, "")
    response = HttpResponseRedirect(goal if url_has_allowed_host_and_scheme(goal, None) and goal[0] == "/" else "/")
    if code in LANGUAGES:
        response.set_cookie(CHOSEN, code, _KEPT_FOR, secure=settings.SESSION_COOKIE_SECURE, httponly=True)
        if request.user.is_authenticated:
            request.session[CHOSEN] = code
    return response
