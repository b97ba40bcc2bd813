"""What the students of a class did on assigned chapters."""

from collections import defaultdict
from typing import Any

from notions.learner.records import Regrade, SittingEnd
from notions.learner.regrades import regraded
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.models import Record, Records
from server.traces.set_work import records_open_to

Owned = tuple[Any, ...]  # a record, and its student


def first_quizzes(assignment: Assignment, school_class: SchoolClass) -> dict[int, list[SittingEnd]]:
    """By student, the end of their first quiz on each chapter since the opening, with its score as regraded."""
    since = Record.objects.filter(course=assignment.course.slug, time__gte=assignment.opens)
    students = assignment.students_in(school_class).values("pk")
    rows = since & records_open_to(school_class)
    rows = rows.filter(kind=SittingEnd.kind, student__in=students, chapter__in=assignment.chapters)
    latest_first = sorted(rows.read_with("student"), key=lambda owned: -owned[0].time)
    ends = {(student, end.chapter, end.purpose): (end, student) for end, student in latest_first}.values()
    logs = defaultdict(list)
    for record, student in [*ends, *_corrections(since, {end.sitting for end, _ in ends})]:
        logs[student].append(record)
    return {student: [each for each in regraded(log) if isinstance(each, SittingEnd)] for student, log in logs.items()}


def _corrections(since: Records, sittings: set[str]) -> list[Owned]:
    """The regrades in those sittings, and the answers that they concern."""
    regrades = [owned for owned in since.filter(kind=Regrade.kind).read_with("student") if owned[0].sitting in sittings]
    students, ids = {student for _, student in regrades}, {regrade.answer for regrade, _ in regrades}
    return [*regrades, *Record.objects.filter(student__in=students, uid__in=ids).read_with("student")]
