"""Adding to a student's log, and reading it past a cursor."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple, TypeVar

from django.db import connection, transaction
from django.db.models import OuterRef, Subquery
from pydantic_core import to_json

from notions.learner import records
from server.accounts.models import User
from server.infra.prepared import Prepared, rows
from server.traces.models import BLANK, EXPIRY, Record
from server.traces.protocol import MOST_RECORDS, Cursor

T = TypeVar("T")

# Written by hand because building model instances costs several times the insert itself.
_TABLE = Record._meta.db_table
_COLUMNS = (
    "student_id",
    "number",
    "uid",
    "course",
    "kind",
    "time",
    "received",
    "grade",
    "item",
    "correct",
    "assignment",
    "body",
)
_INSERT, _ROW = f"INSERT INTO {_TABLE} ({', '.join(_COLUMNS)}) VALUES ", f"({', '.join(['%s'] * len(_COLUMNS))})"
_VALUES_A_QUERY = 900  # some builds of SQLite allow 999

_lock = Prepared(lambda student: User.objects.select_for_update().filter(pk=student).values_list("pk"), int)
_last = Prepared(
    lambda student: Record.objects.filter(student=student).order_by("-number").values_list("number")[:1], int
)
_at = Prepared(
    lambda student, number: Record.objects.filter(student=student, number=number).values_list("uid", "received"),
    int,
    int,
)
_past = Prepared(
    lambda student, number: (
        Record.objects.filter(student=student, number__gt=number)
        .order_by("number")
        .values_list("number", "uid", "received", "body")[:MOST_RECORDS]
    ),
    int,
    int,
)


class Entry(NamedTuple):
    record: records.Record
    body: str
    vouched: bool  # an answer that the server graded, or that an admin imported
    as_sent: bool  # the device that sent it holds the same


def entry(record: records.Record, *, vouched: bool = False, as_sent: bool = False) -> Entry:
    return Entry(record, to_json(records.to_plain(record)).decode(), vouched, as_sent)


def append(student: int, entries: Sequence[Entry], grade: int | None, now: float) -> set[str]:
    """Stores the records that the log lacks, and returns their ids."""
    if not entries:
        return set()
    fresh: dict[str, Entry] = {}
    for each in entries:
        fresh.setdefault(each.record.id, each)
    with transaction.atomic(savepoint=False):
        lock(student)
        for known in known_ids(student, list(fresh)):
            del fresh[known]
        last = last_number(student)
        added = [_row(student, number, each, grade, now) for number, each in enumerate(fresh.values(), last + 1)]
        for some in batches(added, _VALUES_A_QUERY // len(_COLUMNS)):
            rows(_INSERT + ", ".join([_ROW] * len(some)), list(chain.from_iterable(some)))
    return set(fresh)


def blank(student: int, ids: Sequence[str]) -> None:
    """Empties those records, and adds entries that tell every device to delete them. Call it under `lock`.

    A blank row keeps its number, so that cursors stay valid, and its id, so that it cannot be sent or imported again.
    """
    own = Record.objects.filter(student=student)
    for some in batches(ids):
        own.filter(uid__in=some).update(
            kind=BLANK, time=0, received=0, grade=None, item=None, correct=None, assignment=None, body=""
        )
        id, number = records.new_id(), last_number(student)
        body = to_json({"kind": EXPIRY, "id": id, "ids": some}).decode()
        own.create(student_id=student, number=number + 1, uid=id, kind=EXPIRY, time=0, received=0, body=body)


def last_number(student: int) -> int:
    return next((int(number) for (number,) in _last(student)), 0)


def last_numbers() -> Subquery:
    """To annotate students with. None for an empty log."""
    return Subquery(Record.objects.filter(student=OuterRef("pk")).order_by("-number").values("number")[:1])


@contextmanager
def locked(student: int) -> Iterator[None]:
    with transaction.atomic():
        lock(student)
        yield


def lock(student: int) -> None:
    """Makes numbers follow commit order, which a sequence would not. SQLite has one writer anyway."""
    if connection.features.has_select_for_update:
        _lock(student)


def known_ids(student: int, ids: list[str]) -> list[str]:
    known = []
    for some in batches(ids):
        query = f"SELECT uid FROM {_TABLE} WHERE student_id = %s AND uid IN ({', '.join(['%s'] * len(some))})"
        known += [uid for (uid,) in rows(query, [student, *some])]
    return known


def batches(values: Sequence[T], size: int = _VALUES_A_QUERY) -> list[Sequence[T]]:
    return [values[first : first + size] for first in range(0, len(values), size)]


def _row(student: int, number: int, each: Entry, grade: int | None, now: float) -> tuple[str | float | None, ...]:
    record, item, correct = each.record, None, None
    if each.vouched and isinstance(record, records.Answer):
        item, correct = record.item, None if record.skipped else record.correct
    test = record.assignment or None if isinstance(record, records.Answer | records.SittingEnd) else None
    placed = student, number, record.id, record.course, record.kind, record.time, now
    return *placed, grade, item, correct, test, each.body


def holds(student: int, cursor: Cursor) -> bool:
    """A restored server may get the same record back at the same number, after different ones. Its receipt tells."""
    return any(
        uid == cursor.id and (received == cursor.received or not (received and cursor.received))  # 0 once expired
        for uid, received in _at(student, cursor.number)
    )


def past(student: int, number: int) -> list[tuple[int, str, float, str]]:
    """The number, id, time of receipt and JSON of the records after `number`, as many as one reply holds."""
    return _past(student, number)
