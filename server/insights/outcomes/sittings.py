"""What the students of a class answered in one test."""

import math
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from notions.course.question import item_of
from notions.learner.records import Answer, SittingEnd, from_plain
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.set_work import records_open_to, times_left


class GradedAnswer(NamedTuple):
    time: float
    item: str | None  # as regraded; None if the server could not grade it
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

    @property
    def time(self) -> float:
        return self.end.time if self.end else self.replies[-1].time

    @property
    def began(self) -> float:
        return min((reply.time for reply in self.replies), default=self.time)

    @property
    def right(self) -> int:
        return sum(reply.correct for reply in self.replies)


def sittings_of(test: Assignment, school_class: SchoolClass) -> dict[int, list[StoredSitting]]:
    """Each student's sittings. The first in the list is the one that counts: the first to be finished."""
    rows = records_open_to(school_class).filter(assignment=test.id).order_by()
    # Sifted here, since the database might otherwise read each student's whole log.
    students, slug = set(test.students_in(school_class).values_list("pk", flat=True)), test.course.slug
    found: dict[int, dict[str, StoredSitting]] = {}
    for record, student, item, correct, grade in rows.plain_with("student", "graded_by__item", "correct", "grade"):
        if student not in students or record["course"] != slug:
            continue
        sitting = found.setdefault(student, {}).setdefault(record["sitting"], StoredSitting())
        if record["kind"] == Answer.kind:
            skipped, asked = record.get("response") == [], item_of(record["question"], record["version"])
            sitting.replies.append(
                GradedAnswer(record["time"], item, bool(correct), skipped, record["position"], asked)
            )
            if not sitting.release:
                sitting.release, sitting.grade = record["release"], grade
        elif isinstance(end := from_plain([record])[0], SittingEnd):
            sitting.end = end
    left = times_left(school_class)
    in_time = {pk: [each for each in own.values() if each.began <= left.get(pk, math.inf)] for pk, own in found.items()}
    return {student: _ordered(sittings) for student, sittings in in_time.items() if sittings}


def answers_in(test: Assignment, school_class: SchoolClass) -> dict[int, list[GradedAnswer]]:
    """By student, the graded answers of the sitting that counts. A student with none is left out."""
    counted = {student: sittings[0].replies for student, sittings in sittings_of(test, school_class).items()}
    graded = {student: [reply for reply in replies if reply.item] for student, replies in counted.items()}
    return {student: replies for student, replies in graded.items() if replies}


def _ordered(sittings: list[StoredSitting]) -> list[StoredSitting]:
    for sitting in sittings:
        sitting.replies.sort(key=attrgetter("position"))  # a wrong clock can give them all one time
    return sorted(sittings, key=lambda sitting: (sitting.end is None, sitting.time))
