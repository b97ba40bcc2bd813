"""Device tokens. Only their hashes are stored."""

import hashlib
import secrets

from django.db.models import QuerySet

from server.accounts.models import Device, Role, User
from server.infra.prepared import Prepared


def issue_token(user: User) -> str:
    token = secrets.token_urlsafe(32)
    Device.objects.create(user=user, token_hash=hashed(token))
    return token


def device_with(token: str) -> Device | None:
    return _signed_in(hashed(token)).select_related("user").first()


def sender_with(token: str) -> tuple[int, int, str] | None:
    """The keys of the student and of the device that has that token, and the device's `releases`."""
    return next(iter(_senders(hashed(token))), None)


def _signed_in(token_hash: str) -> QuerySet[Device]:
    return Device.objects.filter(token_hash=token_hash, user__is_active=True, user__role=Role.STUDENT)


_senders = Prepared(lambda token_hash: _signed_in(token_hash).values_list("user_id", "pk", "releases"), str)


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
