"""What a finished sitting tells a student."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irt.ability import Belief, eap_ability, ml_ability
from irt.strategy import Estimator, Strategy, chapter_prior, choose_strategy
from notions.course import Chapter
from notions.learner import Learner
from notions.mastery import mastery
from notions.recommendation import Suggestion, suggest_chapters, suggest_essential, suggest_for_notions
from notions.records import Answer

ESTIMATORS: dict[str, Estimator] = {"eap": eap_ability, "ml": ml_ability}


@dataclass(frozen=True)
class Result:
    """Only a chapter's quiz has a `chapter`, an `ability` and a `strategy`."""

    right: int
    asked: int
    notions: tuple[str, ...]  # those that its questions tested
    chapters: tuple[Suggestion, ...]
    essential: Suggestion | None = None
    chapter: Chapter | None = None
    ability: float | None = None
    strategy: Strategy | None = None
    unanswered: int = 0  # of `asked`, those that a test's time did not reach


def chapter_result(chapter: Chapter, answers: Sequence[Answer], before: Learner, started: float, now: float) -> Result:
    release, right = before.release, sum(answer.correct for answer in answers)
    outline, ability = release.outline, _ability(chapter, answers, before, started)
    strategy = choose_strategy(ability, release.tuning.cut_points[chapter.id], right, len(answers))
    chapters = suggest_chapters(outline.graph, chapter, strategy, before.past, outline.pools, now)
    essential = suggest_essential(outline.graph, chapter, before.grade, set(outline.essentials))
    return Result(right, len(answers), _tested(answers, before), chapters, essential, chapter, ability, strategy)


def notions_result(answers: Sequence[Answer], learner: Learner, now: float) -> Result:
    """For all but a chapter's quiz: the chapters that teach the notions which are weakest now."""
    outline, tested = learner.release.outline, _tested(answers, learner)
    known = mastery(learner, tested, now)
    missed = _tested([answer for answer in answers if not answer.correct], learner)
    weakest = sorted(tested, key=lambda notion: (notion not in missed, known[notion].level))
    chapters = suggest_for_notions(outline.graph, weakest, learner.grade, outline.pools)
    return Result(sum(answer.correct for answer in answers), len(answers), tested, chapters)


def _places(answers: Sequence[Answer], learner: Learner) -> list[int]:
    return [learner.release.outline.bank.index[answer.item] for answer in answers]


def _tested(answers: Sequence[Answer], learner: Learner) -> tuple[str, ...]:
    notions = learner.release.outline.bank.notions
    return tuple(dict.fromkeys(notion for place in _places(answers, learner) for notion in notions[place]))


def _ability(chapter: Chapter, answers: Sequence[Answer], before: Learner, started: float) -> float:
    tracer, method = before.release.tracer, before.release.outline.settings.ability
    if method == "ml":
        prior = Belief.newcomer([tracer.parameters.grade_mean(chapter.grade)])
    else:
        prior = chapter_prior(before.belief(started), tracer.parameters.grade_mean(before.grade))
    items = tracer.items[np.array(_places(answers, before), dtype=int)]
    return float(ESTIMATORS[method](items, np.array([answer.correct for answer in answers], dtype=bool), prior)[0])
