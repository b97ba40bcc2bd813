"""Device tokens. Only their hashes are stored."""

import hashlib
import secrets

from server.accounts.models import Device, Role, User

_SIGNED_IN = """
    SELECT d.* FROM accounts_device d JOIN accounts_user u ON u.id = d.user_id
    WHERE d.token_hash = %s AND u.is_active AND u.role = %s
"""


def issue_token(user: User) -> str:
    token = secrets.token_urlsafe(32)
    Device.objects.create(user=user, token_hash=hashed(token))
    return token


def device_with(token: str) -> Device | None:
    return next(iter(Device.objects.raw(_SIGNED_IN, [hashed(token), Role.STUDENT.value])), None)


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def note_install(device: Device, install: str | None) -> None:
    """A phone that has signed in again has no more use for its earlier tokens."""
    if install and install != device.install:
        Device.objects.filter(user=device.user_id, install=install, pk__lt=device.pk).delete()
        Device.objects.filter(pk=device.pk).update(install=install)
