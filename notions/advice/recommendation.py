"""What to study after a quiz: three chapters and one Essential."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain

from irt.strategy import Strategy
from irt.tracer import DAY
from notions.course.content import Chapter
from notions.course.graph import NotionGraph
from notions.learner.state import Past

OFFERED = 3
_STUDIED_MARKDOWN = 0.3
_SUGGESTED_MARKDOWN = 0.1
_NOVELTY_HALF_LIFE = 7 * DAY


class Why(StrEnum):
    SHARED_NOTIONS = "shared notions"
    HARDER = "harder"
    RETRY = "retry"
    WENT_BADLY = "went badly"
    NEXT = "next"
    EARLIER = "earlier"
    ESSENTIAL = "essential"
    WEAK_NOTION = "weak notion"
    SUGGESTED = "suggested"


@dataclass(frozen=True)
class Suggestion:
    chapter: Chapter
    why: Why
    notions: tuple[str, ...] = ()  # shared with the chapter just finished


def novelty(chapter: str, past: Past, now: float) -> float:
    """Share of its score that a chapter keeps. Being studied or offered lately costs a little, and less with time."""

    def recency(time: float) -> float:
        return float(0.5 ** (max(now - time, 0) / _NOVELTY_HALF_LIFE))

    studied = recency(past.studied[chapter].time) if chapter in past.studied else 0
    suggested = recency(past.suggested[chapter]) if chapter in past.suggested else 0
    return (1 - _STUDIED_MARKDOWN * studied) * (1 - _SUGGESTED_MARKDOWN * suggested)


def suggest_chapters(
    graph: NotionGraph, source: Chapter, strategy: Strategy, past: Past, playable: Container[str], now: float
) -> tuple[Suggestion, ...]:
    """The best-ranked chapters, then labelled fillers. Short only if the course has too few to offer."""
    ranked = graph.best_first(
        replace(candidate, score=candidate.score * novelty(candidate.chapter.id, past, now))
        for candidate in graph.rank(source, strategy)
    )
    similar = (Suggestion(candidate.chapter, Why.SHARED_NOTIONS, candidate.notions) for candidate in ranked)
    offered: dict[str, Suggestion] = {}
    for suggestion in chain(similar, _fillers(graph, source, strategy, past)):
        if suggestion.chapter.id in playable:
            offered.setdefault(suggestion.chapter.id, suggestion)
        if len(offered) == OFFERED:
            break
    return tuple(offered.values())


def _fillers(graph: NotionGraph, source: Chapter, strategy: Strategy, past: Past) -> Iterator[Suggestion]:
    yield Suggestion(source, Why.HARDER if strategy is Strategy.DEEPENING else Why.RETRY)
    for end in sorted(past.studied.values(), key=lambda end: -end.time):
        if end.strategy is Strategy.REVISION and end.chapter in graph.chapters:
            yield Suggestion(graph.chapters[end.chapter], Why.WENT_BADLY)
    later = graph.after(source)
    yield from (Suggestion(c, Why.NEXT) for c in later if graph.allows(source, c, Strategy.DEEPENING))
    yield from (Suggestion(c, Why.EARLIER) for c in graph.before(source))
    # Past the look-ahead limit only when the list would otherwise be short.
    yield from (Suggestion(c, Why.NEXT) for c in later)


def suggest_essential(graph: NotionGraph, source: Chapter, grade: int, essentials: Container[str]) -> Suggestion | None:
    """The most similar Essential of the student's own grade; if none there shares a notion, of any grade."""
    similar = [c for c in graph.best_first(graph.similar(source.notions)) if c.chapter.id in essentials]
    similar.sort(key=lambda c: (c.chapter.grade != grade, c.chapter.id != source.id))
    if similar:
        return Suggestion(similar[0].chapter, Why.ESSENTIAL, similar[0].notions)
    return Suggestion(source, Why.ESSENTIAL) if source.id in essentials else None


def provider_of(
    graph: NotionGraph, notion: str, grade: int, playable: Container[str], besides: str = ""
) -> Chapter | None:
    """Where a student of `grade` would learn the notion: the latest such chapter up to that grade, else the next."""
    providers = [c for c in graph.carriers(notion) if notion in c.expected and c.id in playable and c.id != besides]
    return min(providers, key=lambda chapter: (chapter.grade > grade, abs(chapter.grade - grade)), default=None)


def suggest_for_notions(
    graph: NotionGraph, weakest_first: Iterable[str], grade: int, playable: Container[str]
) -> tuple[Suggestion, ...]:
    offered: dict[str, Suggestion] = {}
    for notion in weakest_first:
        if provider := provider_of(graph, notion, grade, playable):
            offered.setdefault(provider.id, Suggestion(provider, Why.WEAK_NOTION, (notion,)))
    return tuple(offered.values())[:OFFERED]
