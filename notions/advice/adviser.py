"""What to study next. The result, home, the map, the plan, the studio and the tutor's pages all ask here.

after          the main action
revision       the chapter that teaches its weakest prerequisite, if one is weak or untried; else its lesson and a retry
continuation   this chapter until it is mastered; then the most similar one that is open
deepening      harder questions here until it is mastered; then the most similar one that is open

It is never a mastered chapter, or one that is for later, while there is any other.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby

from irt.strategy import Strategy
from notions.advice import ordering
from notions.advice.standings import ChapterStanding, Need, Standings
from notions.advice.suggestions import OFFERED, Advice, Suggestion, Why
from notions.course.content import Chapter
from notions.learner.brief import Brief, Level, Purpose
from notions.learner.records import UNDATED, SittingEnd
from notions.learner.state import Past

STUCK_AFTER = 3  # quizzes in a row on one chapter
_REST = 2  # further sittings for which a chapter that the student was stuck on is left alone
_AT_ONCE = 8  # chapters whose standings are worked out together


@dataclass(frozen=True)
class Adviser:
    """`advise` in notions/advice/advising.py makes one for a learner."""

    standings: Standings
    past: Past
    after: SittingEnd | None
    now: float
    lessons_of: Callable[[Chapter], Sequence[int]] = lambda _chapter: (1,)
    weak_notions: Sequence[str] = ()  # those missed in `after`, where that is a test or a level check
    targets: Sequence[Chapter] = ()  # of the goal
    way: Sequence[Chapter] = ()
    under_the_goal: Container[str] = field(default_factory=frozenset)
    review_before: Callable[[Chapter | None], Brief | None] = lambda _chapter: None
    follows_the_way: bool = False  # its order was learned, and outranks similarity

    def advice(self) -> Advice:
        offered: dict[str, Suggestion] = {}
        for suggestion in chain(self._main(), self._others(), self._fillers()):
            if suggestion.chapter.id not in self._forbidden:
                offered.setdefault(suggestion.chapter.id, suggestion)
            if len(offered) == OFFERED:
                break
        return Advice(self.standings, tuple(offered.values()), self.after, tuple(self.way), self.follows_the_way)

    @cached_property
    def _source(self) -> Chapter | None:
        """The chapter of the last quiz, unless it has nothing to do with the goal."""
        source = self.standings.graph.chapters.get(self.after.chapter) if self.after else None
        is_a_detour = source and self.way and source.id not in self.under_the_goal
        return source if source and source.id in self.standings.playable and not is_a_detour else None

    @cached_property
    def _strategy(self) -> Strategy:
        return (self.after and self.after.strategy) or Strategy.CONTINUATION

    @cached_property
    def _forbidden(self) -> set[str]:
        return {chapter.id for chapter in self._ruled(pinned=False)}

    def _ruled(self, *, pinned: bool) -> list[Chapter]:
        rulings, chapters = self._source.rulings if self._source else (), self.standings.graph.chapters
        own = (each.chapter for each in rulings if (each.strategy, each.pinned) == (self._strategy, pinned))
        return [chapters[id] for id in own if id in chapters and chapters[id] is not self._source]

    @cached_property
    def _resting(self) -> set[str]:
        runs = groupby(end.chapter for end in self.past.recent[-STUCK_AFTER - _REST :])
        return {chapter for chapter, run in runs if len(list(run)) >= STUCK_AFTER}

    def _main(self) -> Iterator[Suggestion]:
        """At most one: the first that a rule gives."""
        source, found = self._source, None
        if source and not self.standings[source].mastery.is_mastered:
            found = next(self._for_unmastered(source), None)
        if not found and (found := next(self._moving_on(), None)):
            review = self.review_before(found.chapter) if self.way else None
            found = Suggestion(found.chapter, Why.FADING, review.notions, brief=review) if review else found
        if found:
            yield found

    def _for_unmastered(self, source: Chapter) -> Iterator[Suggestion]:
        is_stuck = [end.chapter for end in self.past.recent[-STUCK_AFTER:]] == [source.id] * STUCK_AFTER
        if is_stuck or self._strategy is Strategy.REVISION:
            yield from self._prerequisites(source)
        if is_stuck:
            nearby = (each for each in self._moving_on() if each.chapter.id not in self._resting)
            level = max(source.grade, self.standings.grade)
            yield from (Suggestion(c.chapter, Why.CHANGE, (), source) for c in nearby if c.chapter.grade <= level)
            yield self._easier_practice(source)
        elif self.standings[source].is_open:
            yield self._another_go(source)

    def _another_go(self, source: Chapter) -> Suggestion:
        if self._strategy is Strategy.REVISION:
            lesson = self._lesson_to_read(source)
            if lesson is not None:
                return Suggestion(source, Why.READ_AGAIN, lesson=lesson)
        whys = {Strategy.REVISION: Why.RETRY, Strategy.CONTINUATION: Why.KEEP_GOING, Strategy.DEEPENING: Why.HARDER}
        brief = Brief.of_chapter(source.id, harder=self._strategy is Strategy.DEEPENING)
        return Suggestion(source, whys[self._strategy], brief=brief)

    def _lesson_to_read(self, chapter: Chapter) -> int | None:
        """The next unread one, or else the one read longest ago. None if one was read since its last quiz."""
        read, last = self.past.read.get(chapter.id, {}), self.past.studied.get(chapter.id)
        if read and max(read.values()) >= (last.time if last else UNDATED):
            return None
        return min(self.lessons_of(chapter), key=lambda lesson: read.get(lesson, -1.0), default=None)

    def _easier_practice(self, chapter: Chapter) -> Suggestion:
        known = self.standings.notions(chapter.expected)
        assessed = [notion for notion in chapter.expected if known[notion].level is not None]
        if not assessed:
            return Suggestion(chapter, Why.EASIER, brief=Brief(Purpose.CHAPTER, chapter.id, level=Level.EASIER))
        weakest = min(assessed, key=lambda notion: known[notion].level or 0)
        return Suggestion(chapter, Why.EASIER, (weakest,), brief=Brief.of_notion(weakest, Level.EASIER))

    def _prerequisites(self, source: Chapter) -> Iterator[Suggestion]:
        """Those that are weak and then those that are untried. If their chapters are for later, what those build on."""
        needs = [n for n in self.standings[source].needs if n.can_be_met and (n.is_weak or not n.mastery.questions)]
        needs.sort(key=lambda need: not need.in_the_way)
        yield from self._pinned()
        yield from self._open(_providers(needs, Why.PREREQUISITE, source))
        deeper = self.standings.positions(self.standings.way_to(need.provider for need in needs if need.provider))
        for position in reversed(deeper):
            yield from self._open(_providers(position.obstacles, Why.FOUNDATION, position.chapter))

    def _pinned(self) -> Iterator[Suggestion]:
        pinned = (Suggestion(chapter, Why.PINNED) for chapter in self._ruled(pinned=True))
        return self._open(each for each in pinned if not self.way or each.chapter.id in self.under_the_goal)

    def _moving_on(self) -> Iterator[Suggestion]:
        """The open chapters but for the last one, the best first. With a goal, only those on the way to it."""
        others = [] if self.follows_the_way else chain(self._pinned(), self._open(self._unfinished_business()))
        if self.way:
            yield from (each for each in others if each.chapter in self.way)
            yield from self._open(self._on_the_way())
            yield from self._open(self._on_the_way(), even_resting=True)
        else:
            yield from chain(others, self._open(self._for_weak_notions()), self._nearest())

    def _unfinished_business(self) -> Iterator[Suggestion]:
        """The chapters that went badly and that build on the one just mastered, the latest first."""
        source, chapters = self._source, self.standings.graph.chapters
        taught = set(source.expected if source and self.standings[source].mastery.is_mastered else ())
        for end in sorted(self.past.studied.values(), key=lambda end: -end.time):
            chapter = chapters.get(end.chapter)
            if chapter and chapter.grade <= self.standings.grade and chapter is not self._source:
                shared = tuple(notion for notion in chapter.prerequisites if notion in taught)
                if shared and end.strategy is Strategy.REVISION:
                    yield Suggestion(chapter, Why.BACK_TO_IT, shared)

    def _for_weak_notions(self) -> Iterator[Suggestion]:
        for notion in self.weak_notions:
            if chapter := self.standings.links.teacher_of(notion, self.standings.grade):
                yield Suggestion(chapter, Why.WEAK_NOTION, (notion,))

    def _on_the_way(self) -> Iterator[Suggestion]:
        ranked = {each.chapter.id: place for place, each in enumerate(() if self.follows_the_way else self._ranked)}
        steps = steps_along(self.standings, self.way, self.targets)
        for step in sorted(
            steps,
            key=lambda step: (
                not self.follows_the_way and step.chapter.grade,
                ranked.get(step.chapter.id, len(ranked)),
            ),
        ):
            if step.chapter.id in self.standings.playable:
                yield step
            elif (lesson := self._lesson_to_read(step.chapter)) is not None and step.chapter is self.way[0]:
                yield replace(step, lesson=lesson)

    def _nearest(self) -> Iterator[Suggestion]:
        """When all that is left of the student's grade is for later, what stands in its way comes before the rest."""
        standings = self.standings
        own = [each for each in self._by_distance if each.chapter.grade == standings.grade]
        yield from self._open(own)
        blocked = standings.way_to(each.chapter for each in own if each.chapter.id in standings.playable)
        for position in reversed(standings.positions(blocked)):
            yield from self._open(_providers(position.obstacles, Why.NEEDED, position.chapter))
        yield from self._open(
            each for each in self._by_distance if each.chapter.grade < standings.grade and each.why is Why.UNFINISHED
        )
        yield from self._open(
            (
                each
                for each in self._by_distance
                if each.chapter.grade <= standings.grade and each.chapter.id in self._resting
            ),
            even_resting=True,
        )
        yield from self._open(self._by_distance)
        yield from self._open(self._by_distance, even_resting=True)

    @cached_property
    def _ranked(self) -> list[Suggestion]:
        time = self.after.time if self.after else self.now
        return (
            ordering.similar(self.standings.graph, self._source, self._strategy, self.past, time)
            if self._source
            else []
        )

    @cached_property
    def _by_distance(self) -> list[Suggestion]:
        graph, grade = self.standings.graph, self.standings.grade
        return list(ordering.nearest_first(graph, grade, self._source, self._ranked, self.past))

    def _open(self, suggestions: Iterable[Suggestion], *, even_resting: bool = False) -> Iterator[Suggestion]:
        barred = self._forbidden | (set() if even_resting else self._resting)
        playable = self.standings.playable
        allowed = [
            s for s in suggestions if s.chapter.id not in barred and (s.chapter.id in playable or s.lesson is not None)
        ]
        for first in range(0, len(allowed), _AT_ONCE):
            some = allowed[first : first + _AT_ONCE]
            positions = self.standings.positions(each.chapter for each in some)
            yield from (
                s for s, position in zip(some, positions, strict=True) if position.is_open or s.lesson is not None
            )

    def _others(self) -> Iterator[Suggestion]:
        source = self._source
        if source and self._strategy is Strategy.REVISION and not self.standings[source].mastery.is_mastered:
            if self.standings[source].is_open and source.id not in self._resting:
                yield self._another_go(source)
            yield from self._prerequisites(source)
        yield from self._moving_on()
        yield from self._nearest()

    def _fillers(self) -> Iterator[Suggestion]:
        """Once nothing is open: a review, what was mastered longest ago, and what is for later."""
        every = self.standings.positions(each.chapter for each in self._by_distance)
        last = {id: end.time for id, end in self.past.studied.items()}
        mastered = [each.chapter for each in every if each.standing is ChapterStanding.MASTERED]
        mastered.sort(key=lambda chapter: last.get(chapter.id, UNDATED))
        if (
            mastered
            and len(mastered) == sum(each.mastery.level is not None for each in every)
            and (review := self.review_before(None))
        ):
            yield Suggestion(mastered[0], Why.FADING, review.notions, brief=review)
        yield from (
            Suggestion(each.chapter, Why.LATER, (each.obstacles[0].notion,))
            for each in every
            if each.standing is ChapterStanding.LATER
        )
        yield from (Suggestion(c, Why.KEEP_FRESH, brief=Brief.of_chapter(c.id, harder=True)) for c in mastered)


def _providers(needs: Iterable[Need], why: Why, needer: Chapter) -> list[Suggestion]:
    return [Suggestion(need.provider, why, (need.notion,), needer) for need in needs if need.provider]


def steps_along(standings: Standings, way: Sequence[Chapter], targets: Sequence[Chapter]) -> list[Suggestion]:
    """Each chapter of the way, with the first one after it that needs it."""
    needed_by = {n.provider: each.chapter for each in standings.positions(reversed(way)) for n in each.obstacles}
    return [
        Suggestion(chapter, Why.GOAL)
        if chapter in targets
        else Suggestion(chapter, Why.NEEDED, (), needed_by.get(chapter))
        for chapter in way
    ]
