"""Passes that show that someone has signed in on a device before: OWASP's device cookies.

A pass opens nothing. It only gives its holder a count of wrong tries that nobody else can use up. A browser keeps its
passes in a cookie, and the app sends them as `known`: one string, with a pass for each person who shares the device.
"""

import secrets
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from server.accounts.models import User
from server.accounts.throttling import Allowance

_COOKIE = "known"
_KEPT_FOR = timedelta(days=400)  # the longest that browsers allow
_MOST_PEOPLE = 60  # on one device; the cookie stays under 2 kB
_TOGETHER = 3  # times one lane's tries, and as much more often


def in_browser(request: HttpRequest) -> str:
    return request.COOKIES.get(_COOKIE, "")


def known_as(user: User, request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """The response, with a pass for this browser."""
    known = with_pass(in_browser(request), user)
    response.set_cookie(_COOKIE, known, _KEPT_FOR, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax")
    return response


def with_pass(known: str, user: User) -> str:
    """The device's passes, with a new one for this person."""
    others = [each for each in _passes(known) if not _is_of(user, each)]
    return ".".join([_signed(user, _era(user) + secrets.token_hex(4)), *others][:_MOST_PEOPLE])


def lanes_of_device(own: Allowance, user: User | None, known: str) -> list[Allowance]:
    """What a try counts against on a device that the user has signed in on. Empty on any other."""
    if not user or not (held := next((each for each in _passes(known) if _is_of(user, each)), "")):
        return []
    # Whoever knew an earlier password could have gathered any number of passes.
    return lanes(own, held, among="known" if held.startswith(_era(user)) else "known earlier")


def lanes(own: Allowance, lane: str, among: str) -> list[Allowance]:
    """One lane, and a ceiling for all of its sort, which is too high for one lane to reach."""
    together = replace(own, lane=among, most=own.most * _TOGETHER, pause=own.pause / _TOGETHER)
    return [replace(own, lane=f"{among} {lane}"), together]


def _passes(known: str) -> list[str]:
    return [each for each in known.split(".")[:_MOST_PEOPLE] if len(each) == 30 and each.isascii() and each.isalnum()]


def _era(user: User) -> str:
    """Changes with the password."""
    return salted_hmac("known era", user.password, algorithm="sha256").hexdigest()[:6]


def _signed(user: User, name: str) -> str:
    return name + salted_hmac("known device", f"{user.public_id.hex} {name}", algorithm="sha256").hexdigest()[:16]


def _is_of(user: User, held: str) -> bool:
    return constant_time_compare(held, _signed(user, held[:14]))
