"""The rules of what to study next. Each is a function that yields suggestions, the best first.

after          the main action
revision       the chapter that teaches its weakest prerequisite, if one is weak or untried; else its lesson and a retry
continuation   this chapter until it is mastered; then the most similar one that is open
deepening      harder questions here until it is mastered; then the most similar one that is open

It is never a mastered chapter, or one that is for later, while there is any other.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice, takewhile

from irt.strategy import Strategy
from notions.advice.route import Route, steps_along
from notions.advice.situation import Situation
from notions.advice.standings import ChapterStanding, Need, Position
from notions.advice.suggestions import OFFERED, Suggestion, Why, calls_for_harder, went_well
from notions.course.content import Chapter
from notions.learner.brief import Brief, Level, Purpose
from notions.learner.records import UNDATED

Suggestions = Iterator[Suggestion]
_NEARBY = 40  # chapters searched for an open one off the way to a goal, so that a large course costs little
_ANOTHER_GO = {Strategy.REVISION: Why.RETRY, Strategy.CONTINUATION: Why.KEEP_GOING, Strategy.DEEPENING: Why.HARDER}


def suggestions_for(student: Situation) -> tuple[Suggestion, ...]:
    """The main action, and then two other chapters."""
    offered: dict[str, Suggestion] = {}
    for each in chain(islice(_main(student), 1), _alternatives(student), _fillers(student)):
        if each.chapter.id not in student.forbidden:
            offered.setdefault(each.chapter.id, each)
        if len(offered) == OFFERED:
            break
    return tuple(offered.values())


def _main(student: Situation) -> Suggestions:
    if source := student.unmastered:
        yield from _when_stuck(student, source) if student.is_stuck_on(source) else _to_master(student, source)
    for chapter in () if student.route else student.tested:
        yield from _review(student, chapter, set(chapter.expected))
    for each in _moving_on(student):
        if student.route:
            yield from _review(student, each.chapter, set(each.chapter.prerequisites) - set(each.chapter.expected))
        yield each


def _review(student: Situation, chapter: Chapter, notions: set[str] | None) -> Suggestions:
    if review := student.review_of(notions):
        yield Suggestion(chapter, Why.FADING, review.notions, brief=review)


def _alternatives(student: Situation) -> Suggestions:
    if source := student.unmastered:
        if student.standings[source].is_open:
            yield Suggestion(source, Why.UNFINISHED) if student.is_stuck_on(source) else _another_go(student, source)
        if student.strategy is Strategy.REVISION:
            yield from _prerequisites(student, source)
    yield from _moving_on(student)
    if student.route:
        yield from student.fit(islice(student.by_distance(), _NEARBY), even_resting=True)
        yield from _for_later(student.standings.positions(student.route.way))
    yield from _nearest(student)


def _to_master(student: Situation, source: Chapter) -> Suggestions:
    if student.strategy is Strategy.REVISION:
        yield from _prerequisites(student, source)
    if student.standings[source].is_open:
        yield _another_go(student, source)


def _another_go(student: Situation, source: Chapter) -> Suggestion:
    why, last = _ANOTHER_GO[student.strategy], student.after
    if why is Why.RETRY and (lesson := student.lesson_to_read(source)) is not None:
        return Suggestion(source, Why.READ_AGAIN, lesson=lesson)
    if why is Why.HARDER and last and not calls_for_harder(last):
        why = Why.KEEP_GOING
    return Suggestion(source, why, brief=Brief.of_chapter(source.id, harder=why is Why.HARDER))


def _prerequisites(student: Situation, source: Chapter) -> Suggestions:
    """Those that are weak and then those that are untried. If their chapters are for later, what those build on."""
    standings = student.standings
    needs = [n for n in standings[source].needs if n.can_be_met and (n.is_weak or not n.mastery.questions)]
    needs.sort(key=lambda need: (not need.is_weak, not need.in_the_way))
    yield from _pinned(student)
    yield from student.fit(_providers(needs, Why.PREREQUISITE, source), even_resting=True)
    yield from _obstacles_to(student, (need.provider for need in needs if need.provider), Why.FOUNDATION)


def _when_stuck(student: Situation, source: Chapter) -> Suggestions:
    """Anything but the same quiz a fourth time."""
    notion = _weakest_notion(student, source)
    if notion and student.after and went_well(student.after.right, student.after.asked):
        yield Suggestion(source, Why.ALMOST, (notion,), brief=Brief.of_notion(notion))
    yield from _prerequisites(student, source)
    was_reviewed = any(end.purpose is Purpose.REVIEW for end in student.past.recent)
    if student.strategy is Strategy.REVISION and not was_reviewed:
        yield from _checks(student, source)
    grade = max(source.grade, student.standings.grade)
    for each in _moving_on(student):
        builds_on_it = source in student.standings[each.chapter].providers
        if each.chapter.grade <= grade and each.chapter.id not in student.resting and not builds_on_it:
            yield replace(each, why=Why.CHANGE, notions=(), because_of=source)
    if notion:
        yield Suggestion(source, Why.EASIER, (notion,), brief=Brief.of_notion(notion, Level.EASIER))
    yield Suggestion(source, Why.EASIER, brief=Brief(Purpose.CHAPTER, source.id, level=Level.EASIER))


def _checks(student: Situation, source: Chapter) -> Suggestions:
    """A prerequisite that seems to be known may have been a lucky quiz. The one with the fewest answers comes first."""
    for need in sorted(student.standings[source].needs, key=lambda need: need.mastery.questions):
        brief = Brief(Purpose.REVIEW, notions=(need.notion,))
        if need.mastery.questions and student.has_questions(brief):
            yield Suggestion(source, Why.DOUBT, brief.notions, source, brief=brief)


def _weakest_notion(student: Situation, source: Chapter) -> str | None:
    known = student.standings.notions(source.expected)
    practisable = (notion for notion in source.expected if student.has_questions(Brief.of_notion(notion)))
    return min(practisable, key=lambda notion: known[notion].level or 0, default=None)


def _moving_on(student: Situation) -> Suggestions:
    """The open chapters other than the source. With a goal, only those on the way to it."""
    favoured = chain(_pinned(student), _back_to_it(student))
    if not (route := student.route):
        yield from chain(favoured, student.fit(student.missed), _nearest(student))
        return
    if not route.is_learned:
        yield from (each for each in favoured if each.chapter in route.way)
    yield from _along(student, route)


def _pinned(student: Situation) -> Suggestions:
    return student.fit((Suggestion(chapter, Why.PINNED) for chapter in student.pinned), even_resting=True)


def _back_to_it(student: Situation) -> Suggestions:
    """The chapters that were hard and build on the one just mastered, the latest first; or what else they need."""
    standings = student.standings
    if not (source := student.source) or student.unmastered:
        return
    taught = sorted(source.expected, key=lambda notion: notion in source.prerequisites)  # what it introduces first
    for end in sorted(student.past.studied.values(), key=lambda end: -end.time):
        chapter = standings.graph.chapters.get(end.chapter)
        shared = tuple(notion for notion in taught if chapter and notion in chapter.prerequisites)
        if chapter and shared and chapter.grade <= standings.grade and not went_well(end.right, end.asked):
            yield from student.fit([Suggestion(chapter, Why.BACK_TO_IT, shared)], even_resting=True)
            yield from _obstacles_to(student, [chapter], Why.NEEDED)


def _along(student: Situation, route: Route) -> Suggestions:
    steps = steps_along(student.standings, route.way, route.targets)
    first = steps[0]
    if first.chapter.id not in student.standings.playable:
        yield replace(first, lesson=student.lesson_to_read(first.chapter))
    if not route.is_learned:
        places = {each.chapter.id: place for place, each in enumerate(student.similar)}
        steps.sort(key=lambda step: (step.chapter.grade, places.get(step.chapter.id, len(places))))
    yield from student.fit(steps)
    yield from student.fit(steps, even_resting=True)


def _nearest(student: Situation) -> Suggestions:
    """The student's own grade, what stands in its way, what they have left unfinished, and then the rest."""
    grade, playable = student.standings.grade, student.standings.playable

    def own() -> Suggestions:
        return takewhile(lambda each: each.chapter.grade == grade, student.by_distance())

    def unfinished() -> Suggestions:
        return (each for each in student.by_distance() if each.chapter.grade <= grade and each.why is Why.UNFINISHED)

    yield from student.fit(own())
    yield from _obstacles_to(student, (each.chapter for each in own() if each.chapter.id in playable), Why.NEEDED)
    for suggestions in (unfinished, student.by_distance):
        yield from student.fit(suggestions())
        yield from student.fit(suggestions(), even_resting=True)


