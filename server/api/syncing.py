"""One sync: the outbox in; verdicts, missing records and current releases out."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from notions.errors import Refused
from notions.learner.records import SERVERS_OWN
from server.api.sealed_tests import for_a_device, without_sealed
from server.assignments.delivery import assignments_of
from server.classes.enrolment import grade_of, past_languages
from server.courses.models import COURSES_OF_STUDENT
from server.infra import clock
from server.infra.sql import batches, rows
from server.insights.outcomes.contacts import note_contact
from server.insights.planning.delivery import plans_of
from server.lifecycle.privacy.retention import expire_late_arrivals
from server.traces import intake, log
from server.traces.allowance import Allowance
from server.traces.models import RefusedRecord
from server.traces.protocol import Cursor, Offer, SyncReply, SyncRequest, Verdict
from server.traces.regrading import regrade_arrivals

_COURSES = f"""
    SELECT course.slug, course.language, r.title, r.digest, r.size, survey.key
    FROM courses_course course LEFT JOIN releases_release r ON r.course_id = course.id AND r.live
    LEFT JOIN usage_survey survey ON survey.course_id = course.id AND survey.closed IS NULL
    WHERE course.id IN ({COURSES_OF_STUDENT})
"""
_MOST_REFUSED = 200  # kept for each student: the latest
_STORED, _ALREADY_HAD = Verdict(status="stored"), Verdict(status="already_had")
_WAITING, _REFUSED = Verdict(status="waiting"), Verdict(status="refused")


class MustWait(Exception):
    """For an app that does not know the verdict `waiting`. Only an error makes it keep its records and stop asking."""

    def __init__(self, seconds: int) -> None:
        super().__init__("This student has sent all that a day allows. Keep the rest, and send it later.")
        self.seconds = seconds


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
    unknown = intake.unknown_versions(request.records + request.resent, languages)
    take_in = partial(intake.taken_in, now=now, languages=languages, unknown=unknown)
    read = [_read(take_in, plain, offset) for plain, offset in zip(request.records, offsets, strict=True)]
    resent = [_own_regrade(student, plain) or _read(take_in, plain, 0.0) for plain in request.resent]
    read = without_sealed(student, read + resent)
    entries = [each for each in read if type(each) is log.Entry]
    if len(entries) < len(read):
        _keep_refused(student, request.records + request.resent, read)
    allowance = Allowance(student, now, languages, {each.record.id for each in resent if type(each) is log.Entry})
    # Each batch is a transaction, so that a backlog never holds SQLite's one write lock for long.
    stored = {id for some in batches(entries) for id in log.append(student, some, grade, now, allowance.admit)}
    entries = [each for each in entries if each.record.id not in allowance.waiting]
    regrade_arrivals(student, entries)
    expire_late_arrivals(student, entries, now)

    if allowance.waiting and not request.can_wait:
        page, waiting = _page_that_confirms_nothing(allowance, cursor), _ALREADY_HAD
    else:
        held = stored - {each.record.id for each in entries if not each.as_sent}
        page, waiting = log.page_after(student, cursor, held), _WAITING
    offers = [
        Offer(course=slug, title=title, release=live, size=size) for slug, _, title, live, size, _ in courses if live
    ]
    offered = {offer.course: offer.release for offer in offers}
    assignments = [each for each in assignments_of(student, now) if each.course in offered]
    if all(
        id in allowance.resent for id in allowance.waiting
    ):  # or work that is still on the device would show as not done
        note_contact(student, assignments, now)
    reply = SyncReply(
        verdicts=list(_verdicts(read, stored, dict.fromkeys(allowance.waiting, waiting))),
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


def _page_that_confirms_nothing(allowance: Allowance, cursor: Cursor | None) -> log.Page:
    """While `more` is set an app heeds no verdict but a refusal, takes its assignments, and asks again at once."""
    page = log.page_after(allowance.student, cursor, held=set())
    if not (page.more or allowance.is_due_news()):
        raise MustWait(allowance.seconds_left)
    return page._replace(more=True)


def _names_another_course(request: SyncRequest, courses: Mapping[str, str]) -> bool:
    sent = request.records + request.resent
    return any(isinstance(plain, dict) and str(plain.get("course")) not in courses for plain in sent)


def _read(take_in: Callable[[object, float], log.Entry], plain: object, offset: float) -> log.Entry | Verdict:
    try:
        return take_in(plain, offset)
    except Refused as error:
        return Verdict(status="refused", reason=str(error))


def _own_regrade(student: int, plain: object) -> Verdict | None:
    """An app that does not know regrades sends them back after a restore. Any that the log lacks is refused."""
    if isinstance(plain, dict) and str(plain.get("kind")) in SERVERS_OWN and str(plain.get("id")).isalnum():
        return _ALREADY_HAD if log.known_ids(student, [str(plain["id"])]) else None
    return None


def _keep_refused(student: int, sent: list[object], read: list[log.Entry | Verdict]) -> None:
    every = [(plain, each) for plain, each in zip(sent, read, strict=True) if isinstance(each, Verdict) and each.reason]
    refused = {_start_of(plain): each for plain, each in every[-_MOST_REFUSED:]}
    refusals = [
        RefusedRecord(
            student_id=student,
            fingerprint=hashlib.sha256(body.encode()).hexdigest()[:32],
            reason=verdict.reason or "",
            body=body,
        )
        for body, verdict in refused.items()
    ]
    RefusedRecord.objects.bulk_create(refusals, ignore_conflicts=True)
    kept = RefusedRecord.objects.filter(student_id=student)
    kept.filter(pk__in=kept.order_by("-pk").values("pk")[_MOST_REFUSED:]).delete()


def _start_of(plain: object) -> str:
    text = ""
    for piece in json.JSONEncoder().iterencode(plain):
        if len(text := text + piece[: intake.LARGEST_RECORD - len(text)]) == intake.LARGEST_RECORD:
            break
    return text


def _verdicts(read: list[log.Entry | Verdict], stored: set[str], waiting: Mapping[str, Verdict]) -> Iterator[Verdict]:
    """Of two records with one id, only the first was stored. Only the first refusals give their reasons."""
    unclaimed, refusals = set(stored), 0
    for each in read:
        if isinstance(each, log.Entry):
            yield _STORED if each.record.id in unclaimed else waiting.get(each.record.id, _ALREADY_HAD)
            unclaimed.discard(each.record.id)
        elif each.reason:
            yield each if (refusals := refusals + 1) <= _MOST_REFUSED else _REFUSED
        else:
            yield each
