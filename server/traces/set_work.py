"""The records of a student's log that bear on what they were set, found without reading the rest."""

from collections.abc import Sequence

from django.db.models import Max

from notions.learner import records
from notions.learner.agenda import scoreless
from notions.learner.assignment import Assignment
from notions.learner.records import Answer, SittingEnd
from server.classes.models import SchoolClass
from server.traces.models import Record, Records


def records_for(student: int, given: Sequence[Assignment]) -> list[records.Record]:
    """In no order: the answers and ends of tests, and the ends of quizzes on assigned chapters, for `agenda`."""
    found = []
    if tests := [each.id for each in given if each.is_test]:
        found += Record.objects.filter(student=student, assignment__in=tests).read()
    if studied := [each for each in given if not each.is_test]:
        chapters, since = {id for each in studied for id in each.chapters}, min(each.opens for each in studied)
        ends = Record.objects.filter(student=student, kind=SittingEnd.kind, chapter__in=chapters, time__gte=since)
        found += ends.read()
        found += answers_if_scoreless(Record.objects.log_of(student), found)
    return list({record.id: record for record in found}.values())


def answers_if_scoreless(among: Records, ends: Sequence[records.Record]) -> list[records.Record]:
    """The answers of those quizzes that may have been skipped from end to end."""
    return among.filter(kind=Answer.kind, sitting__in=scoreless(ends)).read()


def begun_among(student: int, course: str, tests: Sequence[Assignment]) -> list[Assignment]:
    """Those that have answers and no end."""
    own = Record.objects.filter(student=student, assignment__in=[each.id for each in tests], course=course)
    kinds = set(own.values_list("assignment", "kind"))
    return [each for each in tests if (each.id, Answer.kind) in kinds and (each.id, SittingEnd.kind) not in kinds]


def records_open_to(school_class: SchoolClass) -> Records:
    """The records that a class's tutor may see: none made after it was archived. The caller picks the students."""
    ended = school_class.archived_at
    return Record.objects.all() if ended is None else Record.objects.filter(time__lte=ended)


def times_left(school_class: SchoolClass) -> dict[int, float]:
    """When each former student last left the class. Its tutors see no work that they began later."""
    gone = school_class.stays.exclude(student__classes=school_class).exclude(left=None)
    return dict(gone.values_list("student").annotate(Max("left")))
