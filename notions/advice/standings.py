"""Where a student stands in each chapter. Every screen, and the adviser, read it from here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial

from irt.strategy import Strategy
from notions.advice.links import Links, links_of
from notions.course.content import Chapter
from notions.course.digraph import depth_first
from notions.learner.mastery import Mastery, chapter_mastery, mastery
from notions.learner.records import SittingEnd
from notions.learner.state import Learner

WEAK_BELOW = 0.5
Levels = Callable[[list[str]], Mapping[str, Mastery]]


class ChapterStanding(StrEnum):
    MASTERED = "mastered"
    LEARNING = "learning"
    READY = "ready"
    LATER = "later"  # advice only: every chapter stays open
    NO_QUIZ = "no quiz"


@dataclass(frozen=True)
class Need:
    """A chapter's prerequisite, and the chapter to learn it in."""

    notion: str
    provider: Chapter | None  # None if the course has not taught it by then
    mastery: Mastery
    can_be_met: bool  # its provider has a quiz, comes first, and is not mastered
    is_to_come: bool  # the student's grade has yet to teach it
    is_a_slip: bool = False  # it has had one answer, and its provider no quiz

    @property
    def is_weak(self) -> bool:
        return bool(self.mastery.questions) and (self.mastery.level or 0) < WEAK_BELOW

    @property
    def in_the_way(self) -> bool:
        """What an earlier grade teaches is taken as known, until more than one answer says otherwise."""
        if self.is_to_come:
            return self.can_be_met and (self.is_weak or not self.mastery.questions)
        return self.can_be_met and self.is_weak and not self.is_a_slip


@dataclass(frozen=True)
class Position:
    chapter: Chapter
    mastery: Mastery
    needs: tuple[Need, ...]  # the weakest first
    is_coping: bool  # its last quiz went well enough to go on with

    @cached_property
    def obstacles(self) -> list[Need]:
        return [] if self.mastery.is_mastered or self.is_coping else [need for need in self.needs if need.in_the_way]

    @property
    def standing(self) -> ChapterStanding:
        if self.mastery.level is None:
            return ChapterStanding.NO_QUIZ
        if self.mastery.is_mastered:
            return ChapterStanding.MASTERED
        if self.obstacles:
            return ChapterStanding.LATER
        return ChapterStanding.LEARNING if self.mastery.questions or self.is_coping else ChapterStanding.READY

    @property
    def is_open(self) -> bool:
        """Whether it is fit to be the main action."""
        return self.standing in (ChapterStanding.LEARNING, ChapterStanding.READY)

    @property
    def providers(self) -> list[Chapter]:
        """The chapters that it builds on, first those that teach an obstacle."""
        return list(dict.fromkeys(need.provider for need in (*self.obstacles, *self.needs) if need.provider))

    def is_held_up_by(self, chapter: Chapter) -> bool:
        return any(need.provider == chapter for need in self.obstacles)


class Standings:
    """Only what is asked for is worked out, and once, so a large course costs little."""

    def __init__(
        self,
        links: Links,
        grade: int,
        studied: Mapping[str, SittingEnd],
        of_notions: Levels,
        of_chapters: Levels,
    ) -> None:
        self.graph, self.playable, self.grade, self.links = links.graph, links.playable, grade, links
        self._studied, self._of_notions, self._of_chapters = studied, of_notions, of_chapters
        self._notions: dict[str, Mastery] = {}
        self._chapters: dict[str, Mastery] = {}
        self._positions: dict[str, Position] = {}

    @classmethod
    def of(cls, learner: Learner, now: float) -> "Standings":
        outline = learner.release.outline
        levels = partial(mastery, learner, now=now), partial(chapter_mastery, learner, now=now)
        return cls(links_of(learner.release), outline.nearest_grade(learner.grade), learner.past.studied, *levels)

    def __getitem__(self, chapter: Chapter) -> Position:
        return self._positions.get(chapter.id) or self.positions([chapter])[0]

    def positions(self, chapters: Iterable[Chapter]) -> list[Position]:
        chapters = list(chapters)
        new = [chapter for chapter in chapters if chapter.id not in self._positions]
        providers = [self.links.provider(chapter, notion) for chapter in new for notion in chapter.prerequisites]
        self.notions(notion for chapter in new for notion in chapter.prerequisites)
        _fill(self._chapters, (chapter.id for chapter in (*new, *providers) if chapter), self._of_chapters)
        self._positions |= {chapter.id: self._position(chapter) for chapter in new}
        return [self._positions[chapter.id] for chapter in chapters]

    def notions(self, notions: Iterable[str]) -> Mapping[str, Mastery]:
        _fill(self._notions, notions, self._of_notions)
        return self._notions

    def way_to(self, targets: Iterable[Chapter]) -> list[Chapter]:
        """The targets that are not mastered, each after the chapters that stand in its way."""
        found, layer = dict[str, Chapter](), list(targets)
        while layer:
            unmet = [each for each in self.positions(layer) if not each.mastery.is_mastered]
            found |= {each.chapter.id: each.chapter for each in unmet}
            under = {need.provider for each in unmet for need in each.obstacles}
            layer = [chapter for chapter in under if chapter and chapter.id not in found]
        in_order = sorted(found, key=self.graph.order.__getitem__)
        before = {id: [need.provider.id for need in self._positions[id].obstacles if need.provider] for id in in_order}
        return [found[id] for id in depth_first(before)]

    def _position(self, chapter: Chapter) -> Position:
        every = (self._need(chapter, notion) for notion in chapter.prerequisites)
        needs = [need for need in every if need.provider or need.notion not in chapter.expected]
        needs.sort(key=lambda need: (not need.is_weak, need.mastery.level or 0))
        last = self._studied.get(chapter.id)
        is_coping = bool(last and last.strategy is not Strategy.REVISION)
        return Position(chapter, self._chapters[chapter.id], tuple(needs), is_coping)

    def _need(self, chapter: Chapter, notion: str) -> Need:
        if not (provider := self.links.provider(chapter, notion)):
            return Need(notion, None, self._notions[notion], can_be_met=False, is_to_come=False)
        can_be_met = self.links.comes_first(provider, chapter) and not self._chapters[provider.id].is_mastered
        is_a_slip = self._notions[notion].questions == 1 and provider.id not in self._studied
        return Need(notion, provider, self._notions[notion], can_be_met, provider.grade >= self.grade, is_a_slip)


def _fill(known: dict[str, Mastery], names: Iterable[str], levels: Levels) -> None:
    if lacking := [name for name in dict.fromkeys(names) if name not in known]:
        known.update(levels(lacking))
