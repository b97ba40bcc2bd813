"""The tools that may send statements, and their credentials."""

import secrets
from base64 import b64decode

from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from notions.errors import Refused
from server.accounts.tokens import hashed
from server.integrations.incoming import counting
from server.integrations.incoming.models import Source

_LONGEST_NAME = 50


def add(name: str) -> Source:
    """It has no secret yet, so only a file can fill it."""
    if not 0 < len(name := " ".join(name.split())) <= _LONGEST_NAME or not name.isprintable():
        raise Refused(gettext("Give the tool a name of at most 50 characters."))
    try:
        with transaction.atomic():
            return Source.objects.create(name=name, key=secrets.token_hex(8))
    except IntegrityError:
        raise Refused(gettext("Another tool has that name.")) from None


def issue_secret(source: Source) -> str:
    """Ends any earlier one. It is too random to guess, so a quick hash will do and no attempt is counted."""
    source.secret_hash = hashed(secret := secrets.token_hex(24))
    source.save(update_fields=["secret_hash"])
    return secret


def revoke(source: Source) -> None:
    Source.objects.filter(pk=source.pk).update(secret_hash="")


def authenticated(authorization: str) -> Source | None:
    """The source whose Basic credentials that header holds."""
    scheme, _, encoded = authorization.partition(" ")
    try:
        key, _, secret = b64decode(encoded).decode("ascii").partition(":")
    except ValueError:
        return None
    if scheme.lower() != "basic" or not key.isalnum():
        return None
    return Source.objects.filter(key=key, secret_hash=hashed(secret)).first()


@transaction.atomic
def remove(source: Source) -> None:
    """Its answers leave the students' logs and devices too."""
    source.lock()
    counting.ask(source.actors.values_list("student", flat=True))
    source.delete()
