"""Checking a password, for the app and the browser alike.

A guesser may share the owner's address, so a try counts in the first of these lanes that is open to it: a password
that Cinq made, a session, a device that the owner has used, and last the lane of strangers at that address.
"""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.management import call_command
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from notions.plain import folded
from server.accounts import known_devices, throttling
from server.accounts.models import FreshPassword, PairingCode, ResetCode, Role, SentForm, User
from server.accounts.throttling import Allowance, Guess, Throttled, address_of

PAUSE = timedelta(minutes=1)
_MOST_FOR_AN_ACCOUNT = 10
_MOST_FOR_AN_ADDRESS = 200  # in a `MOMENT`
_FLOOD = 100  # wrong passwords in a `MOMENT`, from all strangers together
_MOST_RIGHT, _PAUSE_WHEN_RIGHT = 100, timedelta(seconds=5)  # each costs a hash too, and leaves a session or a token
_FRESH_FOR = timedelta(days=14)


class ThrottledBackend(ModelBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **others: Any
    ) -> User | None:
        """Raises `Throttled`, for an unknown name as for any other.

        `known` is a device's passes, by default the browser's. `signed_in` says that the caller is that user already.
        """
        request, name = request or HttpRequest(), folded(username or "")
        right = Allowance("right password", name, _MOST_RIGHT, pause=_PAUSE_WHEN_RIGHT)
        if seconds := right.wait():
            raise Throttled(seconds)
        owner = User.objects.filter(username=name).first()
        known = others.get("known") or known_devices.in_browser(request)
        guess = _owners_guess(name, owner, password or "", known, signed_in=others.get("signed_in", False))
        in_flood = not guess and replace(throttling.of_school("sign-in"), most=_FLOOD).wait() > 0
        guess = guess or _strangers_guess(request, name, owner, in_flood=in_flood)
        if user := super().authenticate(request, username, password):
            guess.was_right()
            throttling.count(right)
        elif in_flood:
            raise Throttled(PAUSE.seconds)
        return user


def allowance_of(username: str) -> Allowance:
    return Allowance("sign-in account", folded(username), _MOST_FOR_AN_ACCOUNT, pause=PAUSE)


def expect(username: str, password: str) -> None:
    """Lets a password that Cinq has just made past every wait. It must be too random to guess at any speed."""
    kept = {"expires": timezone.now() + _FRESH_FOR}
    FreshPassword.objects.update_or_create(kept, mark=_mark(folded(username), password))


def _owners_guess(name: str, owner: User | None, password: str, known: str, *, signed_in: bool) -> Guess | None:
    own, mark = allowance_of(name), _mark(name, password)
    if FreshPassword.objects.filter(mark=mark, expires__gt=timezone.now()).exists():
        with suppress(Throttled):
            return Guess(replace(own, lane=mark))
    if signed_in:
        return Guess(replace(own, lane="signed in"))
    if lanes := known_devices.lanes_of_device(own, owner, known):
        with suppress(Throttled):  # a classmate may have guessed at this very computer
            return Guess(*lanes)
    return None


def _strangers_guess(request: HttpRequest, name: str, owner: User | None, *, in_flood: bool) -> Guess:
    """In a flood, a made-up name gets no hash and no row, and every refusal is the same, so that it does not show."""
    address, door = address_of(request), "app" if request.path_info.startswith("/api/") else "browser"
    if in_flood and not owner:
        raise Throttled(PAUSE.seconds)
    lanes = known_devices.lanes(allowance_of(name), address, among=door)
    try:
        return Guess(*lanes, *throttling.at_address("sign-in", address, _MOST_FOR_AN_ADDRESS))
    except Throttled as error:
        raise Throttled(PAUSE.seconds if in_flood else error.seconds) from None


def _mark(name: str, password: str) -> str:
    return salted_hmac("fresh password", ascii([name, password]), algorithm="sha256").hexdigest()


def lacks_admin() -> bool:
    return not User.objects.filter(role=Role.ADMIN, is_active=True).exists()


def prune() -> None:
    """Deletes the failures, short codes and browser sessions that have expired."""
    for kind in ResetCode, PairingCode, FreshPassword, SentForm:
        kind.objects.filter(expires__lt=timezone.now()).delete()
    throttling.prune()
    call_command("clearsessions")
