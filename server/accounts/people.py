"""Making, finding and changing accounts."""

import uuid
from typing import Literal

from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from notions.errors import Refused
from notions.formats.names import LONGEST_ID, LONGEST_TITLE, checked
from notions.plain import folded
from server.accounts import journal
from server.accounts.models import Device, Origin, PairingCode, ResetCode, Role, User
from server.accounts.passwords import RandomPassword
from server.accounts.signing_in import allowance_of, expect
from server.accounts.student_ids import id_for

Reason = Literal[
    "username", "name", "taken", "weak_password", "wrong_password", "reset_code", "pairing_code", "class_code", "full"
]


class Declined(Refused):
    """A refusal with a `reason` code, by which a form finds the field at fault and the app picks a translation."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


def add_user(username: str, role: Role, password: str, name: str = "", email: str = "") -> User:
    user = User(
        username=_checked(folded(username), "username", LONGEST_ID),
        name=_checked(name.strip() or username, "name", LONGEST_TITLE),
        email=email,
        role=role,
    )
    if "/" in user.username:
        raise Declined("username", "A username cannot hold “/”.")
    if role == Role.STUDENT:
        user.public_id = id_for(user.username, user.name)
    if email:
        _check_email(user)
    _set_password(user, password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Declined("taken", f"The username “{user.username}” is taken.") from None
    return user


def student_without_sign_in(username: str, name: str, origin: Origin) -> User:
    """An unsaved student. Their id comes from the username, so that refits hold out the same students each time."""
    public_id = uuid.uuid5(uuid.NAMESPACE_OID, folded(username))
    student = User(username=folded(username), name=name, role=Role.STUDENT, origin=origin, public_id=public_id)
    student.set_unusable_password()
    return student


def find_or_none(username: str) -> User | None:
    return User.objects.filter(username=folded(username)).first()


def find_user(username: str) -> User:
    if not (user := find_or_none(username)):
        raise Refused(f"There is no user “{username}”. Check the spelling, or add one with `cinq add-user`.")
    return user


def rename(user: User, name: str) -> None:
    was, user.name = user.name, _checked(name, "name", LONGEST_TITLE)
    journal.call_by(was, user.name)
    user.save(update_fields=["name"])


def confirm_password(request: HttpRequest, user: User, password: str) -> None:
    """Checks a signed-in user's password. A wrong one is throttled as it is at sign-in."""
    if authenticate(request, username=user.username, password=password, signed_in=True) != user:
        raise Declined("wrong_password", "That is not your password.")


@transaction.atomic
def change_password(user: User, password: str, keeping: Device | None = None) -> None:
    """Signs out every other device, and lifts any wait. A phone keeps its unsent answers for the next sign-in."""
    _set_password(user, password)
    user.save(update_fields=["password"])
    user.devices.exclude(pk__in=[keeping.pk] if keeping else []).delete()
    ResetCode.objects.filter(user=user).delete()
    PairingCode.objects.filter(user=user).delete()
    user.provider_links.all().delete()  # whoever had the old password could have made one
    allowance_of(user.username).restore()


def _checked(text: str, what: Literal["username", "name"], longest: int) -> str:
    try:
        return checked(text, what, longest)
    except Refused as error:
        raise Declined(what, str(error)) from None


def _check_email(user: User) -> None:
    if user.role == Role.STUDENT:
        raise Refused("Cinq keeps no e-mail address for a student. Their tutor gives them a reset code.")
    try:
        User._meta.get_field("email").run_validators(user.email)
    except ValidationError:
        raise Refused(f"“{user.email}” is not an e-mail address.") from None


def _set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Declined("weak_password", " ".join(error.messages)) from None
    user.set_password(password)
    if isinstance(password, RandomPassword):
        expect(user.username, password)
