"""Carries out regrade orders, and reads a log as they leave it.

An answer is never changed: a `Regrade` joins the log and goes to every device. The row's `graded_by` and `correct`
change in the same commit, so that queries need not know of regrades.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db.models import F, Q

from notions.course.question import item_of
from notions.learner import records
from notions.learner.records import Answer, Regrade
from notions.learner.regrades import regraded
from server.accounts.models import Role, User
from server.courses.models import Course
from server.infra.short_transactions import short_transaction
from server.infra.sql import batches, rows
from server.traces import intake, log
from server.traces.models import Record, RegradeOrder

_OLD_ITEMS = """
    SELECT old_item FROM traces_regradeorder o JOIN courses_course c ON c.id = course_id WHERE slug = %s
    AND state IN (%s, %s)
"""
_AT_ONCE = 25
_IN_FORCE, _SAME_KEY = RegradeOrder.State.IN_FORCE.value, RegradeOrder.State.SAME_KEY.value


class _Stored(NamedTuple):
    answer: Answer
    student: int
    item: str | None  # that it is graded by now
    version: str | None
    correct: bool | None
    grade: int | None
    received: float


class _Change(NamedTuple):
    row: _Stored
    answer: Answer  # with its new version and verdict
    followed: list[RegradeOrder]
    flips: bool  # from wrong to right, or back


def records_of(student: int, course: str) -> list[records.Record]:
    """A student's records as their devices replay them: in order, with regrades applied."""
    stored = Record.objects.log_of(student).filter(course=course).read()
    return sorted(regraded(stored), key=records.replay_order)


def graded_records_of(student: int, course: str) -> list[records.Record]:
    """As `records_of`, without the answers that the server could not grade."""
    rows = Record.objects.log_of(student).filter(course=course).exclude(kind=Answer.kind, graded_by=None)
    return sorted(regraded(rows.read()), key=records.replay_order)


def regrade_arrivals(student: int, entries: Sequence[log.Entry]) -> None:
    """A phone that was offline goes on answering by the old key."""
    answers = [each.record for each in entries if each.vouched and isinstance(each.record, Answer)]
    for slug in {answer.course for answer in answers}:
        old = {item for (item,) in rows(_OLD_ITEMS, slug, _IN_FORCE, _SAME_KEY)}
        if old and (ids := [answer.id for answer in answers if answer.item in old]):
            course = Course.objects.get(slug=slug)
            _settle(student, ids, course, _orders(course))


def regrade_course(course: Course) -> int:
    """Also grades the answers whose version was unknown when they came. Returns how many answers it dealt with.

    If it is cut short, running it again completes it. It takes the write lock only for answers that would change,
    since those whose version stays unknown come up again every night.
    """
    orders, due = _orders(course), dict[int, list[str]]()
    concerned = Record.objects.filter(Q(graded_by__item__in=orders) | Q(graded_by=None), course=course.slug)
    for student, id in concerned.with_response().values_list("student_id", "uid"):
        due.setdefault(student, []).append(id)
    return sum(
        _settle(student, [each.answer.id for each in _changes(student, some, course, orders)], course, orders)
        for student, ids in due.items()
        for some in batches(ids)
    )


def _orders(course: Course) -> dict[str, RegradeOrder]:
    """An order for a new key is by today's rules too, so it takes the place of one for the same key."""
    orders = course.regrades.filter(state__in=(_IN_FORCE, _SAME_KEY))
    return {order.old_item: order for order in sorted(orders, key=lambda order: order.state == _IN_FORCE)}


def _settle(student: int, ids: Sequence[str], course: Course, orders: Mapping[str, RegradeOrder]) -> int:
    """A few answers to a commit, so that syncs go on."""
    return sum(_settle_some(student, ids[at : at + _AT_ONCE], course, orders) for at in range(0, len(ids), _AT_ONCE))


@short_transaction()
def _settle_some(student: int, ids: Sequence[str], course: Course, orders: Mapping[str, RegradeOrder]) -> int:
    log.lock(student)
    for change in (changes := _changes(student, ids, course, orders)):
        _carry_out(change, course)
    return len(changes)


def _changes(student: int, ids: Sequence[str], course: Course, orders: Mapping[str, RegradeOrder]) -> list[_Change]:
    own = Record.objects.filter(student=student, course=course.slug, kind=Answer.kind)
    columns = "student", "graded_by__item", "graded_by__version", "correct", "grade", "received"
    found = [_Stored(*row) for row in own.filter(uid__in=ids).read_with(*columns)]
    if any(row.item is None for row in found) and not _may_see(student, course):
        found = [row for row in found if row.item]
    found.sort(key=lambda row: row.item or "")  # two commits then lock the orders in one sequence, and cannot deadlock
    named = [records.to_plain(row.answer) for row in found if row.item is None and row.answer.item not in orders]
    unknown = intake.unknown_versions(named, [course.slug])
    due = (
        row
        for row in found
        if (row.item in orders if row.item else (course.slug, row.answer.question, row.answer.version) not in unknown)
    )
    return [change for row in due if (change := _change(row, course, orders))]


def _may_see(student: int, course: Course) -> bool:
    visible = Course.objects.visible_to(User(pk=student, role=Role.STUDENT))
    return visible.filter(pk=course.pk).exists() or course.past_students.filter(student=student).exists()


def _change(row: _Stored, course: Course, orders: Mapping[str, RegradeOrder]) -> _Change | None:
    answer = row.answer
    followed = _followed(row.item or answer.item, orders)
    versions = [order.version for order in followed if order.state == _IN_FORCE]
    new = replace(answer, version=versions[-1] if versions else row.version or answer.version)
    if (correct := intake.verdict(new, {course.slug: course.language}, as_shown=not followed)) is None:
        return None
    flips = correct != (bool(row.correct) if row.item else answer.correct)
    return _Change(row, replace(new, correct=correct), followed, flips) if versions or flips or not row.item else None


def _carry_out(change: _Change, course: Course) -> None:
    row, answer, followed, flips = change
    _tell_devices(row, answer)  # even a first verdict, since reports renew when the log grows
    if followed:
        counts = {"answers": F("answers") + 1, "changed": F("changed") + int(flips)}
        RegradeOrder.objects.filter(pk=followed[0].pk).update(**counts)
    version = course.versions.filter(question=answer.question, version=answer.version).values("pk")
    stored = Record.objects.filter(student=row.student, uid=answer.id)
    stored.update(graded_by=version, correct=None if answer.skipped else answer.correct)


def _followed(item: str, orders: Mapping[str, RegradeOrder]) -> list[RegradeOrder]:
    """A key may have been corrected more than once."""
    followed = []
    while (order := orders.get(item)) and order not in followed:
        followed.append(order)
        item = item_of(order.question, order.version) if order.state == _IN_FORCE else item
    return followed


def _tell_devices(row: _Stored, answer: Answer) -> None:
    """The regrade takes the answer's time, sitting and receipt, so that the two expire together."""
    regrade = Regrade(
        id=records.new_id(),
        course=answer.course,
        time=answer.time,
        sitting=answer.sitting,
        question=answer.question,
        version=answer.version,
        answer=answer.id,
        correct=answer.correct,
        turn=log.last_number(row.student),
    )
    log.append(row.student, [log.entry(regrade)], row.grade, row.received)
