"""Where a student stands in the notion graph: what they know, what is next, and what stands in the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from notions.advice.recommendation import Suggestion, Why
from notions.course.content import Chapter
from notions.course.digraph import strong_components
from notions.course.outline import Outline
from notions.learner.mastery import Mastery, Standing, chapter_mastery, mastery
from notions.learner.state import Learner

SHAKY_BELOW = 0.5


class Footing(StrEnum):
    KNOWN = "known"
    STARTED = "started"
    READY = "ready"
    BLOCKED = "blocked"  # advice only: every chapter stays open
    NO_QUESTIONS = "no questions"


@dataclass(frozen=True)
class Need:
    """A chapter's prerequisite, and the chapter to learn it in."""

    notion: str
    provider: Chapter | None  # None if the course has not taught it by then
    mastery: Mastery
    in_the_way: bool


@dataclass(frozen=True)
class Place:
    chapter: Chapter
    mastery: Mastery
    needs: tuple[Need, ...]

    @property
    def obstacles(self) -> list[Need]:
        """The prerequisites in the way, weakest first. A chapter that is known, or has no quiz, has none."""
        if self.mastery.standing in (Standing.MASTERED, Standing.NOT_ASSESSED):
            return []
        return sorted((need for need in self.needs if need.in_the_way), key=lambda need: need.mastery.level or 0)

    @property
    def footing(self) -> Footing:
        if self.mastery.standing is Standing.NOT_ASSESSED:
            return Footing.NO_QUESTIONS
        if self.mastery.standing is Standing.MASTERED:
            return Footing.KNOWN
        if self.obstacles:
            return Footing.BLOCKED
        return Footing.STARTED if self.mastery.questions else Footing.READY

    @property
    def providers(self) -> list[Chapter]:
        """The chapters that it builds on, first those that teach an obstacle."""
        return list(dict.fromkeys(need.provider for need in (*self.obstacles, *self.needs) if need.provider))

    def is_held_up_by(self, chapter: Chapter) -> bool:
        return any(need.provider == chapter for need in self.obstacles)


class Links:
    """Which chapter builds on which. Only what is asked for is worked out, so a large course costs little."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._graph = outline, outline.graph
        self._order = {chapter: place for place, chapter in enumerate(self._graph.chapters)}
        self._provider = cache(self._latest_provider)
        self._preferred = cache(self._providers_by_preference)
        self._knots: dict[str, set[str]] = {}  # a chapter, with those that it needs and that need it

    def provider(self, chapter: Chapter, notion: str) -> Chapter | None:
        """A chapter that takes a notion further builds on an earlier grade, not on others that take it further."""
        return self._provider(notion, chapter.grade - (notion in chapter.expected))

    def opened_by(self, chapter: Chapter) -> list[Chapter]:
        """The chapters that build on it, in the course's order."""
        opened = {
            other.id: other
            for notion in chapter.expected
            for other in self._graph.carriers(notion)
            if notion in other.prerequisites and self.provider(other, notion) is chapter
        }
        return sorted(opened.values(), key=lambda other: self._order[other.id])

    def comes_first(self, provider: Chapter, chapter: Chapter) -> bool:
        """Of chapters that need each other, the earliest in the course comes first, so that there is a way in."""
        if provider.id not in self._outline.pools:
            return False
        return self._order[provider.id] < self._order[chapter.id] or chapter.id not in self._knot_of(provider)

    def _knot_of(self, start: Chapter) -> set[str]:
        """The chapters in a cycle with `start`. No link leads to a higher grade, so a cycle stays within one."""
        needs, waiting = dict[str, list[str]](), [start]
        while waiting:
            if (chapter := waiting.pop()).id not in needs and chapter.id not in self._knots:
                providers = (self.provider(chapter, notion) for notion in chapter.prerequisites)
                found = [
                    each for each in providers if each and each.grade == start.grade and each.id not in self._knots
                ]
                needs[chapter.id] = [each.id for each in found]
                waiting += found
        self._knots |= {id: knot for knot in strong_components(needs) for id in knot}
        return self._knots[start.id]

    def _latest_provider(self, notion: str, grade: int) -> Chapter | None:
        return next((chapter for chapter in self._preferred(notion) if chapter.grade <= grade), None)

    def _providers_by_preference(self, notion: str) -> list[Chapter]:
        """The chapters that teach a notion: first those with questions, then that introduce it, then the latest."""
        providers, pools = [c for c in self._graph.carriers(notion) if notion in c.expected], self._outline.pools
        return sorted(providers, key=lambda c: (c.id not in pools, notion in c.prerequisites, -c.grade))


def places(learner: Learner, chapters: Sequence[Chapter], now: float) -> list[Place]:
    links = Links(learner.release.outline)
    known = mastery(learner, {notion for chapter in chapters for notion in chapter.prerequisites}, now)
    levels = chapter_mastery(learner, [chapter.id for chapter in chapters], now)

    def need(chapter: Chapter, notion: str) -> Need:
        provider, held = links.provider(chapter, notion), known[notion]
        if held.level is None or held.questions:
            return Need(notion, provider, held, held.level is not None and held.level < SHAKY_BELOW)
        # What an earlier grade teaches is taken as known until answers say otherwise.
        to_come = provider is not None and provider.grade >= learner.grade and links.comes_first(provider, chapter)
        return Need(notion, provider, held, to_come)

    def needs(chapter: Chapter) -> tuple[Need, ...]:
        every = (need(chapter, notion) for notion in chapter.prerequisites)
        return tuple(need for need in every if need.provider or need.notion not in chapter.expected)

    return [Place(chapter, levels[chapter.id], needs(chapter)) for chapter in chapters]


def next_step(learner: Learner) -> Suggestion | None:
    """The last quiz's best suggestion that has not been taken up; or else where the student's grade goes on."""
    outline, past = learner.release.outline, learner.past
    if offer := past.last_offer:
        for chapter in offer.chapters:
            if chapter in outline.pools and (chapter not in past.studied or past.studied[chapter].time <= offer.time):
                return Suggestion(outline.graph.chapters[chapter], Why.SUGGESTED)
    playable = [chapter for chapter in outline.graph.chapters.values() if chapter.id in outline.pools]
    if fresh := [chapter for chapter in playable if chapter.id not in past.studied]:
        grade = min({chapter.grade for chapter in fresh}, key=lambda g: (g < learner.grade, abs(g - learner.grade)))
        return Suggestion(_way_in(Links(outline), [c for c in fresh if c.grade == grade]), Why.NEXT)
    return Suggestion(min(playable, key=lambda c: past.studied[c.id].time), Why.EARLIER) if playable else None


def _way_in(links: Links, chapters: list[Chapter]) -> Chapter:
    """The first of these chapters that has no prerequisite among the others."""
    ids = {chapter.id for chapter in chapters}

    def waits(chapter: Chapter) -> bool:
        providers = (links.provider(chapter, notion) for notion in chapter.prerequisites)
        return any(provider and provider.id in ids and links.comes_first(provider, chapter) for provider in providers)

    return next((chapter for chapter in chapters if not waits(chapter)), chapters[0])
