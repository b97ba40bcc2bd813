"""The notion graph: chapters linked by the notions that they share, and ranked by how much they share."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from irt.strategy import Strategy
from notions.course.content import Chapter

WITHIN_CYCLE = 0.25
ACROSS_CYCLES = 0.75


@dataclass(frozen=True)
class RankedChapter:
    chapter: Chapter
    score: float
    notions: tuple[str, ...]  # those it shares with the query, rarest first


def query_notions(chapter: Chapter, strategy: Strategy) -> frozenset[str]:
    if strategy is Strategy.CONTINUATION:
        return chapter.notions
    return frozenset(chapter.prerequisites if strategy is Strategy.REVISION else chapter.expected)


def suits(strategy: Strategy, grades_ahead: int, look_ahead: int | None) -> bool:
    """Whether a chapter that many grades above the one just finished may be offered."""
    if strategy is Strategy.REVISION:
        return grades_ahead <= 0
    if strategy is Strategy.CONTINUATION:
        return grades_ahead in (-1, 0)
    return grades_ahead >= 0 and (look_ahead is None or grades_ahead <= look_ahead)


def distance_penalty(source: Chapter, candidate: Chapter, grade_span: int) -> float:
    """Share of a candidate's score lost to the gap between the two grades."""
    weight = WITHIN_CYCLE if source.cycle == candidate.cycle else ACROSS_CYCLES
    return weight * abs(source.grade - candidate.grade) / (grade_span + 1)


def inverse_document_frequency(chapters: int, carriers: int) -> float:
    return math.log((1 + chapters) / (1 + carriers)) + 1


class NotionGraph:
    def __init__(self, chapters: Sequence[Chapter], look_ahead: int | None = None) -> None:
        self.chapters = {chapter.id: chapter for chapter in sorted(chapters, key=lambda chapter: chapter.grade)}
        self.look_ahead = look_ahead
        self.order = {chapter: place for place, chapter in enumerate(self.chapters)}
        self._carriers: dict[str, list[str]] = defaultdict(list)
        for chapter in chapters:
            for notion in chapter.notions:
                self._carriers[notion].append(chapter.id)
        self.weights = {
            notion: inverse_document_frequency(len(chapters), len(carriers))
            for notion, carriers in self._carriers.items()
        }
        grades = [chapter.grade for chapter in chapters]
        self.grade_span = max(grades) - min(grades) + 1

    def carriers(self, notion: str) -> list[Chapter]:
        return [self.chapters[chapter] for chapter in self._carriers.get(notion, ())]

    def similar(self, query: frozenset[str]) -> list[RankedChapter]:
        """Every chapter that carries a query notion, scored by the cosine of their TF-IDF vectors."""
        shared: dict[str, list[str]] = defaultdict(list)
        for notion in sorted(query, key=lambda notion: (-self.weights[notion], notion)):
            for chapter in self._carriers[notion]:
                shared[chapter].append(notion)
        norm = self._norm(query)
        return [
            RankedChapter(
                self.chapters[chapter], self._norm(notions) ** 2 / (norm * self._norms[chapter]), tuple(notions)
            )
            for chapter, notions in shared.items()
        ]

    def rank(self, source: Chapter, strategy: Strategy) -> list[RankedChapter]:
        """The chapters that the strategy allows after `source`, best first."""
        return self.best_first(
            RankedChapter(c.chapter, c.score * (1 - distance_penalty(source, c.chapter, self.grade_span)), c.notions)
            for c in self.similar(query_notions(source, strategy))
            if self.allows(source, c.chapter, strategy)
        )

    def best_first(self, candidates: Iterable[RankedChapter]) -> list[RankedChapter]:
        """Ties go to the chapter that comes first in the course, on every device."""
        return sorted(candidates, key=lambda c: (-round(c.score, 12), self.order[c.chapter.id]))

    def beside(self, source: Chapter, step: int) -> list[Chapter]:
        """The chapter that many places further in the course, if there is one."""
        return [self.chapters[id] for id, place in self.order.items() if place == self.order[source.id] + step]

    def allows(self, source: Chapter, chapter: Chapter, strategy: Strategy) -> bool:
        return chapter.id != source.id and suits(strategy, chapter.grade - source.grade, self.look_ahead)

    @cached_property
    def by_grade(self) -> dict[int, list[Chapter]]:
        return {grade: list(own) for grade, own in groupby(self.chapters.values(), key=lambda chapter: chapter.grade)}

    @cached_property
    def _norms(self) -> dict[str, float]:
        return {id: self._norm(chapter.notions) for id, chapter in self.chapters.items()}

    def _norm(self, notions: Iterable[str]) -> float:
        return math.sqrt(math.fsum(self.weights[notion] ** 2 for notion in notions))
