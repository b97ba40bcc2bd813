"""One sync: the outbox in; verdicts, missing records and current releases out."""

import hashlib
import json
from collections.abc import Iterator

from notions.errors import Refused
from notions.records import Record
from server.accounts.models import User
from server.classes.enrolment import grade_of
from server.courses.models import Course
from server.releases.models import Release
from server.traces import intake, log
from server.traces.models import RefusedRecord
from server.traces.protocol import MOST_RECORDS, Cursor, Offer, SyncReply, SyncRequest, Verdict


def sync(student: User, request: SyncRequest, now: float) -> SyncReply:
    """Everything that the reply confirms is committed. Sending the same request again changes nothing."""
    if request.grade is not None and request.grade != student.chosen_grade:
        student.chosen_grade = request.grade
        student.save(update_fields=["chosen_grade"])
    courses, grade = list(Course.objects.visible_to(student)), grade_of(student)
    cursor = request.cursor
    restored = cursor is not None and not log.holds(student, cursor.number, cursor.id)
    if restored:
        cursor = None

    offset = intake.clock_offset(request.clock, now)
    read = [_read(plain, offset, now) for plain in request.records]
    read += [_read(plain, 0.0, now) for plain in request.resent]
    _keep_refused(student, request.records + request.resent, read)
    entries = intake.regraded([record for record in read if not isinstance(record, Verdict)], courses)
    stored = log.append(student, entries, grade, now)

    rows = log.past(student, cursor.number if cursor else 0, MOST_RECORDS)
    return SyncReply(
        verdicts=list(_verdicts(read, stored)),
        records=[json.loads(body) for _, _, body in rows],
        cursor=Cursor(number=rows[-1][0], id=rows[-1][1]) if rows else cursor,
        more=len(rows) == MOST_RECORDS,
        restored=restored,
        courses=_offers(courses),
        grade=grade,
        time=now,
    )


def _read(plain: object, offset: float, now: float) -> Record | Verdict:
    try:
        return intake.with_fixed_time(intake.read_record(plain), offset, now)
    except Refused as error:
        return Verdict(status="refused", reason=str(error))


def _keep_refused(student: User, sent: list[object], read: list[Record | Verdict]) -> None:
    refused = {json.dumps(plain): each for plain, each in zip(sent, read, strict=True) if isinstance(each, Verdict)}
    rows = [
        RefusedRecord(
            student=student,
            fingerprint=hashlib.sha256(body.encode()).hexdigest()[:32],
            reason=verdict.reason or "",
            body=body[: intake.LARGEST_RECORD],
        )
        for body, verdict in refused.items()
    ]
    RefusedRecord.objects.bulk_create(rows, ignore_conflicts=True)


def _verdicts(read: list[Record | Verdict], stored: set[str]) -> Iterator[Verdict]:
    """Of two records with one id, only the first was stored."""
    unclaimed = set(stored)
    for each in read:
        if isinstance(each, Verdict):
            yield each
        else:
            yield Verdict(status="stored" if each.id in unclaimed else "already_had")
            unclaimed.discard(each.id)


def _offers(courses: list[Course]) -> list[Offer]:
    live = Release.objects.filter(course__in=courses, live=True).order_by("title")
    return [
        Offer(course=course, title=title, release=digest, size=size)
        for course, title, digest, size in live.values_list("course__slug", "title", "digest", "size")
    ]
