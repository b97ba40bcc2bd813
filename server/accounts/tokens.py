"""Device tokens. Only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from server.accounts.models import Device, Role, User

MOST_DEVICES = 100  # of one student, who may have used every computer of a lab
_DAY = timedelta(days=1)
_SIGNED_IN = """
    SELECT d.* FROM accounts_device d JOIN accounts_user u ON u.id = d.user_id
    WHERE d.token_hash = %s AND u.is_active AND u.role = %s
"""


@transaction.atomic
def issue_token(user: User) -> str:
    """Past the limit, the longest unused device is signed out. It keeps its unsent answers for its next sign-in."""
    token = secrets.token_urlsafe(32)
    by_use = user.devices.order_by(Coalesce("used", "signed_in").desc(), "-pk").values_list("pk", flat=True)
    if spare := list(by_use[MOST_DEVICES - 1 :]):
        Device.objects.filter(pk__in=spare).delete()
    Device.objects.create(user=user, token_hash=hashed(token))
    return token


def device_with(token: str) -> Device | None:
    device = next(iter(Device.objects.raw(_SIGNED_IN, [hashed(token), Role.STUDENT.value])), None)
    if device and (device.used or device.signed_in) < timezone.now() - _DAY:  # so that an idle sync seldom writes
        Device.objects.filter(pk=device.pk).update(used=timezone.now())
    return device


def hashed(token: str) -> str:
    """For any secret that is too random to guess."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def note_install(device: Device, install: str | None) -> None:
    """A phone that has signed in again has no more use for its earlier tokens."""
    if install and install != device.install:
        Device.objects.filter(user=device.user_id, install=install, pk__lt=device.pk).delete()
        Device.objects.filter(pk=device.pk).update(install=install)
