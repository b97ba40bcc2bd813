"""One-use codes, which a tutor gives to a student who has forgotten their password."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from notions.errors import Refused
from notions.plain import folded
from server.accounts.models import Origin, ResetCode, Role, User
from server.accounts.passwords import random_groups
from server.accounts.people import Declined, change_password
from server.accounts.signing_in import allowance_at
from server.accounts.throttling import Allowance, Guess

LIFETIME = timedelta(days=3)  # one given on a Friday still works on Monday
_MOST_FOR_AN_ACCOUNT = 10


def issue_code(student: User) -> str:
    """Replaces any earlier one. Until it is used, the password and the devices go on working."""
    if student.role != Role.STUDENT or student.origin == Origin.IMPORTED:
        raise Refused(f"“{student.username}” is not a student who signs in, so cannot have a reset code.")
    code = random_groups(2).upper()
    kept = {"code_hash": _hashed(code), "expires": timezone.now() + LIFETIME}
    ResetCode.objects.update_or_create(user=student, defaults=kept)
    _allowance_of(student.username).restore()
    return code


def use_code(username: str, code: str, password: str, address: str) -> User:
    """A password that is refused leaves the code unused. `address` is the caller's."""
    guess = Guess(_allowance_of(username), allowance_at(address))
    live = ResetCode.objects.filter(code_hash=_hashed(code), expires__gt=timezone.now(), user__is_active=True)
    if found := live.filter(user__username=folded(username)).select_related("user").first():
        guess.was_right()
        with transaction.atomic():
            if live.filter(pk=found.pk).delete()[0]:  # of two uses at once, one deletes the row
                change_password(found.user, password)
                return found.user
    raise Declined("reset_code", "That code is not for that username, or is used or too old. Ask your teacher.")


def _allowance_of(username: str) -> Allowance:
    """Apart from the password's, which a child who has forgotten it has often just used up."""
    return Allowance("reset code", folded(username), _MOST_FOR_AN_ACCOUNT)


def _hashed(code: str) -> str:
    """Keyed, since a code is too short for a plain hash to hide it."""
    return salted_hmac("reset code", "".join(filter(str.isalnum, folded(code))), algorithm="sha256").hexdigest()
