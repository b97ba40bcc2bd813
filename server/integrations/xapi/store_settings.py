"""What an admin decides about the record store."""

from django.db import transaction

from notions.errors import Refused
from server.accounts.models import User
from server.integrations.addresses import base_address, is_readable_on_the_way
from server.integrations.xapi.models import Cursor, RecordStore, RefusedStatement
from server.integrations.xapi.names import Names

_CHOSEN = ("username", "password", "sending", "typed", "simulated")


def endpoint(typed: str) -> str:
    address = base_address(typed, "https://lrs.example.org/xapi/", "statements")
    if is_readable_on_the_way(address):
        raise Refused("Use https://. Plain http:// is only for a store on this server, as others could read it.")
    return address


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
