"""A class's assignments, the pressing ones first."""

from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count, Exists, OuterRef, Q

from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.set_work import records_open_to


class AssignmentState(StrEnum):
    OPEN = "Open"
    UPCOMING = "To come"
    CLOSED = "Closed"
    WITHDRAWN = "Withdrawn"


@dataclass(frozen=True)
class AssignmentRow:
    assignment: Assignment
    state: AssignmentState
    students: int
    finished: int | None  # counted for open tests only: the rest have their own page


def state_of(assignment: Assignment, now: float) -> AssignmentState:
    if assignment.withdrawn:
        return AssignmentState.WITHDRAWN
    if now < assignment.opens:
        return AssignmentState.UPCOMING
    return AssignmentState.CLOSED if assignment.closes is not None and now > assignment.closes else AssignmentState.OPEN


def rows_of(school_class: SchoolClass, now: float) -> list[AssignmentRow]:
    states = {each: state_of(each, now) for each in school_class.assignments.select_related("course")}
    everyone = school_class.students.count()
    chosen = Assignment.chosen.through.objects.filter(assignment__classes=school_class, user__classes=school_class)
    sizes = dict(chosen.values_list("assignment").annotate(Count("user")))
    finished = _finished(
        school_class, [each for each in states if each.is_test and states[each] is AssignmentState.OPEN]
    )
    rows = [
        AssignmentRow(each, state, everyone if each.everyone else sizes.get(each.pk, 0), finished.get(each.pk))
        for each, state in states.items()
    ]
    return sorted(rows, key=_order)


def _finished(school_class: SchoolClass, tests: list[Assignment]) -> dict[str, int]:
    """Two sittings by one student count once."""
    whole = [test.pk for test in tests if test.everyone]
    chosen = Assignment.chosen.through.objects.filter(assignment=OuterRef("assignment"), user=OuterRef("student"))
    ends = records_open_to(school_class).filter(assignment__in=[test.pk for test in tests], kind="sitting_end")
    ends = ends.filter(Q(assignment__in=whole) | Exists(chosen), student__in=school_class.students)
    counts = dict(ends.values_list("assignment").annotate(Count("student", distinct=True)))
    return {test.pk: counts.get(test.pk, 0) for test in tests}


def _order(row: AssignmentRow) -> tuple[int, float]:
    opens = row.assignment.opens
    return list(AssignmentState).index(row.state), opens if row.state is AssignmentState.UPCOMING else -opens
