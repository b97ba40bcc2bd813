"""From the engine's learners to the policy's arrays, and back. It imports torch, so it is never for a page."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from irt.bank import numbered
from irt.deep.paths.policy import PathPolicy, Student
from irt.fitting.answers import Answers
from notions.advice.advising import advise, targets_of
from notions.advice.planning.plan import LearnedPlan
from notions.advice.planning.ways import ways_of
from notions.course.release import Release
from notions.learner.mastery import chapter_mastery
from notions.learner.records import Goal
from notions.learner.state import Learner


def by_chapter(answers: Answers, release: Release) -> Answers:
    """The answers with each question replaced by its chapter, numbered as the policy numbers them."""
    place = numbered(ways_of(release).needs)
    chapters = np.array([place[listing.chapter] for listing in release.outline.listings], dtype=np.intp)
    return replace(answers, item=chapters[answers.item])


def learned_plans(
    policy: PathPolicy, aims: Sequence[tuple[Learner, Goal]], histories: Answers, now: float
) -> list[LearnedPlan]:
    """In `histories`, a learner is a place in `aims` and an item is a chapter."""
    orders = policy.plans([_student(learner, goal, now) for learner, goal in aims], histories)
    return [LearnedPlan.of(learner, goal, order, now) for (learner, goal), order in zip(aims, orders, strict=True)]


def _student(learner: Learner, goal: Goal, now: float) -> Student:
    """The learner as the policy sees them. Chapters count as met by the same rule as on their phone."""
    ways = ways_of(learner.release)
    advice = advise(learner, now, goal)
    targets, left = [each.id for each in targets_of(learner, goal)], [each.id for each in advice.way]
    levels = chapter_mastery(learner, [*left, *(need for chapter in left for need in ways.needs[chapter])], now)
    mastery = {id: min(max(each.level, 0.0), 1.0) for id, each in levels.items() if each.level is not None}
    return Student(targets, ways.listed(ways.with_all_under(targets) & ~ways.set_of(left)), mastery)
