"""The addresses that a platform sends a browser to."""

import secrets
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from notions.errors import Refused
from notions.language import LANGUAGES, _
from server.accounts.models import Origin, Role, User
from server.accounts.reset_codes import use_code
from server.accounts.throttling import address_of
from server.infra.guards import View
from server.infra.guards.framing import FRAMED_BY, allow_framing, set_partitioned
from server.integrations.lms import contexts, logins
from server.integrations.lms.claims import Claims
from server.integrations.lms.logins import Login
from server.integrations.lms.models import Platform
from server.integrations.lms.people import account_for, adopt, is_test_user, may_have_an_account, role_of, seat
from server.integrations.lms.tokens import verified_claims
from server.web.accounts.forms import words_for
from server.web.lms import teachers
from server.web.lms.configuration import launch_url
from server.web.shared.language import CHOSEN, in_their_language
from server.web.shared.roles import Page

_ASKING, _TIME_TO_ASK = "__Host-same-person", 1800  # a cookie, and its seconds
_HINTS = ("iss", "client_id", "lti_deployment_id", "login_hint", "lti_message_hint")


def _from_a_platform(view: View) -> Page:
    """These take no CSRF token: the state, its cookie and the platform's signature stand in for one."""

    @wraps(view)
    def framed(request: HttpRequest) -> HttpResponse:
        try:
            response = view(request)
        except Refused as error:
            if request.session.get(FRAMED_BY):  # or the newcomer would be one click from the last person's work
                auth.logout(request)
            response = _page(request, "refused", HTTPStatus.UNAUTHORIZED, fault=error)
        allow_framing(response, (each.origin for each in Platform.objects.only("site")))
        return response

    return csrf_exempt(never_cache(in_their_language(framed)))


@_from_a_platform
def login(request: HttpRequest) -> HttpResponse:
    """Tries the cookie before it goes on, because Moodle answers a login only once: a new tab must get that once."""
    sent = request.POST if request.method == "POST" else request.GET
    hints = {name: sent.get(name, "") for name in _HINTS if name in sent}
    if "trying" not in sent:
        begun, secret = Login.begin(logins.platform_asking(hints))
        response = HttpResponseRedirect(reverse("lms:login", query=hints | {"trying": begun.state}))
        set_partitioned(response, begun.cookie, secret, logins.SECONDS)
        return response
    begun = Login.from_state(sent.get("trying", ""))
    if not begun.began_in(request.COOKIES):
        return _page(request, "new_tab", again=reverse("lms:login", query=hints))
    return HttpResponseRedirect(begun.authentication_request(hints, launch_url(request)))


@_from_a_platform
def launch(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request, "closed")
    begun = Login.from_state(request.POST.get("state", ""))
    if not begun.began_in(request.COOKIES):
        raise Refused("This launch began in another browser, or has been used already.")
    try:
        claims = _claims_in(request, begun)
    except Refused as fault:
        return _turned_away(request, HTTPStatus.UNAUTHORIZED, fault=fault)
    Platform.objects.filter(pk=begun.platform.pk).update(launched=timezone.now(), refusal="")
    try:
        response: HttpResponse = HttpResponseRedirect(_enter(request, begun.platform, claims))
    except _MayBeKnown:
        response = _ask_who(request, begun.platform, claims)
    except Refused as reason:
        response = _turned_away(request, HTTPStatus.FORBIDDEN, reason=reason)
    set_partitioned(response, begun.cookie, "", 0)
    return response


@_from_a_platform
def closed(request: HttpRequest) -> HttpResponse:
    return _page(request, "closed")


def _claims_in(request: HttpRequest, begun: Login) -> Claims:
    if error := request.POST.get("error"):
        raise Refused(f"The platform refused the login: {error:.100} {request.POST.get('error_description', ''):.300}")
    return verified_claims(begun, request.POST.get("id_token", ""))


def _turned_away(request: HttpRequest, status: int, **shown: Refused) -> HttpResponse:
    """Someone new is at this browser, so whoever was signed in no longer is."""
    auth.logout(request)
    response = _page(request, "refused", status, **shown)
    response.delete_cookie(settings.SESSION_COOKIE_NAME)  # a post from another site comes without it
    return response


