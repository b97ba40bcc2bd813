"""Brings the record store up to date with every student's log."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from django.db import Error, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django_tasks import task

from server.accounts.models import User
from server.integrations.backoff import wait_after
from server.integrations.xapi.client import StoreFailed, deliver
from server.integrations.xapi.models import Cursor, RecordStore, RefusedStatement
from server.integrations.xapi.names import Plain
from server.integrations.xapi.reading import Stretch, logs, read
from server.integrations.xapi.statements import Scope, Writer

BATCH = 500
_ALL_REFUSED = 20  # refusing a whole batch of at least this many counts as a fault of the store
_SETTINGS = ("pk", "username", "password", "sending", "typed", "simulated")

_log = logging.getLogger("django.jobs")


class _Step(NamedTuple):
    student: int
    number: int  # of the record
    statement: Plain | None  # None only moves the cursor
    reached: int | None  # the cursor, once this step is settled


@task(queue_name="outgoing")
def send_due() -> None:
    """Sends all that is waiting, unless the store fails or its settings change."""
    if not (store := _due().first()):
        return
    try:
        _send(store)
    except StoreFailed as failure:
        _note_failure(store, failure)
    except Error:
        raise
    except Exception:
        _log.exception("Statements could not be sent.")
        _note_failure(store, StoreFailed("Cinq met a fault of its own. The worker's log has it."))


def progress(store: RecordStore) -> "QuerySet[Any]":
    """The students in scope, each with the `last` number of their log and the one that the store has `reached`."""
    students: QuerySet[Any] = logs(_scope(store)).annotate(reached=Coalesce("statement_cursor__number", 0))
    return students


def _scope(store: RecordStore) -> Scope:
    return Scope(typed=store.typed, simulated=store.simulated)


def _due() -> QuerySet[RecordStore]:
    """A `next_try` beyond the longest back-off was set by a wrong clock, and is ignored."""
    now = timezone.now()
    return RecordStore.objects.filter(sending=True).exclude(next_try__range=(now, now + wait_after(100)))


def _if_unchanged(store: RecordStore) -> QuerySet[RecordStore]:
    return RecordStore.objects.filter(**{name: getattr(store, name) for name in _SETTINGS})


def _send(store: RecordStore) -> None:
    writer = Writer(_scope(store))
    for steps in _second_tries(store, writer), _new_steps(store, writer):
        while batch := list(islice(steps, BATCH)):
            if not _if_unchanged(store).exists():
                return
            _send_batch(store, batch)


def _new_steps(store: RecordStore, writer: Writer) -> Iterator[_Step]:
    behind = progress(store).filter(last__gt=F("reached"))
    for stretch in map(Stretch._make, behind.values_list("pk", "public_id", "origin", "reached", "last")):
        for number, said in read(writer, stretch):
            for statement in said:
                yield _Step(stretch.student, number, statement, number if statement is said[-1] else None)
        yield _Step(stretch.student, stretch.last, None, stretch.last)


def _second_tries(store: RecordStore, writer: Writer) -> Iterator[_Step]:
    asked = store.refusals.filter(again=True, student__in=logs(writer.scope).values("pk")).order_by("pk")
    rows = asked.values_list("student", "student__public_id", "student__origin", "number", "statement")
    for student, public_id, origin, number, id in rows:
        for _, said in read(writer, Stretch(student, public_id, origin, number - 1, number)):
            yield from (_Step(student, number, each, None) for each in said if each["id"] == str(id))


def _send_batch(store: RecordStore, batch: list[_Step]) -> None:
    """Whatever was settled before a failure is noted, and so is not sent again."""
    present = _present(batch)
    batch = [step for step in batch if step.student in present]
    statements, verdicts = [step.statement for step in batch if step.statement], list[str]()
    try:
        for some in deliver(store, statements) if statements else ():
            verdicts += some
            if len(verdicts) < len(statements) and not _if_unchanged(store).exists():
                break
    finally:
        _note_settled(store, batch, verdicts)
    if len(verdicts) >= _ALL_REFUSED and all(verdicts):
        raise StoreFailed("It refused every statement of a batch.")


def _present(steps: list[_Step]) -> set[int]:
    """Which of these steps' students still exist, since one may be erased at any moment."""
    return set(User.objects.filter(pk__in={step.student for step in steps}).values_list("pk", flat=True))


def _note_settled(store: RecordStore, batch: list[_Step], verdicts: list[str]) -> None:
    reached, refused, taken, left = dict[int, int](), list[RefusedStatement](), list[str](), iter(verdicts)
    for student, number, statement, cursor in batch:
        if statement:
            if (reason := next(left, None)) is None:
                break
            if reason:
                place = {"store": store, "student_id": student, "number": number}
                refused.append(RefusedStatement(statement=statement["id"], reason=reason, **place))
            elif cursor is None:  # as every second try is
                taken.append(statement["id"])
        if cursor:
            reached[student] = cursor
    with transaction.atomic():
        if not _count(store, verdicts.count("")):
            return
        present = _present(batch)
        cursors = [Cursor(store=store, student_id=pk, number=at) for pk, at in reached.items() if pk in present]
        Cursor.objects.bulk_create(cursors, update_conflicts=True, unique_fields=["student"], update_fields=["number"])
        store.refusals.filter(statement__in=taken + [each.statement for each in refused]).delete()
        RefusedStatement.objects.bulk_create(each for each in refused if each.student_id in present)


def _count(store: RecordStore, delivered: int) -> bool:
    """Adds to the store's count of deliveries. False if the store has been replaced or removed."""
    mended = {"last_delivery": timezone.now(), "failures": 0, "fault": "", "next_try": None} if delivered else {}
    return bool(RecordStore.objects.filter(pk=store.pk).update(delivered=F("delivered") + delivered, **mended))


def _note_failure(store: RecordStore, failure: StoreFailed) -> None:
    for failures in _if_unchanged(store).values_list("failures", flat=True):
        next_try = timezone.now() + wait_after(failures + 1, failure.retry_after)
        _if_unchanged(store).update(failures=failures + 1, fault=str(failure), next_try=next_try)
