"""What an admin decides about the record store."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.db import transaction

from notions.errors import Refused
from server.accounts.models import User
from server.integrations.xapi.models import Cursor, RecordStore, RefusedStatement
from server.integrations.xapi.names import Names

_CHOSEN = ("username", "password", "sending", "typed", "simulated")


def endpoint(typed: str) -> str:
    """The address that `statements` is added to. Stores' own pages give it with that word or without."""
    try:
        parts = urlsplit(typed)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not typed.isprintable() or " " in typed or "\\" in typed:
        raise Refused("Give a whole address, such as https://lrs.example.org/xapi/.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise Refused("Give the address alone, with no password and nothing after a ? or a #.")
    if parts.scheme == "http" and not _is_this_machine(parts.hostname or ""):
        raise Refused("Use https://. Plain http:// is only for a store on this server, as others could read it.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/').removesuffix('/statements')}/"


@transaction.atomic
def choose(store: RecordStore) -> None:
    """Keeps the progress made at the same address."""
    RecordStore.objects.exclude(address=store.address).delete()
    chosen = {name: getattr(store, name) for name in _CHOSEN}
    RecordStore.objects.update_or_create(chosen | {"failures": 0, "fault": "", "next_try": None}, address=store.address)


def try_again() -> None:
    """At the worker's next look, and with the statements that were refused."""
    RefusedStatement.objects.update(again=True)
    RecordStore.objects.update(next_try=None)


def name_in_store(student: User) -> str:
    """What to ask the store to delete when the student is erased. Empty if it was sent nothing of theirs."""
    ids = [student.public_id] * Cursor.objects.filter(student=student).exists()
    if RecordStore.objects.exists():
        ids += filter(None, student.identities.values_list("former_id", flat=True))
    return " and ".join(Names.of_school().pseudonym(id) for id in ids)


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
