"""Signing in through the school's OpenID Connect provider.

It starts from a link, since the content security policy lets no form lead to another site. The attempt is kept in a
signed cookie, so that a visitor who has proved nothing stores nothing on the server.
"""

import time
from http import HTTPStatus
from threading import BoundedSemaphore

from django.conf import settings
from django.contrib.auth import authenticate, login, logout
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from mobile_app.screens import words
from mobile_app.screens.words import SWITCHED_OFF
from notions.errors import Refused
from notions.language import N_, _
from server.accounts.known_devices import known_as
from server.accounts.models import User
from server.integrations.oidc import links
from server.integrations.oidc.client import Attempt, Client, Failed
from server.integrations.oidc.models import Provider
from server.web.accounts.forms import RefusableForm, exact, secret
from server.web.shared.language import in_their_language

BY_PROVIDER = "by_provider"  # a key of the session
_UNLINKED = "unlinked"  # another: whom the provider vouched for, until they give their Cinq password
_ATTEMPT, _USED = "provider-attempt", "provider-used"  # cookies
_SECONDS = 600  # for each of the two steps
_FAILED = N_("Signing in with your school account did not work. Try again, or use your Cinq password.")
_calling = BoundedSemaphore(6)  # so that a slow provider leaves threads for syncs


class LinkForm(RefusableForm):
    username = exact(words.USERNAME, autocomplete="username")
    password = secret(words.PASSWORD, "current-password")


def redirect_uri(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("provider_back"))


@require_GET
@never_cache
def begin(request: HttpRequest) -> HttpResponse:
    if not (provider := Provider.objects.first()):
        return redirect("login")
    # At a shared computer the provider may still remember the last person, who signed out of Cinq alone.
    url, attempt = Client(provider).begin(redirect_uri(request), afresh=_USED in request.COOKIES)
    goal = request.GET.get("next", "")
    is_own = goal.startswith("/") and len(goal) < 500 and url_has_allowed_host_and_scheme(goal, None)
    attempt |= {"issuer": provider.issuer, "next": goal if is_own else reverse("overview")}
    response = HttpResponseRedirect(url)
    _set_cookie(response, _ATTEMPT, signing.dumps(attempt, salt=_ATTEMPT), _SECONDS)
    return response


@require_GET
@never_cache
@in_their_language
def back(request: HttpRequest) -> HttpResponse:
    provider, attempt = Provider.objects.first(), _attempt(request)
    if not (provider and attempt and attempt["issuer"] == provider.issuer == request.GET.get("iss", provider.issuer)):
        if request.user.is_authenticated:  # Back, or Reload
            return redirect("overview")
        return _stopped(request, _FAILED, HTTPStatus.BAD_REQUEST)
    if not _calling.acquire(blocking=False):
        response = _stopped(request, N_("Many people are signing in. Wait a moment."), HTTPStatus.TOO_MANY_REQUESTS)
        response["Refresh"] = response["Retry-After"] = 2
        return response
    try:
        response = _arrive(request, provider, attempt)
    except Failed as error:
        response = _stopped(request, _FAILED, HTTPStatus.BAD_REQUEST, error.code)
    finally:
        _calling.release()
    response.delete_cookie(_ATTEMPT, reverse("provider"))
    _set_cookie(response, _USED, "1", None)
    return response


@never_cache
@in_their_language
def link(request: HttpRequest) -> HttpResponse:
    unlinked = request.session.get(_UNLINKED)
    if not (unlinked and time.time() < unlinked["until"] and Provider.objects.filter(issuer=unlinked["issuer"])):
        return redirect("login")
    form = LinkForm.of(request)
    if form.is_valid():
        with form.refusing():
            if not (user := authenticate(request, **form.cleaned_data)):
                raise Refused(_(words.NO_MATCH))
            if not links.link_by_password(user, unlinked["issuer"], unlinked["subject"]):
                raise Refused(_(_FAILED))
            return _let_in(request, user, unlinked["next"])
    return form.page(request, "accounts/link.html", who=unlinked["who"])


def _attempt(request: HttpRequest) -> Attempt | None:
    """The one that this browser began, if the provider is answering that one."""
    try:
        attempt: Attempt = signing.loads(request.COOKIES.get(_ATTEMPT, ""), salt=_ATTEMPT, max_age=_SECONDS)
    except signing.BadSignature:
        return None
    return attempt if constant_time_compare(attempt["state"], request.GET.get("state", "")) else None


def _arrive(request: HttpRequest, provider: Provider, attempt: Attempt) -> HttpResponse:
    if not (code := request.GET.get("code")):
        raise Failed(request.GET.get("error", "no_code")[:60])
    tokens = (client := Client(provider)).redeem(attempt, code)
    logout(request)  # whoever was here before has left
    claims = tokens["userinfo"]
    if not (user := links.linked_user(provider.issuer, claims["sub"])):
        more = client.more_claims(tokens)
        if not (user := links.link_by_claims(provider, claims["sub"], [claims, more])):
            names = (said.get(name) for name in ("email", "preferred_username", "name") for said in (claims, more))
            request.session[_UNLINKED] = {
                "issuer": provider.issuer,
                "subject": claims["sub"],
                "who": next((each[:200] for each in names if isinstance(each, str) and each.isprintable()), ""),
                "next": attempt["next"],
                "until": time.time() + _SECONDS,
            }
            return redirect("provider_link")
    if not user.is_active:
        return _stopped(request, SWITCHED_OFF, HTTPStatus.FORBIDDEN)
    return _let_in(request, user, attempt["next"])


def _let_in(request: HttpRequest, user: User, goal: str) -> HttpResponse:
    login(request, user)
    request.session.pop(_UNLINKED, None)
    request.session[BY_PROVIDER] = True
    return known_as(user, request, HttpResponseRedirect(goal))


def _stopped(request: HttpRequest, message: str, status: HTTPStatus, code: str = "") -> HttpResponse:
    return render(request, "accounts/provider.html", {"words": _(message), "code": code}, status=status)


def _set_cookie(response: HttpResponse, name: str, value: str, seconds: int | None) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, seconds, path=reverse("provider"), secure=secure, httponly=True, samesite="Lax")
