"""What a finished sitting tells a student."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from irt.ability import Belief, eap_ability, ml_ability
from irt.strategy import Estimator, Strategy, chapter_prior, choose_strategy
from notions.advice.recommendation import Suggestion, suggest_chapters, suggest_essential, suggest_for_notions
from notions.course.content import Chapter
from notions.learner.brief import Purpose
from notions.learner.mastery import mastery
from notions.learner.records import Answer, Record, SittingEnd, Suggested
from notions.learner.state import Learner
from notions.plain import fingerprint
from notions.quiz.sitting import Sitting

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


def result_of(sitting: Sitting) -> Result:
    if sitting.brief.purpose is Purpose.CHAPTER and sitting.chapter:
        return chapter_result(sitting.chapter, sitting.answers, sitting.before, sitting.started, sitting.last_time)
    result = notions_result(sitting.answers, sitting.learner, sitting.last_time)
    if sitting.is_test:
        return replace(result, asked=sitting.length, unanswered=sitting.length - len(sitting.answers))
    return result


def closing_records(sitting: Sitting) -> list[Record]:
    """The records that end a sitting. Their ids come from the last answer's, so closing twice adds nothing.

    A test ends even with no answer, or letting its time run out would give a second go.
    """
    if not sitting.answers and not sitting.is_test:
        return []
    last, course = sitting.answers[-1].id if sitting.answers else sitting.id, sitting.release.manifest.course
    time = sitting.last_time if sitting.stopped is None else sitting.stopped
    result = result_of(sitting)
    end = SittingEnd(
        id=fingerprint([last, "end"], 32),
        course=course,
        time=time,
        sitting=sitting.id,
        purpose=sitting.brief.purpose,
        chapter=sitting.brief.chapter,
        notions=sitting.brief.notions,
        right=result.right,
        asked=result.asked,
        strategy=result.strategy,
        assignment=sitting.brief.assignment,
        title=sitting.brief.title,
        unanswered=result.unanswered,
    )
    suggested = Suggested(
        id=fingerprint([last, "suggested"], 32),
        course=course,
        time=time,
        sitting=sitting.id,
        chapters=tuple(suggestion.chapter.id for suggestion in result.chapters),
    )
    return [end, suggested]


def chapter_result(chapter: Chapter, answers: Sequence[Answer], before: Learner, started: float, now: float) -> Result:
    release, right = before.release, sum(answer.correct for answer in answers)
    ability = _ability(chapter, answers, before, started)
    strategy = choose_strategy(ability, release.tuning.cut_points[chapter.id], right, len(answers))
    offers = offers_after(chapter, strategy, before, answers[0].sitting if answers else "", now)
    return Result(right, len(answers), _tested(answers, before), *offers, chapter, ability, strategy)


def offers_after(
    chapter: Chapter, strategy: Strategy, learner: Learner, sitting: str, now: float
) -> tuple[tuple[Suggestion, ...], Suggestion | None]:
    """Three chapters and an Essential. They are the same whether or not the learner has taken that sitting in."""
    outline, past = learner.release.outline, replace(learner.past, suggested=learner.past.offered_before(sitting))
    chapters = suggest_chapters(outline.graph, chapter, strategy, past, outline.pools, now)
    return chapters, suggest_essential(outline.graph, chapter, learner.grade, set(outline.essentials))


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
