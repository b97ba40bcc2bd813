"""Adding to a student's log, and reading it past a cursor."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import connection, transaction
from django.db.models import Max

from notions import records
from server.accounts.models import User
from server.traces.models import Record

_COLUMNS = ("student_id", "number", "uid", "course", "kind", "time", "received", "grade", "item", "correct", "body")
# Written by hand because building model instances costs several times the insert itself.
_INSERT = f"INSERT INTO {Record._meta.db_table} ({', '.join(_COLUMNS)}) VALUES ({', '.join(['%s'] * len(_COLUMNS))})"
_IDS_PER_QUERY = 900


@dataclass(frozen=True)
class Entry:
    record: records.Record
    vouched: bool = False  # an answer that the server graded, or that an admin imported


def append(student: User, entries: Sequence[Entry], grade: int | None, now: float) -> set[str]:
    """Stores the records that the log lacks, and returns their ids."""
    if not entries:
        return set()
    with transaction.atomic(savepoint=False):
        # The lock makes numbers follow commit order, which a sequence would not on PostgreSQL.
        User.objects.select_for_update().filter(pk=student.pk).values_list("pk").get()
        fresh: dict[str, Entry] = {}
        for entry in entries:
            fresh.setdefault(entry.record.id, entry)
        ids = list(fresh)
        for first in range(0, len(ids), _IDS_PER_QUERY):
            for known in student.records.filter(uid__in=ids[first : first + _IDS_PER_QUERY]).values_list(
                "uid", flat=True
            ):
                del fresh[known]
        last = student.records.aggregate(last=Max("number", default=0))["last"]
        rows = [_row(student, number, entry, grade, now) for number, entry in enumerate(fresh.values(), last + 1)]
        with connection.cursor() as cursor:
            cursor.executemany(_INSERT, rows)
    return set(fresh)


def _row(student: User, number: int, entry: Entry, grade: int | None, now: float) -> tuple[str | float | None, ...]:
    record, item, correct = entry.record, None, None
    if entry.vouched and isinstance(record, records.Answer):
        item, correct = record.item, None if record.skipped else record.correct
    body = json.dumps(records.to_plain(record), separators=(",", ":"))
    return (student.pk, number, record.id, record.course, record.kind, record.time, now, grade, item, correct, body)


def holds(student: User, number: int, uid: str) -> bool:
    return student.records.filter(number=number, uid=uid).exists()


def past(student: User, number: int, most: int) -> list[tuple[int, str, str]]:
    """The number, id and JSON of each record after `number`."""
    return list(
        student.records.filter(number__gt=number).order_by("number").values_list("number", "uid", "body")[:most]
    )
