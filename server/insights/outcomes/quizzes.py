"""What the students of a class did on assigned chapters."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet
from pydantic_core import from_json

from notions.learner.records import Regrade, SittingEnd, from_plain
from notions.learner.regrades import regraded
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.body_keys import ChapterKey, key_of
from server.traces.models import Record
from server.traces.set_work import records_open_to

Owned = tuple[int, dict[str, Any]]  # a student, and one of their records


def first_quizzes(assignment: Assignment, school_class: SchoolClass) -> dict[int, list[SittingEnd]]:
    """By student, the end of their first quiz on each chapter since the opening, with its score as regraded."""
    since = Record.objects.filter(course=assignment.course.slug, time__gte=assignment.opens)
    students = assignment.students_in(school_class).values("pk")
    rows = (since & records_open_to(school_class)).alias(chapter=ChapterKey("body"))
    rows = rows.filter(kind=SittingEnd.kind, student__in=students, chapter__in=list(map(key_of, assignment.chapters)))
    latest_first = sorted(_read(rows), key=lambda owned: -owned[1]["time"])
    ends = {(student, end["chapter"], end.get("purpose")): (student, end) for student, end in latest_first}.values()
    logs = defaultdict(list)
    for student, record in [*ends, *_corrections(since, {end["sitting"] for _, end in ends})]:
        logs[student].append(record)
    return {
        student: [record for record in regraded(from_plain(log)) if isinstance(record, SittingEnd)]
        for student, log in logs.items()
    }


def _corrections(since: QuerySet[Record], sittings: set[str]) -> list[Owned]:
    """The regrades in those sittings, and the answers that they concern."""
    regrades = [owned for owned in _read(since.filter(kind=Regrade.kind)) if owned[1]["sitting"] in sittings]
    students, ids = {student for student, _ in regrades}, {regrade["answer"] for _, regrade in regrades}
    return regrades + _read(Record.objects.filter(student__in=students, uid__in=ids))


def _read(rows: QuerySet[Record]) -> list[Owned]:
    return [(student, from_json(body)) for student, body in rows.values_list("student", "body") if body]
