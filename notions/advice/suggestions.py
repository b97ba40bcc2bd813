"""What the adviser offers."""

from dataclasses import dataclass
from enum import StrEnum

from irt.strategy import Strategy
from notions.advice.standings import Standings
from notions.course.content import Chapter
from notions.learner.brief import Brief, Purpose
from notions.learner.records import SittingEnd

OFFERED = 3


def went_well(right: int, asked: int) -> bool:
    return 5 * right >= 4 * asked


def calls_for_harder(end: SittingEnd) -> bool:
    """After a poor score, its questions were hard enough already."""
    return end.strategy is Strategy.DEEPENING and 2 * end.right > end.asked


class Why(StrEnum):
    PREREQUISITE = "prerequisite"
    FOUNDATION = "foundation"  # of a prerequisite that is itself for later
    READ_AGAIN = "read again"
    RETRY = "retry"
    KEEP_GOING = "keep going"
    HARDER = "harder"
    EASIER = "easier"
    ALMOST = "almost"  # a third quiz in a row went well, but not well enough
    CHANGE = "change"  # from a chapter that the student is stuck on
    DOUBT = "doubt"  # of what such a chapter builds on
    BACK_TO_IT = "back to it"
    WEAK_NOTION = "weak notion"
    SHARED_NOTIONS = "shared notions"
    PINNED = "pinned"
    UNFINISHED = "unfinished"
    NEXT = "next"
    EARLIER = "earlier"
    NEEDED = "needed"
    GOAL = "goal"
    FADING = "fading"
    KEEP_FRESH = "keep fresh"
    LATER = "later"
    ESSENTIAL = "essential"


@dataclass(frozen=True)
class Suggestion:
    """It leads to `lesson` or to `brief`, or with neither, to the chapter's own screen."""

    chapter: Chapter
    why: Why
    notions: tuple[str, ...] = ()  # that the reason rests on
    because_of: Chapter | None = None  # the chapter that needs it, or that it is a change from
    lesson: int | None = None  # counted from 1, or 0 for the Essential
    brief: Brief | None = None

    @property
    def is_a_chapter(self) -> bool:
        """Or else a review or some practice, for the sake of `chapter`."""
        return not self.brief or self.brief.purpose is Purpose.CHAPTER


@dataclass(frozen=True)
class Advice:
    standings: Standings
    suggestions: tuple[Suggestion, ...]  # the main action first; fewer than three only if the course has no more
    after: SittingEnd | None = None  # the sitting that it follows from
    way: tuple[Chapter, ...] = ()  # to the goal, in order; empty without one, or once it is reached
    is_learned: bool = False  # the way is in the server's order

    @property
    def main(self) -> Suggestion | None:
        return self.suggestions[0] if self.suggestions else None

    @property
    def source(self) -> Chapter | None:
        return self.standings.graph.chapters.get(self.after.chapter) if self.after else None
