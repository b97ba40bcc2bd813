"""What the students of a class answered in one test."""

import math
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from notions.course.question import item_of
from notions.learner.brief import Purpose
from notions.learner.records import Answer, SittingEnd, from_plain
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.insights.outcomes.scoring import COLUMNS, Given, Mark, Score, Scorer, Setting
from server.traces.columns import Plain
from server.traces.set_work import records_open_to, times_left


class GradedAnswer(NamedTuple):
    time: float
    item: str | None  # as regraded; None if the server could not grade it, or it does not count
    correct: bool
    skipped: bool
    position: int = 0
    asked: str = ""  # the item as it was asked


@dataclass
class StoredSitting:
    """One sitting of the test."""

    replies: list[GradedAnswer] = field(default_factory=list)  # in the order given
    end: SittingEnd | None = None
    release: str = ""  # that it was taken on
    grade: int | None = None  # the student's at the time
    score: Score = field(default_factory=lambda: Score({}, 0))

    @property
    def time(self) -> float:
        return self.end.time if self.end else self.replies[-1].time

    @property
    def began(self) -> float:
        return min((reply.time for reply in self.replies), default=self.time)


class _Row(NamedTuple):
    record: Plain
    grade: int | None
    item: str | None
    columns: list[Any]


def sittings_of(test: Assignment, school_class: SchoolClass) -> dict[int, list[StoredSitting]]:
    """Each student's sittings. The first in the list is the one that counts: the first to be finished."""
    taken = records_open_to(school_class).filter(assignment=test.id).order_by()
    if not (rows := list(taken.plain_with("student", "grade", "graded_by__item", *COLUMNS))):
        return {}
    # Sifted here, since the database might otherwise read each student's whole log.
    students, slug = set(test.students_in(school_class).values_list("pk", flat=True)), test.course.slug
    stored: dict[tuple[int, str], list[_Row]] = {}
    for record, student, grade, item, *columns in rows:
        if student in students and record["course"] == slug:
            stored.setdefault((student, record["sitting"]), []).append(_Row(record, grade, item, columns))
    found, scorer = dict[int, list[StoredSitting]](), Scorer()
    for (student, id), own in stored.items():
        found.setdefault(student, []).append(_sitting(own, Setting(slug, id, Purpose.TEST, test=test.id), scorer))
    left = times_left(school_class)
    in_time = {pk: [each for each in own if each.began <= left.get(pk, math.inf)] for pk, own in found.items()}
    return {student: _ordered(sittings) for student, sittings in in_time.items() if sittings}


def answers_in(test: Assignment, school_class: SchoolClass) -> dict[int, list[GradedAnswer]]:
    """By student, the graded answers of the sitting that counts. A student with none is left out."""
    counted = {student: sittings[0].replies for student, sittings in sittings_of(test, school_class).items()}
    graded = {student: [reply for reply in replies if reply.item] for student, replies in counted.items()}
    return {student: replies for student, replies in graded.items() if replies}


def _sitting(rows: list[_Row], setting: Setting, scorer: Scorer) -> StoredSitting:
    answers = {row.record["id"]: row for row in rows if row.record["kind"] == Answer.kind}
    ends = from_plain(row.record for row in rows if row.record["kind"] == SittingEnd.kind)
    end = min((each for each in ends if isinstance(each, SittingEnd)), key=attrgetter("time"), default=None)
    given = [Given.of(row.record, *row.columns) for row in answers.values()]
    sitting = StoredSitting(end=end, score=scorer.score(setting, given, is_ended=end is not None))
    for id, mark in sitting.score.marks.items():
        record, grade, item, _ = answers[id]
        skipped, asked = record["response"] == [], item_of(record["question"], record["version"])
        counted = item if mark in (Mark.RIGHT, Mark.WRONG) else None
        sitting.replies.append(
            GradedAnswer(record["time"], counted, mark is Mark.RIGHT, skipped, record["position"], asked)
        )
        if not sitting.release:
            sitting.release, sitting.grade = record["release"], grade
    return sitting


def _ordered(sittings: list[StoredSitting]) -> list[StoredSitting]:
    return sorted(sittings, key=lambda sitting: (sitting.end is None, sitting.time))