@csrf_exempt  # the signed launch in the form stands in for a token, and this browser has no session yet
@never_cache
@in_their_language
def same_person(request: HttpRequest) -> HttpResponse:
    """A student who may already have an account proves it with a reset code, or goes on with a new one."""
    try:
        secret, pk, sent = signing.loads(request.POST.get("launch", ""), salt=_ASKING, max_age=_TIME_TO_ASK)
        platform, claims = Platform.objects.get(pk=pk, enabled=True), Claims.model_validate(sent)
    except (signing.BadSignature, Platform.DoesNotExist):
        return HttpResponseRedirect(reverse("lms:closed"))
    if not constant_time_compare(secret, request.COOKIES.get(_ASKING, "")):
        return HttpResponseRedirect(reverse("lms:closed"))
    try:
        if "new" not in request.POST:
            typed = (request.POST.get(name, "").replace("\0", "")[:254] for name in ("username", "code"))
            adopt(platform, claims.sub, use_code(next(typed), next(typed), None, address_of(request)))
        response: HttpResponse = HttpResponseRedirect(_enter(request, platform, claims, has_asked=True))
        set_partitioned(response, _ASKING, "", 0)
    except Refused as reason:
        response = _page(
            request, "same_person", HTTPStatus.BAD_REQUEST, launch=request.POST["launch"], error=words_for(reason)
        )
    allow_framing(response, [platform.origin])
    return response


class _MayBeKnown(Exception):
    pass


def _ask_who(request: HttpRequest, platform: Platform, claims: Claims) -> HttpResponse:
    auth.logout(request)
    launch = signing.dumps([secret := secrets.token_hex(), platform.pk, claims.model_dump(by_alias=True)], salt=_ASKING)
    set_partitioned(response := _page(request, "same_person", launch=launch), _ASKING, secret, _TIME_TO_ASK)
    return response


def _enter(request: HttpRequest, platform: Platform, claims: Claims, *, has_asked: bool = False) -> str:
    """Signs the person in, and gives the address of their first page."""
    role = role_of(claims.roles)
    if not (role and claims.context) or (claims.is_deep_linking and role != Role.TUTOR):
        raise Refused(_("Open Cinq from a course in which you are a student or a teacher. Only teachers add content."))
    context = contexts.note_context(platform, claims, claims.context)
    if not (school_class := context.current_class) and role == Role.STUDENT:
        raise Refused(_("This class is not ready yet. Your teacher needs to open Cinq here first."))
    if role == Role.STUDENT and not has_asked and may_have_an_account(platform, claims.sub, claims.full_name):
        raise _MayBeKnown
    user = account_for(platform, claims.sub, role, claims.full_name)
    if is_test_user(claims.roles):
        User.objects.filter(pk=user.pk, role=Role.STUDENT).update(origin=Origin.TRIAL)
    _sign_in(request, user, platform)
    if (language := claims.presentation.locale[:2]) in LANGUAGES and CHOSEN not in request.COOKIES:
        request.session[CHOSEN] = language
    if school_class:
        seat(school_class, user)
    if school_class and not claims.is_deep_linking:
        return contexts.follow(context, school_class, user, claims)
    return teachers.begin(request, context, claims)


def _sign_in(request: HttpRequest, user: User, platform: Platform) -> None:
    """The same person keeps their session, so that a quiz in another frame goes on."""
    origin = None if request.headers.get("Sec-Fetch-Dest") == "document" else platform.origin
    if request.user != user or request.session.get(FRAMED_BY) != origin:
        auth.logout(request)
        auth.login(request, user)
    request.session[FRAMED_BY] = origin


def _page(request: HttpRequest, name: str, status: int = HTTPStatus.OK, **shown: Any) -> HttpResponse:
    """It shows nothing of whoever was signed in before."""
    return render(request, f"lms/{name}.html", {"user": None, "messages": ()} | shown, status=status)
