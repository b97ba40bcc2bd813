"""The reviews in a study plan: only of what is fading and will be needed, and never so many as to hold it up."""

from collections.abc import Sequence

from irt.tracer import DAY
from notions.advice.planning.plan import Activity, Reason, Step
from notions.course.content import QUIZ_LENGTH
from notions.learner.brief import Brief, Purpose
from notions.learner.memory import fading
from notions.learner.records import UNDATED
from notions.learner.state import Learner

_FAINT = 0.8  # chance of recall
_SOON = 8  # steps
_A_WHILE = 14 * DAY  # fsrs brings a notion back within a day of one slip, which would crowd out the way to the goal
_QUIZZES_BETWEEN = 8


def with_reviews(learner: Learner, steps: list[Step], tested: Sequence[str], now: float) -> list[Step]:
    """`tested` are chapters already passed that a test to come will ask about. At most one review a day."""
    if now - learner.past.reviewed < DAY or not (notions := _fading(learner, steps, tested, now)):
        return steps
    to_wait = _quizzes_to_wait(learner, now)
    after_quizzes = [0, *(place + 1 for place, step in enumerate(steps) if step.brief)]
    if to_wait >= len(after_quizzes) - 1 and to_wait and not tested:
        return steps  # the goal comes first
    place = after_quizzes[min(to_wait, len(after_quizzes) - 1)]
    review = Step(Activity.REVIEW, Reason.FADING, None, Brief(Purpose.REVIEW, notions=notions))
    return [*steps[:place], review, *steps[place:]]


def _quizzes_to_wait(learner: Learner, now: float) -> int:
    last = learner.past.reviewed
    if last == UNDATED or now - learner.latest >= _A_WHILE:
        return 0
    since = sum(score.time > last for scores in learner.past.scores.values() for score in scores)
    return max(_QUIZZES_BETWEEN - since, 0)


def _fading(learner: Learner, steps: list[Step], tested: Sequence[str], now: float) -> tuple[str, ...]:
    """The notions to review, faintest first, except those that the plan will teach anyway."""
    outline, memories = learner.release.outline, learner.memories
    needed = {notion for step in steps[:_SOON] if step.chapter for notion in step.chapter.prerequisites}
    needed |= {notion for chapter in tested for notion in outline.graph.chapters[chapter].expected}
    needed -= {notion for step in steps if step.chapter for notion in step.chapter.expected}
    due = fading({n: memories[n] for n in needed if n in memories and now - memories[n].reviewed >= _A_WHILE}, now)
    return tuple(notion for notion in due[:QUIZ_LENGTH] if memories[notion].recall(now) < _FAINT)
