"""What a supposed student would be offered after a chapter's quiz, from the engine that the app runs."""

from collections.abc import Container
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from irt.strategy import Strategy
from notions.advice.advising import advise_supposed
from notions.advice.ordering import suggest_essential
from notions.advice.reasons import reason
from notions.advice.suggestions import Suggestion
from notions.course.content import Chapter
from notions.course.graph import RankedChapter, distance_penalty, query_notions
from server.courses import models
from server.web.studio.tagging.catalogue import Catalogue


@dataclass(frozen=True)
class ScoreBreakdown:
    """total = match × closeness."""

    total: float
    match: float  # the cosine of the two chapters' notions
    closeness: float  # what the gap between their grades leaves of it
    shared: list[tuple[str, float]]  # each notion's title and weight, rarest first


@dataclass(frozen=True)
class PreviewedChapter:
    chapter: Chapter
    reason: str  # as the student reads it
    score: ScoreBreakdown | None  # None for one that the tags did not choose
    is_the_same: bool  # as the chapter of the quiz


@dataclass(frozen=True)
class StrategyPreview:
    strategy: Strategy
    has_query: bool  # whether the chapter has the notions that this strategy looks for
    candidates: int
    offers: list[PreviewedChapter]
    passed_over: list[Chapter]  # would be offered if they had questions


@dataclass(frozen=True)
class ChapterPreview:
    strategies: list[StrategyPreview]
    essential: Chapter | None
    supposed: bool  # no chapter has a quiz yet, so the preview assumes that all do


def preview_of(course: models.Course, catalogue: Catalogue, source: Chapter) -> ChapterPreview:
    practice = course.questions.filter(chapter=OuterRef("key"), draft__reserved=False)
    playable = set(course.chapters.filter(Exists(practice)).values_list("key", flat=True))
    essentials = set(course.chapters.exclude(essential="").values_list("key", flat=True))
    essential = suggest_essential(catalogue.graph, source, source.grade, essentials)
    strategies = [_offers(catalogue, source, strategy, playable or catalogue.chapters) for strategy in Strategy]
    return ChapterPreview(strategies, essential.chapter if essential else None, supposed=not playable)


def _offers(catalogue: Catalogue, source: Chapter, strategy: Strategy, playable: Container[str]) -> StrategyPreview:
    graph, query = catalogue.graph, query_notions(source, strategy)
    ranked = {candidate.chapter.id: candidate for candidate in graph.rank(source, strategy)}

    def suggested(among: Container[str]) -> tuple[Suggestion, ...]:
        return advise_supposed(graph, among, source, strategy).suggestions

    def offer(suggestion: Suggestion) -> PreviewedChapter:
        is_ranked = suggestion.chapter.id in ranked
        score = _score(catalogue, source, ranked[suggestion.chapter.id]) if is_ranked else None
        why = reason(suggestion, source, catalogue.titles)
        return PreviewedChapter(suggestion.chapter, why, score, suggestion.chapter.id == source.id)

    ideal = [each.chapter for each in suggested(graph.chapters) if each.chapter.id in ranked]
    passed_over = [chapter for chapter in ideal if chapter.id not in playable]
    return StrategyPreview(
        strategy, bool(query), len(ranked), [offer(each) for each in suggested(playable)], passed_over
    )


def _score(catalogue: Catalogue, source: Chapter, candidate: RankedChapter) -> ScoreBreakdown:
    graph = catalogue.graph
    closeness = 1 - distance_penalty(source, candidate.chapter, graph.grade_span)
    shared = [(catalogue.titles[notion], graph.weights[notion]) for notion in candidate.notions]
    return ScoreBreakdown(candidate.score, candidate.score / closeness, closeness, shared)
