"""Carries out regrade orders, and reads a log as they leave it.

An answer's body is never changed: a `Regrade` joins the log and goes to every device. The row's `item` and `correct`
change in the same commit, so that queries need not know of regrades.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import F, Q

from notions.course.question import item_of
from notions.learner import records
from notions.learner.records import Answer, Regrade
from notions.learner.regrades import regraded
from server.accounts.models import Role, User
from server.courses.models import Course
from server.infra.prepared import Prepared
from server.traces import intake, log
from server.traces.learners import records_from, records_in
from server.traces.models import WITHOUT_RESPONSE, Record, RegradeOrder

_IN_FORCE = RegradeOrder.objects.filter(state=RegradeOrder.State.IN_FORCE)

_old_items = Prepared(lambda course: _IN_FORCE.filter(course__slug=course).values_list("old_item"), str)


def records_of(student: int, course: str) -> list[records.Record]:
    """A student's records as their devices replay them: in order, with regrades applied."""
    stored = records_in(Record.objects.filter(student=student, course=course))
    return sorted(regraded(stored), key=records.replay_order)


def regrade_arrivals(student: int, entries: Sequence[log.Entry]) -> None:
    """A phone that was offline goes on answering by the old key."""
    answers = [each.record for each in entries if each.vouched and isinstance(each.record, Answer)]
    for slug in {answer.course for answer in answers}:
        old = {item for (item,) in _old_items(slug)}
        if old and (ids := [answer.id for answer in answers if answer.item in old]):
            course = Course.objects.get(slug=slug)
            _settle(student, ids, course, _orders(course))


def regrade_course(course: Course) -> int:
    """Also grades the answers whose version was unknown when they came. Returns how many answers it dealt with.

    One student to a commit, so that syncs go on. If it is cut short, running it again completes it.
    """
    orders, due = _orders(course), dict[int, list[str]]()
    rows = Record.objects.filter(Q(item__in=orders) | Q(item__isnull=True), course=course.slug, kind=Answer.kind)
    for student, id in rows.exclude(WITHOUT_RESPONSE).values_list("student_id", "uid"):
        due.setdefault(student, []).append(id)
    return sum(_settle(student, ids, course, orders) for student, ids in due.items())


def _orders(course: Course) -> dict[str, RegradeOrder]:
    return {order.old_item: order for order in _IN_FORCE.filter(course=course)}


@transaction.atomic
def _settle(student: int, ids: Sequence[str], course: Course, orders: Mapping[str, RegradeOrder]) -> int:
    log.lock(student)
    own = Record.objects.filter(student=student, course=course.slug)
    rows = [row for some in log.batches(ids) for row in own.filter(kind=Answer.kind, uid__in=some)]
    if any(row.item is None for row in rows) and not _may_see(student, course):
        rows = [row for row in rows if row.item]
    rows.sort(key=lambda row: row.item or "")  # so that two commits count on the orders in the same sequence
    return sum(_regrade(row, course, orders) for row in rows if row.item is None or row.item in orders)


def _may_see(student: int, course: Course) -> bool:
    visible = Course.objects.visible_to(User(pk=student, role=Role.STUDENT))
    return visible.filter(pk=course.pk).exists() or course.past_students.filter(student=student).exists()


def _regrade(row: Record, course: Course, orders: Mapping[str, RegradeOrder]) -> bool:
    (answer,) = records_from([row.body])
    assert isinstance(answer, Answer)
    followed = _followed(row.item or answer.item, orders)
    new = replace(answer, version=followed[-1].version) if followed else answer
    if (correct := intake.verdict(new, {course.slug: course.language})) is None:
        return False
    changed = correct != (bool(row.correct) if row.item else answer.correct)
    if followed or changed:
        _tell_devices(row, replace(new, correct=correct))
    if followed:
        counts = {"answers": F("answers") + 1, "changed": F("changed") + int(changed)}
        RegradeOrder.objects.filter(pk=followed[0].pk).update(**counts)
    Record.objects.filter(pk=row.pk).update(item=new.item, correct=None if answer.skipped else correct)
    return True


def _followed(item: str, orders: Mapping[str, RegradeOrder]) -> list[RegradeOrder]:
    """A key may have been corrected more than once."""
    followed = []
    while (order := orders.get(item)) and order not in followed:
        followed.append(order)
        item = item_of(order.question, order.version)
    return followed


def _tell_devices(row: Record, answer: Answer) -> None:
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
        turn=log.last_number(row.student_id),
    )
    log.append(row.student_id, [log.entry(regrade)], row.grade, row.received)
