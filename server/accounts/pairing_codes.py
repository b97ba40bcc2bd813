"""The short code that a browser shows and the app takes."""

from datetime import timedelta

from django.db import transaction

from server.accounts.models import PairingCode, Role, User
from server.accounts.people import Declined
from server.accounts.short_codes import live_codes, new_code
from server.accounts.throttling import Guess, at_address

MINUTES = 10
_MOST_FOR_AN_ADDRESS = 30  # in a `MOMENT`; a code names no account to count against


def issue_code(student: User) -> str:
    return new_code(PairingCode, student, timedelta(minutes=MINUTES))


def use_code(code: str, address: str) -> User:
    """Uses up a pairing code, and returns its student. `address` is the caller's IP."""
    guess = Guess(*at_address("pairing", address, _MOST_FOR_AN_ADDRESS))
    live = live_codes(PairingCode, code).filter(user__role=Role.STUDENT)
    if (found := live.first()) and live.filter(pk=found.pk).delete()[0]:
        guess.was_right()
        return found.user
    raise Declined("pairing_code", "That pairing code is wrong, used or too old. Get a new one in your browser.")


@transaction.atomic
def unpair(student: User) -> None:
    """Signs out the student's phones, which keep their unsent answers for the next pairing."""
    PairingCode.objects.filter(user=student).delete()
    student.devices.all().delete()
