"""Making and finding accounts."""

import uuid

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from notions.errors import Refused
from notions.formats.names import LONGEST_TITLE, checked
from notions.plain import folded
from server.accounts.models import Origin, ResetCode, Role, User
from server.accounts.signing_in import allowance_of


def add_user(username: str, role: Role, password: str, name: str = "", origin: Origin = Origin.PERSON) -> User:
    user = User(
        username=checked(folded(username), "username"),
        name=checked(name or username, "name", LONGEST_TITLE),
        role=role,
        origin=origin,
    )
    if "/" in user.username:
        raise Refused("A username cannot hold “/”.")
    _set_password(user, password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Refused(f"The username “{user.username}” is taken.") from None
    return user


def student_without_sign_in(username: str, name: str, origin: Origin) -> User:
    """Unsaved. The public id decides who is held out, so deriving it from the name makes refits repeatable."""
    public_id = uuid.uuid5(uuid.NAMESPACE_OID, folded(username))
    student = User(username=folded(username), name=name, role=Role.STUDENT, origin=origin, public_id=public_id)
    student.set_unusable_password()
    return student


def find_user(username: str) -> User:
    try:
        return User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        raise Refused(f"There is no user “{username}”. Add one with `cinq add-user`.") from None


@transaction.atomic
def change_password(user: User, password: str) -> None:
    """Signs out every device, and lifts any lock. A phone keeps its unsent answers for the next sign-in."""
    _set_password(user, password)
    user.save(update_fields=["password"])
    user.devices.all().delete()
    ResetCode.objects.filter(user=user).delete()
    allowance_of(user.username).restore()


def _set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    user.set_password(password)
