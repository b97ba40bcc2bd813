"""Device tokens. Only their hashes are stored."""

import hashlib
import secrets

from server.accounts.models import Device, User


def issue_token(user: User) -> str:
    token = secrets.token_urlsafe(32)
    Device.objects.create(user=user, token_hash=_hashed(token))
    return token


def device_with(token: str) -> Device | None:
    return Device.objects.select_related("user").filter(token_hash=_hashed(token), user__is_active=True).first()


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
