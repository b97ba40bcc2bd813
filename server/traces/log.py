"""Adding to a student's log, and reading it past a cursor. What every sync runs is plain SQL."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import OuterRef, Subquery
from pydantic_core import to_json

from notions.learner import records
from server.infra.sql import batches, insert, placeholders, rows
from server.traces.columns import WRITTEN, Plain, is_name, to_columns
from server.traces.ids import id_from_bytes, id_to_bytes
from server.traces.models import BLANK, EXPIRY, Record
from server.traces.protocol import MOST_RECORDS, Cursor

_COLUMNS = ", ".join(("student_id", "number", "received", "grade", "graded_by_id", "correct", *WRITTEN))
_LARGEST_PAGE = 1_000_000  # characters in the columns that a device can fill at will
_SIZE = "length(rest) + coalesce(length(response), 0) + coalesce(length(sitting), 0)"
_OF_STUDENT = "FROM traces_record WHERE student_id = %s"


class Entry(NamedTuple):
    record: records.Record
    plain: Plain
    vouched: bool  # an answer that the server graded, or that an admin imported
    as_sent: bool  # the device that sent it holds the same
    size: int = 0  # in bytes, once it is `measured`

    def measured(self) -> "Entry":
        return Entry(self.record, self.plain, self.vouched, self.as_sent, len(to_json(self.plain)))


Admit = Callable[[Sequence[Entry], int], Sequence[Entry]]  # which new entries may follow that number


class Page(NamedTuple):
    records: list[Plain]
    cursor: Cursor | None  # at its end
    more: bool


def entry(record: records.Record, *, vouched: bool = False, as_sent: bool = False) -> Entry:
    return Entry(record, records.to_plain(record), vouched, as_sent)


def append(
    student: int, entries: Sequence[Entry], grade: int | None, now: float, admit: Admit | None = None
) -> set[str]:
    """Stores the records that the log lacks, and returns their ids."""
    if not entries:
        return set()
    plains = [each.plain for each in entries]
    versions, releases = versions_named(plains), _releases_named(plains)
    fresh: dict[str, tuple[Entry, tuple[Any, ...]]] = {}
    for each in entries:
        record, graded_by, correct = each.record, None, None
        if each.vouched and isinstance(record, records.Answer):
            graded_by = versions.get((record.course, record.question, record.version))
            correct = record.correct if graded_by and not record.skipped else None
        fresh.setdefault(
            record.id, (each, (now, grade, graded_by, correct, *to_columns(each.plain, versions, releases)))
        )
    with transaction.atomic(savepoint=False):
        lock(student)
        for known in known_ids(student, list(fresh)):
            del fresh[known]
        last = last_number(student)
        if admit and fresh:
            fresh = {
                each.record.id: fresh[each.record.id] for each in admit([each for each, _ in fresh.values()], last)
            }
        numbered = enumerate(fresh.values(), last + 1)
        insert("traces_record", _COLUMNS, [(student, number, *values) for number, (_, values) in numbered])
    return set(fresh)


def versions_named(plains: list[Plain]) -> dict[tuple[str, str, str], int]:
    found = _named(plains, "version", "courses_questionversion", "version", "question, version")
    return {(course, question, version): pk for pk, course, question, version in found}


def _releases_named(plains: list[Plain]) -> dict[tuple[str, str], int]:
    return {
        (course, digest): pk for pk, course, digest in _named(plains, "release", "releases_release", "digest", "digest")
    }


def _named(plains: list[Plain], key: str, table: str, column: str, wanted: str) -> Iterator[tuple[Any, ...]]:
    """The rows of `table` whose `column` has the `key` of one of the records: each one's id, course and `wanted`."""
    names = defaultdict[str, set[str]](set)
    for plain in plains:
        if name := plain.get(key):
            names[plain["course"]].add(name)
    query = f"SELECT t.id, slug, {wanted} FROM {table} t JOIN courses_course c ON c.id = course_id WHERE slug = %s"
    for course, own in names.items():
        for some in batches(list(filter(is_name, own))):
            yield from rows(f"{query} AND {column} IN {placeholders(some)}", course, *some)


def blank(student: int, ids: Sequence[str]) -> None:
    """Empties those records, and adds entries that tell every device to delete them. Call it under `lock`.

    A blank row keeps its number, so that cursors stay valid, and its id, so that it cannot be sent or imported again.
    """
    own = Record.objects.filter(student=student)
    emptied = dict.fromkeys(field.name for field in Record._meta.fields if field.null)
    for some in batches(ids):
        own.filter(uid__in=some).update(kind=BLANK, time=0, received=0, imported=False, rest="", **emptied)
        number, rest = last_number(student) + 1, to_json({"ids": some}).decode()
        own.create(student_id=student, number=number, uid=records.new_id(), kind=EXPIRY, time=0, received=0, rest=rest)


def last_number(student: int) -> int:
    ((last,),) = rows(f"SELECT max(number) {_OF_STUDENT}", student)
    return int(last or 0)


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
        rows("SELECT id FROM accounts_user WHERE id = %s FOR UPDATE", student)


def known_ids(student: int, ids: Sequence[str]) -> list[str]:
    return [
        id_from_bytes(uid)
        for some in batches(ids)
        for (uid,) in rows(
            f"SELECT uid {_OF_STUDENT} AND uid IN {placeholders(some)}", student, *map(id_to_bytes, some)
        )
    ]


def holds(student: int, cursor: Cursor) -> bool:
    """A restored server may get the same record back at the same number, so the time of receipt must match too."""
    found = rows(f"SELECT uid, received {_OF_STUDENT} AND number = %s", student, cursor.number)
    return any(
        id_from_bytes(uid) == cursor.id and (received == cursor.received or not (received and cursor.received))
        for uid, received in found  # `received` is 0 once a record has expired
    )


def page_after(student: int, cursor: Cursor | None, held: Set[str]) -> Page:
    """As many records as one reply holds, without those whose ids are `held` by the device."""
    query = f"SELECT number, uid, received, {_SIZE} {_OF_STUDENT} AND number > %s ORDER BY number LIMIT %s"
    if not (found := rows(query, student, cursor.number if cursor else 0, MOST_RECORDS)):
        return Page([], cursor, more=False)
    plains, lacked, room, more = [], [], _LARGEST_PAGE, len(found) == MOST_RECORDS
    for place, (number, uid, _, size) in enumerate(found):
        if room < 0:
            found, more = found[:place], True
            break
        if id_from_bytes(uid) not in held:
            lacked.append(number)
            room -= size
    if lacked:
        span = Record.objects.filter(student=student, number__range=(lacked[0], lacked[-1])).order_by("number")
        plains = [plain for (plain,) in span.plain_with() if plain["id"] not in held]
    number, uid, received, _ = found[-1]
    return Page(plains, Cursor(number=number, id=id_from_bytes(uid), received=received), more)
