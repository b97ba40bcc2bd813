"""One sync: the outbox in; verdicts, missing records and current releases out."""

import hashlib
import json
from collections.abc import Iterator, Mapping

from notions.errors import Refused
from notions.learner.records import Regrade
from server.api.sealed_tests import for_a_device, without_sealed
from server.assignments.delivery import assignments_of
from server.classes.enrolment import grade_of, past_languages
from server.courses.models import COURSES_OF_STUDENT
from server.infra import clock
from server.infra.sql import rows
from server.insights.outcomes.contacts import note_contact
from server.insights.planning.delivery import plans_of
from server.lifecycle.privacy.retention import expire_late_arrivals
from server.traces import intake, log
from server.traces.models import RefusedRecord
from server.traces.protocol import Offer, SyncReply, SyncRequest, Verdict
from server.traces.regrading import regrade_arrivals

_COURSES = f"""
    SELECT course.slug, course.language, r.title, r.digest, r.size, survey.key
    FROM courses_course course LEFT JOIN releases_release r ON r.course_id = course.id AND r.live
    LEFT JOIN usage_survey survey ON survey.course_id = course.id AND survey.closed IS NULL
    WHERE course.id IN ({COURSES_OF_STUDENT})
"""
_MOST_REFUSED = 200  # kept for each student: the latest
_STORED, _ALREADY_HAD = Verdict(status="stored"), Verdict(status="already_had")


def sync(student: int, request: SyncRequest, now: float) -> bytes:
    """A `SyncReply`, as JSON. All that it confirms is committed, and the same request again changes nothing."""
    grade, courses, cursor = grade_of(student, choosing=request.grade), rows(_COURSES, student), request.cursor
    restored = cursor is not None and not log.holds(student, cursor)
    if restored:
        cursor = None

    clock.note_witness(request.clock, now)
    languages, offsets = {slug: language for slug, language, *_ in courses}, intake.offsets_of(request, now)
    if _names_another_course(request, languages):
        languages |= past_languages(student)
    read = [_read(plain, offset, now, languages) for plain, offset in zip(request.records, offsets, strict=True)]
    read += [_own_regrade(student, plain) or _read(plain, 0.0, now, languages) for plain in request.resent]
    read = without_sealed(student, read)
    entries = [each for each in read if type(each) is log.Entry]
    if len(entries) < len(read):
        _keep_refused(student, request.records + request.resent, read)
    stored = log.append(student, entries, grade, now)
    regrade_arrivals(student, entries)
    expire_late_arrivals(student, entries, now)

    page = log.page_after(student, cursor, held=stored - {each.record.id for each in entries if not each.as_sent})
    offers = [
        Offer(course=slug, title=title, release=live, size=size) for slug, _, title, live, size, _ in courses if live
    ]
    offered = {offer.course: offer.release for offer in offers}
    assignments = [each for each in assignments_of(student, now) if each.course in offered]
    note_contact(student, assignments, now)
    reply = SyncReply(
        verdicts=list(_verdicts(read, stored)),
        records=list(map(for_a_device, page.records)),
        cursor=page.cursor,
        more=page.more,
        restored=restored,
        courses=sorted(offers, key=lambda offer: offer.title),
        assignments=[each for each in assignments if not each.sealed],
        sealed_tests=[each for each in assignments if each.sealed],
        plans=[each for each in plans_of(student) if each.release == offered.get(each.course)],
        surveys={slug: survey for slug, *_, survey in courses if survey},
        grade=grade,
        time=now,
    )
    return reply.model_dump_json().encode()


def _names_another_course(request: SyncRequest, courses: Mapping[str, str]) -> bool:
    sent = request.records + request.resent
    return any(isinstance(plain, dict) and str(plain.get("course")) not in courses for plain in sent)


def _read(plain: object, offset: float, now: float, languages: Mapping[str, str]) -> log.Entry | Verdict:
    try:
        return intake.taken_in(plain, offset, now, languages)
    except Refused as error:
        return Verdict(status="refused", reason=str(error))


def _own_regrade(student: int, plain: object) -> Verdict | None:
    """An app that does not know regrades sends them back after a restore. Any that the log lacks is refused."""
    if isinstance(plain, dict) and plain.get("kind") == Regrade.kind and str(plain.get("id")).isalnum():
        return _ALREADY_HAD if log.known_ids(student, [str(plain["id"])]) else None
    return None


def _keep_refused(student: int, sent: list[object], read: list[log.Entry | Verdict]) -> None:
    refused = {
        json.dumps(plain): each
        for plain, each in zip(sent, read, strict=True)
        if isinstance(each, Verdict) and each.reason
    }
    refusals = [
        RefusedRecord(
            student_id=student,
            fingerprint=hashlib.sha256(body.encode()).hexdigest()[:32],
            reason=verdict.reason or "",
            body=body[: intake.LARGEST_RECORD],
        )
        for body, verdict in list(refused.items())[-_MOST_REFUSED:]
    ]
    RefusedRecord.objects.bulk_create(refusals, ignore_conflicts=True)
    kept = RefusedRecord.objects.filter(student_id=student)
    kept.filter(pk__in=kept.order_by("-pk").values("pk")[_MOST_REFUSED:]).delete()


def _verdicts(read: list[log.Entry | Verdict], stored: set[str]) -> Iterator[Verdict]:
    """Of two records with one id, only the first was stored."""
    unclaimed = set(stored)
    for each in read:
        if isinstance(each, log.Entry):
            yield _STORED if each.record.id in unclaimed else _ALREADY_HAD
            unclaimed.discard(each.record.id)
        else:
            yield each
