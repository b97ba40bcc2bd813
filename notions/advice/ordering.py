"""The order in which chapters are considered: by how near they are to the student, and then by similarity."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import chain

from irt.strategy import Strategy
from irt.tracer import DAY
from notions.advice.suggestions import Suggestion, Why
from notions.course.content import Chapter
from notions.course.graph import NotionGraph
from notions.learner.past import Past

_STUDIED_MARKDOWN = 0.3
_SUGGESTED_MARKDOWN = 0.1
_NOVELTY_HALF_LIFE = 7 * DAY


def novelty(chapter: str, past: Past, now: float) -> float:
    """Share of its score that a chapter keeps. Being studied or offered lately costs a little, and less with time."""

    def recency(time: float) -> float:
        return float(0.5 ** (max(now - time, 0) / _NOVELTY_HALF_LIFE))

    studied = recency(past.studied[chapter].time) if chapter in past.studied else 0
    suggested = recency(past.suggested[chapter]) if chapter in past.suggested else 0
    return (1 - _STUDIED_MARKDOWN * studied) * (1 - _SUGGESTED_MARKDOWN * suggested)


def similar(graph: NotionGraph, source: Chapter, strategy: Strategy, past: Past, now: float) -> list[Suggestion]:
    """The chapters that the strategy ranks, the best first."""
    ranked, seen = graph.rank(source, strategy), past.studied.keys() | past.suggested.keys()
    marked_down = graph.best_first(
        replace(c, score=c.score * novelty(c.chapter.id, past, now)) if c.chapter.id in seen else c for c in ranked
    )
    return [Suggestion(each.chapter, Why.SHARED_NOTIONS, each.notions) for each in marked_down]


def nearest_first(
    graph: NotionGraph, grade: int, source: Chapter | None, ranked: list[Suggestion], past: Past
) -> Iterator[Suggestion]:
    """Every chapter: the student's own grade, what they left unfinished below it, the next grade, and then the rest.

    Within each, `ranked` chapters come in their order, and then the others in the course's.
    """
    by_score = {each.chapter.id: each for each in ranked}
    places = {id: place for place, id in enumerate(by_score)}
    level = max(grade, source.grade if source else grade)
    reach = level + (1 if graph.look_ahead is None else min(graph.look_ahead, 1))
    below = [own for each, own in reversed(graph.by_grade.items()) if each < grade]
    groups = chain(
        [graph.by_grade.get(grade, [])],
        ([chapter for chapter in own if chapter.id in past.studied] for own in below),
        (own for each, own in graph.by_grade.items() if grade < each <= reach),
        ([chapter for chapter in own if chapter.id not in past.studied] for own in below),
        (own for each, own in graph.by_grade.items() if each > reach),
    )
    for group in groups:
        for chapter in sorted(group, key=lambda chapter: places.get(chapter.id, len(places))):
            if chapter.id in past.studied:
                yield Suggestion(chapter, Why.UNFINISHED)
            elif chapter.id in by_score:
                yield by_score[chapter.id]
            else:
                yield Suggestion(chapter, Why.EARLIER if chapter.grade < grade else Why.NEXT)


def suggest_essential(graph: NotionGraph, source: Chapter, grade: int, essentials: Container[str]) -> Suggestion | None:
    """The most similar Essential of the student's own grade; if none there shares a notion, of any grade."""
    found = [c for c in graph.best_first(graph.similar(source.notions)) if c.chapter.id in essentials]
    found.sort(key=lambda c: (c.chapter.grade != grade, c.chapter.id != source.id))
    if found:
        return Suggestion(found[0].chapter, Why.ESSENTIAL, found[0].notions, source, lesson=0)
    return Suggestion(source, Why.ESSENTIAL, (), source, lesson=0) if source.id in essentials else None
