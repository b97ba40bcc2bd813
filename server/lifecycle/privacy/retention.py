"""Records expire after the retention period."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import reduce
from operator import or_

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from server.accounts import ledger
from server.accounts.models import StaffAction, User
from server.assignments.models import Assignment, ExtraTime, Reopening
from server.classes.models import Stay
from server.infra import clock
from server.infra.short_transactions import delete_in_steps, short_transaction
from server.infra.sql import batches
from server.insights.outcomes.models import Contact
from server.integrations.lms.services.models import Score
from server.sittings.models import Opening
from server.traces import log
from server.traces.columns import IMPORTED_SITTING
from server.traces.derived import forget_what_followed
from server.traces.ids import RECORD_ID
from server.traces.models import BLANK, EXPIRY, Record, RefusedRecord

_HELD = Record.objects.exclude(kind__in=(BLANK, EXPIRY))
_OWN_ID = re.compile(f'"id": "({RECORD_ID})"')  # a refused record may have been cut short, and be no longer JSON


@dataclass(frozen=True)
class Expired:
    records: int
    refused: int


def cutoff(now: float) -> float:
    days: int = settings.RETENTION_DAYS
    return max(now - days * 86_400, 0.0)


def expire_all(before: float) -> Expired:
    """Deletes what is older than `before`, in short transactions, so that syncs go on meanwhile."""
    done = [_expire(student, before) for student in _holding_anything_old(before)]
    _expire_arrangements(before)
    ledger.note_expired(before)
    return Expired(sum(each.records for each in done), sum(each.refused for each in done))


def expire_late_arrivals(student: int, entries: list[log.Entry], now: float) -> None:
    """A phone that was long away, or that refills a restored server, may send what has already expired."""
    if any(each.record.time < cutoff(now) for each in entries):
        before = cutoff(clock.trusted(now))
        for user in User.objects.filter(pk=student, created__lt=_moment(before)):
            _expire(user, before)


def _holding_anything_old(before: float) -> QuerySet[User]:
    """The students who have anything to expire. Locking every student in turn would keep syncs waiting."""
    old = [
        _HELD.filter(Q(received__lt=before) | Q(time__lt=before)),
        Contact.objects.filter(time__lt=before),
        RefusedRecord.objects.filter(received__lt=_moment(before)),
        Opening.objects.filter(started__lt=before),
    ]
    any_of = reduce(or_, (Q(Exists(rows.filter(student=OuterRef("pk")))) for rows in old))
    return User.objects.filter(any_of, created__lt=_moment(before))


def _expire_arrangements(before: float) -> None:
    """Deletes who was in a class, who was set what and on which terms, and the staff's log."""
    over = Assignment.objects.filter(Q(closes__lt=before) | Q(closes=None, opens__lt=before))
    delete_in_steps(ExtraTime.objects.filter(assignment__in=over))
    delete_in_steps(Reopening.objects.filter(until__lt=before))
    delete_in_steps(Stay.objects.filter(left__lt=before))
    delete_in_steps(StaffAction.objects.filter(time__lt=_moment(before)))
    delete_in_steps(Assignment.chosen.through.objects.filter(assignment__in=over))


def _expire(student: User, before: float) -> Expired:
    due = _due(student, before)
    *earlier, last = list(batches(due)) or [[]]
    for some in earlier:
        with short_transaction():
            log.lock(student.pk)
            log.blank(student.pk, some)
            _forget_expired(student, before)
    with short_transaction():
        log.lock(student.pk)
        student.contacts.filter(time__lt=before).delete()
        refused = RefusedRecord.objects.filter(student=student, received__lt=_moment(before))
        refused_ids = {id for body in refused.values_list("body", flat=True) for id in _OWN_ID.findall(body)[:1]}
        refused_ids -= set(log.known_ids(student.pk, list(refused_ids)))
        log.blank(student.pk, [*last, *sorted(refused_ids)])
        student.openings.filter(started__lt=before).delete()
        if due:
            _forget_expired(student, before)
        return Expired(len(due), refused.delete()[0])


def _forget_expired(student: User, before: float) -> None:
    forget_what_followed(student)
    Score.objects.filter(student=student).expire(before)


def _due(student: User, before: float) -> list[str]:
    """The ids of the expired records. An imported one, or one dated before the account, goes by its arrival."""
    held = _HELD.filter(student=student)
    old = Q(received__lt=before) | Q(time__gte=student.created.timestamp(), time__lt=before, imported=False)
    due = set(held.filter(old).values_list("uid", flat=True))
    # An imported answer that a phone has sent back was received twice. Its sitting tells the first time.
    for uid, sitting in held.filter(imported=True, time__lt=before, received__gte=before).values_list("uid", "sitting"):
        imported = str(sitting).removeprefix(IMPORTED_SITTING)
        if imported.isdecimal() and float(imported) < before:
            due.add(uid)
    return sorted(due)


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
