"""The records of a student's log that bear on what they were set, found without reading the rest."""

from collections.abc import Sequence

from django.db.models import QuerySet

from notions.learner import records
from notions.learner.assignment import Assignment
from notions.learner.records import SittingEnd
from server.classes.models import SchoolClass
from server.infra.prepared import Prepared
from server.traces.body_keys import ChapterKey, key_of
from server.traces.learners import records_from
from server.traces.models import Record

_ENDS = Record.objects.filter(kind=SittingEnd.kind)

_of_test = Prepared(
    lambda student, test: Record.objects.filter(student=student, assignment=test).values_list("body"), int, str
)
_ends_of_test = Prepared(
    lambda student, test: _ENDS.filter(student=student, assignment=test).values_list("course"), int, str
)


def records_for(student: int, given: Sequence[Assignment]) -> list[records.Record]:
    """In no order: the answers and ends of tests, and the ends of quizzes on assigned chapters."""
    bodies = {body for each in given if each.is_test for (body,) in _of_test(student, each.id)}
    if studied := [each for each in given if not each.is_test]:
        keys = {key_of(chapter) for each in studied for chapter in each.chapters}
        ends = _ENDS.filter(student=student, time__gte=min(each.opens for each in studied))
        bodies.update(ends.alias(chapter=ChapterKey("body")).filter(chapter__in=keys).values_list("body", flat=True))
    return records_from(bodies)


def has_ended(student: int, test: Assignment) -> bool:
    return (test.course,) in _ends_of_test(student, test.id)


def records_open_to(school_class: SchoolClass) -> QuerySet[Record]:
    """To be narrowed to its students. What they do after it is archived is their next tutor's to see."""
    ended = school_class.archived_at
    return Record.objects.all() if ended is None else Record.objects.filter(time__lte=ended)
