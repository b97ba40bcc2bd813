"""The password on a student's card. It is made when the card is, and only its hash is kept."""

import base64
import re
import textwrap
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_noop

from notions.plain import searchable
from server.accounts.models import Device, Origin, User
from server.accounts.signing_in import allowance_of, expect

NEEDS_CARD = gettext_noop("Needs a card")
WAITING = gettext_noop("Not signed in yet")
STARTED = gettext_noop("Has signed in")
IMPORTED = gettext_noop("Imported answers only")
_AT_ONCE = 2  # hashes, so that students who sign in meanwhile do not queue behind a whole class

_STAGE = Case(
    When(origin=Origin.IMPORTED, then=Value(IMPORTED)),
    When(Exists(Device.objects.filter(user=OuterRef("pk"))) | Q(last_login__isnull=False), then=Value(STARTED)),
    When(password__startswith=UNUSABLE_PASSWORD_PREFIX, origin=Origin.PERSON, then=Value(NEEDS_CARD)),
    When(Exists(User.objects.filter(pk=OuterRef("pk"), records__isnull=False)), then=Value(STARTED)),
    default=Value(WAITING),
)


def with_stage(students: QuerySet[User]) -> list[dict[str, Any]]:
    """The students as dicts sorted by name, each with a `stage`: how far they have come in signing in."""
    rows = students.annotate(stage=_STAGE).values("pk", "name", "username", "stage", "is_active")
    return sorted(map(dict, rows), key=lambda row: searchable(row["name"]))


def at_stage(students: QuerySet[User], *stages: str) -> QuerySet[User]:
    return students.alias(reached=_STAGE).filter(reached__in=stages)


def give_passwords(students: QuerySet[User], batch: str) -> dict[str, str]:
    """New passwords by username. Students who have signed in get none, so a card never locks anyone out.

    `batch` is random, and is kept only by the tutor's browser. The same batch gives the same passwords, so a double
    click or a reload does not spoil cards that are already on paper.
    """
    unstarted = at_stage(students, NEEDS_CARD, WAITING)
    passwords = {student: _password(batch, student) for student in unstarted}
    with ThreadPoolExecutor(_AT_ONCE) as pool:  # before the transaction, so that syncs go on meanwhile
        hashes = dict(zip(passwords, pool.map(make_password, passwords.values()), strict=True))
    with transaction.atomic():
        still = set(unstarted.values_list("pk", flat=True))
        given = [student for student in passwords if student.pk in still]
        for student in given:
            User.objects.filter(pk=student.pk).update(password=hashes[student])
            allowance_of(student.username).restore()
            expect(student.username, passwords[student])
    return {student.username: passwords[student] for student in given}


def _password(batch: str, student: User) -> str:
    """About 58 bits, in characters that cannot be taken for one another."""
    digest = salted_hmac("first password", f"{student.public_id.hex} {batch}", algorithm="sha512").digest()
    return "-".join(textwrap.wrap(re.sub("[ilo]", "", base64.b32encode(digest).decode().lower())[:12], 4))
