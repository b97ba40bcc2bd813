"""Which grade a chapter and a test give."""

from collections.abc import Sequence
from typing import NamedTuple

from notions.course.release import Release
from notions.learner.brief import Purpose
from notions.learner.records import Answer, Record, SittingEnd
from server.insights.outcomes.levels import levels
from server.insights.outcomes.sittings import StoredSitting


class Mark(NamedTuple):
    given: int
    maximum: int
    finished: float
    evidence: str  # stays the same until another sitting counts, or one of its answers is regraded


def mark_of_chapter(records: Sequence[Record], chapter: str) -> Mark | None:
    """The best finished quiz, so that practice never costs a grade. It goes by the server's verdicts."""
    verdicts: dict[str, dict[int, bool]] = {}
    for answer in (each for each in records if isinstance(each, Answer)):
        verdicts.setdefault(answer.sitting, {}).setdefault(answer.position, answer.correct)
    marks = [
        Mark(sum(own.values()), max(end.asked, len(own)), end.time, _evidence(end, list(own.values())))
        for end in records
        if isinstance(end, SittingEnd) and end.purpose is Purpose.CHAPTER and end.chapter == chapter
        if (own := verdicts.get(end.sitting))
    ]
    return max(marks, key=lambda mark: (mark.given / mark.maximum, -mark.finished), default=None)


def mark_of_test(sitting: StoredSitting, chapters: Sequence[str], release: Release | None, grade: int) -> Mark | None:
    """The level that the tutor sees, since a test adapts until everyone has about half right.

    Questions that the time did not reach count for nothing, or stopping after a good start would pay.
    """
    if not (sitting.end and (asked := max(sitting.end.asked, len(sitting.replies)))):
        return None
    (level,) = levels([sitting], chapters, release, grade)
    percent = level.likely * len(sitting.replies) / asked if level else 100 * sitting.right / asked
    verdicts = [reply.correct for reply in sitting.replies]
    return Mark(round(percent), 100, sitting.end.time, _evidence(sitting.end, verdicts))


def _evidence(end: SittingEnd, verdicts: list[bool]) -> str:
    return ascii([end.sitting, "".join("01"[each] for each in verdicts)])
