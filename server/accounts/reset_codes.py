"""One-use codes, which a tutor gives to a student who has forgotten their password."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Q

from notions.errors import Refused
from notions.plain import folded
from server.accounts import known_devices
from server.accounts.models import Origin, ResetCode, Role, User
from server.accounts.people import Declined, change_password
from server.accounts.short_codes import live_codes, new_code
from server.accounts.signing_in import PAUSE, allowance_of
from server.accounts.throttling import Allowance, Guess, Throttled

LIFETIME = timedelta(days=3)  # one given on a Friday still works on Monday
_MOST_FOR_AN_ACCOUNT = 10


def issue_code(student: User, by: User | None = None) -> str:
    """Makes a code in place of any earlier one. Until it is used, the password and the devices go on working."""
    if student.role != Role.STUDENT or student.origin == Origin.IMPORTED:
        raise Refused(f"“{student.username}” is not a student who signs in, so cannot have a reset code.")
    code = new_code(ResetCode, student, LIFETIME, given_by=by)
    _allowance_of(student.username).restore()
    allowance_of(student.username).restore()
    return code


def use_code(username: str, code: str, password: str | None, address: str, known: str = "") -> User:
    """Sets a new password, if one is given. If it is refused, the code stays unused. `address` is the caller's IP."""
    # With no code to guess there is nothing to count, so made-up names fill no table and use up nobody's tries.
    holder = User.objects.filter(username=folded(username), reset_code__isnull=False).first()
    guess, live = _guess(holder, address, known) if holder else None, live_codes(ResetCode, code)
    if guess and (found := live.filter(user=holder).first()) and _could_still_be_given(found):
        guess.was_right()
        with transaction.atomic():
            if live.filter(pk=found.pk).delete()[0]:
                if password is not None:
                    change_password(found.user, password)
                return found.user
    raise Declined("reset_code", "That code is not for that username, or is used or too old. Ask your teacher.")


def _guess(student: User, address: str, known: str) -> Guess:
    own = _allowance_of(student.username)
    if lanes := known_devices.lanes_of_device(own, student, known):
        with suppress(Throttled):
            return Guess(*lanes)
    return Guess(*known_devices.lanes(own, address, among="strangers"))


def _could_still_be_given(code: ResetCode) -> bool:
    """Whether the code's giver is still in charge of the student. They saw the code, and could use it."""
    in_charge = Q(role=Role.ADMIN) | Q(role=Role.TUTOR, classes__members=code.user, classes__archived=False)
    return code.given_by_id is None or User.objects.filter(in_charge, pk=code.given_by_id, is_active=True).exists()


def _allowance_of(username: str) -> Allowance:
    """Counts wrong codes apart from wrong passwords, since a child who forgot theirs has often used those up."""
    return Allowance("reset code", folded(username), _MOST_FOR_AN_ACCOUNT, pause=PAUSE)
