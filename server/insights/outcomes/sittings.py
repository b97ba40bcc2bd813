"""What the students of a class answered in one test."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from notions.learner.records import Answer, SittingEnd, from_plain
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.set_work import records_open_to


class GradedAnswer(NamedTuple):
    time: float
    item: str | None  # as regraded; None if the server could not grade it
    correct: bool
    skipped: bool
    position: int = 0


@dataclass
class StoredSitting:
    """One sitting of the test."""

    replies: list[GradedAnswer] = field(default_factory=list)  # in the order given
    end: SittingEnd | None = None

    @property
    def time(self) -> float:
        return self.end.time if self.end else self.replies[-1].time

    @property
    def right(self) -> int:
        return sum(reply.correct for reply in self.replies)


def sittings_of(test: Assignment, school_class: SchoolClass) -> dict[int, list[StoredSitting]]:
    """Each student's sittings. The first in the list is the one that counts: the first to be finished."""
    rows = records_open_to(school_class).filter(assignment=test.id).order_by()
    # Sifted here, since the database might otherwise read each student's whole log.
    students, slug = set(test.students_in(school_class).values_list("pk", flat=True)), test.course.slug
    found: dict[int, dict[str, StoredSitting]] = {}
    for record, student, item, correct in rows.plain_with("student", "graded_by__item", "correct"):
        if student not in students or record["course"] != slug:
            continue
        sitting = found.setdefault(student, {}).setdefault(record["sitting"], StoredSitting())
        if record["kind"] == Answer.kind:
            verdict = bool(correct) if item else record.get("correct", False)
            skipped = record.get("response") == []
            sitting.replies.append(GradedAnswer(record["time"], item, verdict, skipped, record["position"]))
        elif isinstance(end := from_plain([record])[0], SittingEnd):
            sitting.end = end
    return {student: _ordered(list(sittings.values())) for student, sittings in found.items()}


def answers_in(test: Assignment, school_class: SchoolClass) -> dict[int, list[GradedAnswer]]:
    """By student, the graded answers of the sitting that counts. A student with none is left out."""
    counted = {student: sittings[0].replies for student, sittings in sittings_of(test, school_class).items()}
    graded = {student: [reply for reply in replies if reply.item] for student, replies in counted.items()}
    return {student: replies for student, replies in graded.items() if replies}


def _ordered(sittings: list[StoredSitting]) -> list[StoredSitting]:
    for sitting in sittings:
        sitting.replies.sort(key=attrgetter("position"))  # a wrong clock can give them all one time
    return sorted(sittings, key=lambda sitting: (sitting.end is None, sitting.time))
