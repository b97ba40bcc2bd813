"""Checking a password, for the app and the browser alike."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.management import call_command
from django.http import HttpRequest
from django.utils import timezone

from notions.plain import folded
from server.accounts import throttling
from server.accounts.models import PairingCode, ResetCode, Role, SentForm, User
from server.accounts.throttling import Allowance, Guess, address_of

_MOST_FOR_AN_ACCOUNT = 10
_MOST_FOR_AN_ADDRESS = 2000  # a whole school is often behind one


class ThrottledBackend(ModelBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **others: Any
    ) -> User | None:
        """Raises `Throttled` before it looks at the account, so an unknown name is treated like any other."""
        guess = Guess(allowance_of(username or ""), allowance_at(address_of(request) if request else ""))
        if user := super().authenticate(request, username, password, **others):
            guess.was_right()
        return user


def allowance_of(username: str) -> Allowance:
    return Allowance("sign-in account", folded(username), _MOST_FOR_AN_ACCOUNT)


def allowance_at(address: str) -> Allowance:
    return Allowance("sign-in address", address, _MOST_FOR_AN_ADDRESS)


def lacks_admin() -> bool:
    return not User.objects.filter(role=Role.ADMIN, is_active=True).exists()


def prune() -> None:
    """Deletes the failures, short codes and browser sessions that have expired."""
    ResetCode.objects.filter(expires__lt=timezone.now()).delete()
    PairingCode.objects.filter(expires__lt=timezone.now()).delete()
    SentForm.objects.filter(expires__lt=timezone.now()).delete()
    throttling.prune()
    call_command("clearsessions")
