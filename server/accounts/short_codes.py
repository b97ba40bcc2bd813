"""Codes that are short enough to type. Since they are short, each works once and soon expires."""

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
    """Makes a code, in place of the student's earlier one of that kind."""
    code = random_groups(2).upper()
    kept = {"code_hash": _hashed(kind.salt, code), "expires": timezone.now() + lifetime}
    kind.objects.update_or_create(user=student, defaults=kept | fields)
    return code


def live_codes(kind: type[Code], typed: str) -> QuerySet[Code]:
    """The unexpired codes that match. Use one by deleting it: of two uses at once, only one deletes a row."""
    matching = kind.objects.filter(code_hash=_hashed(kind.salt, typed))
    return matching.filter(expires__gt=timezone.now(), user__is_active=True).select_related("user")


def _hashed(salt: str, code: str) -> str:
    """A keyed hash, since a plain hash of so short a code could be reversed by trying them all."""
    return salted_hmac(salt, "".join(filter(str.isalnum, folded(code))), algorithm="sha256").hexdigest()
