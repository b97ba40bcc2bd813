"""The quizzes by which a class did its assigned chapters."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models.expressions import RawSQL

from notions.course.content import QUIZ_LENGTH
from notions.learner.brief import Purpose
from notions.learner.records import Answer, SittingEnd
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.infra.sql import batches, placeholders
from server.insights.outcomes.scoring import COLUMNS, Given, Score, Scorer, Setting
from server.traces.models import Record, Records
from server.traces.set_work import records_open_to, times_left

# A quiz's answers nearly always come just before its end, where they are found without reading the whole log.
_JUST_BEFORE = """
    SELECT a.id FROM traces_record e JOIN traces_record a ON a.student_id = e.student_id
    AND a.number BETWEEN e.number - 50 AND e.number AND a.sitting = e.sitting WHERE e.id IN
"""
_Answers = dict[tuple[int, str], list[Given]]  # by student and sitting


class ScoredQuiz(NamedTuple):
    end: SittingEnd
    score: Score


class _End(NamedTuple):
    record: SittingEnd
    student: int
    pk: int

    @property
    def key(self) -> tuple[int, str]:
        return self.student, self.record.sitting


def first_quizzes(assignment: Assignment, school_class: SchoolClass) -> dict[int, dict[str, ScoredQuiz]]:
    """By student and chapter, their first quiz since the opening in which they tried a question."""
    rows = records_open_to(school_class).filter(
        kind=SittingEnd.kind,
        student__in=assignment.students_in(school_class).values("pk"),
        chapter__in=assignment.chapters,
        course=assignment.course.slug,
        time__gte=assignment.opens,
    )
    left, every = times_left(school_class), map(_End._make, rows.order_by("time", "uid").read_with("student", "pk"))
    ends = [e for e in every if e.record.purpose is Purpose.CHAPTER and e.record.time <= left.get(e.student, math.inf)]
    firsts = list({(end.student, end.record.chapter): end for end in reversed(ends)}.values())
    answers, scorer, found = _answers_of(firsts), Scorer(), defaultdict[int, dict[str, ScoredQuiz]](dict)
    untried = {(end.student, end.record.chapter) for end in firsts if not _is_tried(answers.get(end.key, []))}
    answers |= _answers_of([end for end in ends if (end.student, end.record.chapter) in untried])
    for end in ends:
        record, own = end.record, answers.get(end.key, [])
        if record.chapter not in found[end.student] and _is_tried(own):
            setting = Setting(record.course, record.sitting, record.purpose, record.chapter)
            found[end.student][record.chapter] = ScoredQuiz(record, scorer.score(setting, own, is_ended=True))
    return found


def _is_tried(answers: Sequence[Given]) -> bool:
    return not all(each.skipped for each in answers)


def _answers_of(ends: Sequence[_End]) -> _Answers:
    found: _Answers = {}
    for some in batches(ends):
        rows = Record.objects.filter(course=some[0].record.course)
        found |= _read(rows.filter(pk__in=RawSQL(_JUST_BEFORE + placeholders(some), [end.pk for end in some])))
    # The device's count only says where more may be found.
    short = [end for end in ends if len(found.get(end.key, [])) < min(end.record.asked, QUIZ_LENGTH)]
    for some in batches(short):
        rows = Record.objects.filter(course=some[0].record.course, student__in={end.student for end in some})
        found |= _read(rows.filter(sitting__in=[end.record.sitting for end in some]))
    return found


def _read(rows: Records) -> _Answers:
    found: _Answers = {}
    for answer, student, *columns in rows.filter(kind=Answer.kind).plain_with("student", *COLUMNS):
        found.setdefault((student, answer["sitting"]), []).append(Given.of(answer, *columns))
    return found
