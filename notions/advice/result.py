"""What a finished sitting shows, and the records that end it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irt.ability import Belief, eap_ability, ml_ability
from irt.strategy import Estimator, Strategy, chapter_prior, choose_strategy
from notions.advice.advising import advise
from notions.course.content import Chapter
from notions.learner.brief import Purpose
from notions.learner.mastery import chapter_mastery
from notions.learner.records import Answer, Record, SittingEnd, Suggested, is_sealed
from notions.learner.state import Learner
from notions.plain import fingerprint
from notions.quiz.sitting import Sitting

ESTIMATORS: dict[str, Estimator] = {"eap": eap_ability, "ml": ml_ability}


@dataclass(frozen=True)
class Result:
    """Only a chapter's quiz has an `ability` and a `strategy`."""

    right: int
    asked: int
    ability: float | None = None
    strategy: Strategy | None = None
    unanswered: int = 0  # of `asked`, those that a test's time did not reach


def result_of(sitting: Sitting) -> Result:
    right, answered = sum(answer.correct for answer in sitting.answers), len(sitting.answers)
    if sitting.is_test:
        return Result(right, sitting.length, unanswered=sitting.length - answered)
    if not (sitting.brief.purpose is Purpose.CHAPTER and (chapter := sitting.chapter)):
        return Result(right, answered)
    ability = _ability(chapter, sitting.answers, sitting.before, sitting.started)
    cuts = sitting.release.tuning.cut_points[chapter.id]
    return Result(right, answered, ability, choose_strategy(ability, cuts, right, answered))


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
        mastered=() if is_sealed(sitting.id) else _newly_mastered(sitting, time),
    )
    if is_sealed(sitting.id):  # its learner knows only the sealed questions
        return [end]
    advice = advise(sitting.learner.after([end]), time)
    suggested = Suggested(
        id=fingerprint([last, "suggested"], 32),
        course=course,
        time=time,
        sitting=sitting.id,
        chapters=tuple(suggestion.chapter.id for suggestion in advice.suggestions),
    )
    return [end, suggested]


def _newly_mastered(sitting: Sitting, now: float) -> tuple[str, ...]:
    outline = sitting.release.outline
    asked = sorted({outline.listings[outline.bank.index[answer.item]].chapter for answer in sitting.answers})
    before = chapter_mastery(sitting.before, asked, sitting.started)
    after = chapter_mastery(sitting.learner, asked, now)
    return tuple(chapter for chapter in asked if after[chapter].is_mastered and not before[chapter].is_mastered)


def _ability(chapter: Chapter, answers: Sequence[Answer], before: Learner, started: float) -> float:
    tracer, method = before.release.tracer, before.release.outline.settings.ability
    if method == "ml":
        prior = Belief.newcomer([tracer.parameters.grade_mean(chapter.grade)])
    else:
        prior = chapter_prior(before.belief(started), tracer.parameters.grade_mean(before.grade))
    items = tracer.items[np.array([before.release.outline.bank.index[answer.item] for answer in answers], dtype=int)]
    return float(ESTIMATORS[method](items, np.array([answer.correct for answer in answers], dtype=bool), prior)[0])