def _obstacles_to(student: Situation, chapters: Iterable[Chapter], why: Why) -> Suggestions:
    way = student.standings.positions(student.standings.way_to(chapters))
    found = [each for position in reversed(way) for each in _providers(position.obstacles, why, position.chapter)]
    yield from student.fit(found)
    yield from student.fit(found, even_resting=True)


def _providers(needs: Iterable[Need], why: Why, needer: Chapter) -> list[Suggestion]:
    return [Suggestion(need.provider, why, (need.notion,), needer) for need in needs if need.provider]


def _for_later(positions: Iterable[Position]) -> Suggestions:
    later = (each for each in positions if each.standing is ChapterStanding.LATER)
    return (Suggestion(each.chapter, Why.LATER, (each.obstacles[0].notion,)) for each in later)


def _fillers(student: Situation) -> Suggestions:
    """Once nothing is open: a review if all is mastered, what is for later, and what was mastered longest ago."""
    every = student.standings.positions(each.chapter for each in student.by_distance())
    order = student.standings.graph.order  # by similarity, a book's first section would point to its seventh chapter
    grades = groupby(_for_later(every), lambda each: each.chapter.grade)
    later = [each for _, own in grades for each in sorted(own, key=lambda each: order[each.chapter.id])]
    mastered = [each.chapter for each in every if each.standing is ChapterStanding.MASTERED]
    last = {id: end.time for id, end in student.past.studied.items()}
    mastered.sort(key=lambda chapter: last.get(chapter.id, UNDATED))
    if mastered and not later:
        yield from _review(student, mastered[0], None)
    yield from later
    yield from (Suggestion(c, Why.KEEP_FRESH, brief=Brief.of_chapter(c.id, harder=True)) for c in mastered)
