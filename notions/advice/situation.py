"""What advice is worked out from: where a student stands, what they have just done, and where they are heading."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice

from irt.strategy import Strategy
from notions.advice import ordering
from notions.advice.route import Route
from notions.advice.standings import Standings
from notions.advice.suggestions import Suggestion
from notions.course.content import Chapter
from notions.learner.brief import Brief
from notions.learner.past import Past
from notions.learner.records import UNDATED, SittingEnd

STUCK_AFTER = 3  # quizzes in a row on one chapter
_REST = 2  # further sittings for which a chapter that the student was stuck on is left alone
_AT_ONCE = 8  # chapters whose standings are worked out together


@dataclass(frozen=True)
class Situation:
    standings: Standings
    past: Past
    after: SittingEnd | None  # the sitting that the advice follows from
    route: Route | None = None  # to a goal that is not yet reached
    missed: Sequence[Suggestion] = ()  # where to work on what `after` showed, if it was a test or a level check
    tested: Sequence[Chapter] = ()  # of a goal whose date is still to come
    lessons_of: Callable[[Chapter], Sequence[int]] = lambda _chapter: (1,)
    review_of: Callable[[Container[str] | None], Brief | None] = lambda _notions: None
    has_questions: Callable[[Brief], bool] = lambda _brief: True

    @cached_property
    def source(self) -> Chapter | None:
        """The chapter of the last quiz, unless it has nothing to do with the goal."""
        source = self.standings.graph.chapters.get(self.after.chapter) if self.after else None
        return source if source and source.id in self.standings.playable and not self.is_a_detour(source) else None

    @property
    def unmastered(self) -> Chapter | None:
        """The source, while it is not mastered."""
        return self.source if self.source and not self.standings[self.source].mastery.is_mastered else None

    @property
    def strategy(self) -> Strategy:
        return (self.after and self.after.strategy) or Strategy.CONTINUATION

    def is_a_detour(self, chapter: Chapter) -> bool:
        return self.route is not None and chapter.id not in self.route.under

    def is_stuck_on(self, chapter: Chapter) -> bool:
        return [end.chapter for end in self.past.recent[-STUCK_AFTER:]] == [chapter.id] * STUCK_AFTER

    @cached_property
    def resting(self) -> set[str]:
        runs = groupby(end.chapter for end in self.past.recent[-STUCK_AFTER - _REST :])
        return {chapter for chapter, run in runs if len(list(run)) >= STUCK_AFTER}

    @cached_property
    def pinned(self) -> list[Chapter]:
        return [chapter for chapter in self._ruled(pinned=True) if not self.is_a_detour(chapter)]

    @cached_property
    def forbidden(self) -> set[str]:
        return {chapter.id for chapter in self._ruled(pinned=False)}

    @cached_property
    def similar(self) -> list[Suggestion]:
        if not (self.source and self.after):
            return []
        return ordering.similar(self.standings.graph, self.source, self.strategy, self.past, self.after.time)

    def by_distance(self) -> Iterator[Suggestion]:
        return ordering.nearest_first(self.standings.graph, self.standings.grade, self.source, self.similar, self.past)

    def lesson_to_read(self, chapter: Chapter) -> int | None:
        """The next unread one, or else the one read longest ago. None if one was read since its last quiz."""
        read, last = self.past.read.get(chapter.id, {}), self.past.studied.get(chapter.id)
        if read and max(read.values()) >= (last.time if last else UNDATED):
            return None
        return min(self.lessons_of(chapter), key=lambda lesson: read.get(lesson, -1.0), default=None)

    def fit(self, suggestions: Iterable[Suggestion], *, even_resting: bool = False) -> Iterator[Suggestion]:
        """Those whose chapters are open, and neither forbidden nor the source."""
        barred = self.forbidden | (set() if even_resting else self.resting)
        barred |= {self.source.id} if self.source else set()
        allowed = (s for s in suggestions if s.chapter.id in self.standings.playable and s.chapter.id not in barred)
        while some := list(islice(allowed, _AT_ONCE)):
            positions = self.standings.positions(each.chapter for each in some)
            yield from (each for each, position in zip(some, positions, strict=True) if position.is_open)

    def _ruled(self, *, pinned: bool) -> list[Chapter]:
        rulings, chapters = self.source.rulings if self.source else (), self.standings.graph.chapters
        own = (each.chapter for each in rulings if (each.strategy, each.pinned) == (self.strategy, pinned))
        return [chapters[id] for id in own if id in chapters and chapters[id] is not self.source]
