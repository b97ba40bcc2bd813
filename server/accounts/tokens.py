"""Device tokens. Only their hashes are stored."""

import hashlib
import secrets

from server.accounts.models import Device, Role, User


def issue_token(user: User) -> str:
    token = secrets.token_urlsafe(32)
    Device.objects.create(user=user, token_hash=hashed(token))
    return token


def device_with(token: str) -> Device | None:
    return Device.objects.filter(token_hash=hashed(token), user__is_active=True, user__role=Role.STUDENT).first()


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
