"""Answers that were given in other tools. They are evidence on a topic, and never on a question or on ability."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from notions.course.outline import Outline
from notions.learner.attempts import was_just_shown
from notions.learner.records import UNDATED, OutsideAnswer

GUESSING_FLOOR = 0.25  # nothing is known of such a question, so it is taken for a usual one with four choices


class Bearing(NamedTuple):
    """The topics that an answer is evidence on."""

    chapter: str
    notions: tuple[str, ...]


def bearing_of(answer: OutsideAnswer, outline: Outline) -> Bearing | None:
    """None if its topic has no questions in this release.

    One on a chapter tests the chapter's notions. One on a notion is in the chapter that has most questions on it.
    """
    if (pool := outline.notion_pools.get(answer.notion)) is not None:
        ((chapter, _),) = Counter(outline.listings[place].chapter for place in pool.tolist()).most_common(1)
        return Bearing(chapter, (answer.notion,))
    if answer.chapter in outline.whole_pools:
        expected = outline.graph.chapters[answer.chapter].expected
        return Bearing(answer.chapter, tuple(notion for notion in expected if notion in outline.notion_pools))
    return None


def bearings_of(answers: Iterable[OutsideAnswer], outline: Outline) -> dict[OutsideAnswer, Bearing]:
    """For those that count in this release, in the same order. Each topic is looked up once."""
    known, found = dict[tuple[str, str], Bearing | None](), {}
    for answer in answers:
        if (topic := (answer.chapter, answer.notion)) not in known:
            known[topic] = bearing_of(answer, outline)
        if bearing := known[topic]:
            found[answer] = bearing
    return found


@dataclass(frozen=True)
class OutsideTry:
    """The last go at one activity."""

    time: float
    source: str
    chapter: str
    notions: tuple[str, ...]


@dataclass(frozen=True)
class Outside:
    tries: dict[str, OutsideTry] = field(default_factory=dict)  # by activity
    answers: int = 0  # but for those given just after the same activity's feedback
    right: int = 0

    def after(self, bearings: dict[OutsideAnswer, Bearing]) -> tuple["Outside", set[str]]:
        """Also gives the ids of the answers that came just after the same activity's feedback."""
        tries, just_shown = self.tries.copy(), set[str]()
        for answer, bearing in bearings.items():
            if (last := tries.get(answer.activity)) and was_just_shown(answer.time, last.time):
                just_shown.add(answer.id)
            tries[answer.activity] = OutsideTry(answer.time, answer.source, *bearing)
        counted = [answer.correct for answer in bearings if answer.id not in just_shown]
        return Outside(tries, self.answers + len(counted), self.right + sum(counted)), just_shown

    @cached_property
    def chapters(self) -> Counter[str]:
        """How many different activities were answered in each."""
        return Counter(each.chapter for each in self.tries.values())

    @cached_property
    def notions(self) -> Counter[str]:
        return Counter(notion for each in self.tries.values() for notion in each.notions)

    @property
    def latest(self) -> float:
        return max((each.time for each in self.tries.values()), default=UNDATED)

    def sources(self, *, chapter: str = "", notion: str = "") -> list[str]:
        """The tools whose answers count towards that topic."""
        return sorted(
            {each.source for each in self.tries.values() if chapter == each.chapter or notion in each.notions}
        )
