"""Device tokens. Only their hashes are stored."""

import hashlib
import secrets

from django.db.models import QuerySet

from server.accounts.models import Device, Role, User
from server.prepared import Prepared


def issue_token(user: User) -> str:
    token = secrets.token_urlsafe(32)
    Device.objects.create(user=user, token_hash=hashed(token))
    return token


def device_with(token: str) -> Device | None:
    return _signed_in(hashed(token)).select_related("user").first()


def student_with(token: str) -> int | None:
    """The key of the user whose device has that token."""
    return next((student for (student,) in _students(hashed(token))), None)


def _signed_in(token_hash: str) -> QuerySet[Device]:
    return Device.objects.filter(token_hash=token_hash, user__is_active=True, user__role=Role.STUDENT)


_students = Prepared(lambda token_hash: _signed_in(token_hash).values_list("user_id"), str)


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
