"""Codes that are short enough to type, and so work once and not for long."""

from datetime import timedelta
from typing import TypeVar

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from notions.plain import folded
from server.accounts.models import PairingCode, ResetCode, User
from server.accounts.passwords import random_groups

Code = TypeVar("Code", ResetCode, PairingCode)


def new_code(kind: type[Code], student: User, lifetime: timedelta, **fields: object) -> str:
    """Replaces the student's earlier one of that kind."""
    code = random_groups(2).upper()
    kept = {"code_hash": _hashed(kind.salt, code), "expires": timezone.now() + lifetime}
    kind.objects.update_or_create(user=student, defaults=kept | fields)
    return code


def live_codes(kind: type[Code], typed: str) -> QuerySet[Code]:
    """Spend one by deleting it from these: of two uses at once, only one deletes a row."""
    matching = kind.objects.filter(code_hash=_hashed(kind.salt, typed))
    return matching.filter(expires__gt=timezone.now(), user__is_active=True).select_related("user")


def _hashed(salt: str, code: str) -> str:
    """Keyed, since a code is too short for a plain hash to hide it."""
    return salted_hmac(salt, "".join(filter(str.isalnum, folded(code))), algorithm="sha256").hexdigest()
