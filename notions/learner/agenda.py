"""Where a student stands with what they were set: a function of their assignments, their records and the time."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from enum import StrEnum

from notions.learner.assignment import Assignment
from notions.learner.brief import Purpose
from notions.learner.records import Answer, Record, SittingEnd, replay_order


class Stage(StrEnum):
    """In the order of a home screen."""

    BEGUN = "begun"  # a test with answers and no end
    DUE = "due"
    OVERDUE = "overdue"  # chapters can still be done, late
    UPCOMING = "upcoming"
    DONE = "done"
    MISSED = "missed"  # a test that closed before it was begun


@dataclass(frozen=True)
class Task:
    assignment: Assignment
    stage: Stage
    ends: tuple[SittingEnd, ...]  # the earliest first: each go at a test, or the first finish of each chapter
    left: tuple[str, ...] = ()  # assigned chapters still to do

    @property
    def late(self) -> bool:
        """A test is late if its first sitting is; assigned chapters are late if any of them is."""
        deciding = self.ends[:1] if self.assignment.is_test else self.ends
        return any(self.assignment.is_late(end.time) for end in deciding)

    @property
    def to_do(self) -> bool:
        return self.stage in (Stage.BEGUN, Stage.DUE, Stage.OVERDUE)


def agenda(
    assignments: Iterable[Assignment], records: Iterable[Record], now: float, playable: Container[str] | None = None
) -> list[Task]:
    """The most pressing first. Of `records`, sitting ends matter, and the answers of tests and of `scoreless` quizzes.

    `playable` has the chapters that the release can give a quiz on (`outline.pools`). No other is asked for.
    """
    of_test, of_chapter = defaultdict[str, list[Record]](list), defaultdict[str, list[Record]](list)
    for record in without_skipped_quizzes(records):
        if isinstance(record, Answer | SittingEnd) and record.assignment:
            of_test[record.assignment].append(record)
        if isinstance(record, SittingEnd):
            of_chapter[record.chapter].append(record)

    def telling(given: Assignment) -> list[Record]:
        return of_test[given.id] if given.is_test else [end for id in given.chapters for end in of_chapter[id]]

    return sorted((task_of(given, telling(given), now, playable) for given in assignments), key=_urgency)


def scoreless(records: Iterable[Record]) -> list[str]:
    """The ids of the quizzes with no right answer. Only their answers tell whether they were tried at all."""
    ends = (record for record in records if isinstance(record, SittingEnd))
    return [end.sitting for end in ends if end.purpose is Purpose.CHAPTER and not end.right]


def without_skipped_quizzes(records: Iterable[Record]) -> list[Record]:
    """Leaves out the end of a chapter's quiz in which every question was skipped: that is no work done."""
    records = list(records)
    answers = [record for record in records if isinstance(record, Answer) and record.purpose is Purpose.CHAPTER]
    skipped = {answer.sitting for answer in answers} - {answer.sitting for answer in answers if not answer.skipped}
    return [record for record in records if not (isinstance(record, SittingEnd) and record.sitting in skipped)]


def task_of(
    assignment: Assignment, records: Iterable[Record], now: float, playable: Container[str] | None = None
) -> Task:
    own = sorted((r for r in without_skipped_quizzes(records) if r.course == assignment.course), key=replay_order)
    return _test(assignment, own, now) if assignment.is_test else _chapters(assignment, own, now, playable)


def _test(test: Assignment, records: list[Record], now: float) -> Task:
    own = [record for record in records if isinstance(record, Answer | SittingEnd) and record.assignment == test.id]
    ends = tuple(record for record in own if isinstance(record, SittingEnd))
    if own:
        return Task(test, Stage.DONE if ends else Stage.BEGUN, ends)
    return Task(test, _by_the_clock(test, now, Stage.MISSED), ())


def _chapters(assignment: Assignment, records: list[Record], now: float, playable: Container[str] | None) -> Task:
    """Any quiz on the chapter since the assignment opened counts, from whichever screen it was started."""
    firsts: dict[str, SittingEnd] = {}
    for end in (record for record in records if isinstance(record, SittingEnd)):
        if end.purpose is Purpose.CHAPTER and end.chapter in assignment.chapters and end.time >= assignment.opens:
            firsts.setdefault(end.chapter, end)
    left = tuple(c for c in assignment.chapters if c not in firsts and (playable is None or c in playable))
    if left:
        return Task(assignment, _by_the_clock(assignment, now, Stage.OVERDUE), tuple(firsts.values()), left)
    return Task(assignment, Stage.DONE if firsts else Stage.MISSED, tuple(firsts.values()))


def _by_the_clock(assignment: Assignment, now: float, once_closed: Stage) -> Stage:
    if now < assignment.opens:
        return Stage.UPCOMING
    return once_closed if assignment.is_late(now) else Stage.DUE


def _urgency(task: Task) -> tuple[int, float, float, str]:
    assignment = task.assignment
    time = assignment.opens if task.stage is Stage.UPCOMING else assignment.closes or math.inf
    return list(Stage).index(task.stage), time, assignment.opens, assignment.id
