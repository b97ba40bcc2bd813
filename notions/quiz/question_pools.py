"""Where each kind of sitting draws its questions from, and how hard they should be."""

import random
from collections.abc import Sequence

import numpy as np

from irt.arrays import Ints
from notions.course.content import QUIZ_LENGTH
from notions.learner.brief import Brief, Level, Purpose
from notions.learner.memory import fading
from notions.learner.state import Learner
from notions.quiz import choosing_in_tests
from notions.quiz.choosing import Aim
from notions.quiz.problem_parts import with_earlier_parts

PLACEMENT_LENGTH = 10
_PLACEMENT_CHAPTERS = 3  # weighed for each question
_FEWEST_PLACEMENT_QUESTIONS = 2 * PLACEMENT_LENGTH
_LEVEL_STEP = 0.2  # in chance of a right answer; also the width of a band
_STEPS = {Level.EASIER: 1, Level.USUAL: 0, Level.HARDER: -1}


def length(brief: Brief) -> int:
    return brief.length or (PLACEMENT_LENGTH if brief.purpose is Purpose.PLACEMENT else QUIZ_LENGTH)


def aim(brief: Brief, learner: Learner) -> Aim:
    settings = learner.release.outline.settings
    target = settings.practice_target + _LEVEL_STEP * _STEPS[brief.level]
    if brief.purpose is Purpose.PRACTICE:
        return Aim(target - _LEVEL_STEP / 2, target + _LEVEL_STEP / 2, by_success_rate=learner.is_newcomer)
    return Aim.at(settings.test_target if brief.purpose is Purpose.PLACEMENT else target)


def groups(brief: Brief, learner: Learner) -> list[Ints]:
    """The sitting's questions, in the groups that it should spread itself over: chapters, or notions."""
    outline = learner.release.outline
    match brief.purpose:
        case Purpose.CHAPTER:
            found = [outline.pools[brief.chapter]] if brief.chapter in outline.pools else []
        case Purpose.PLACEMENT:
            found = _placement_pools(learner)
        case Purpose.TEST:
            found = choosing_in_tests.pools_of(outline, brief.chapters)
        case Purpose.PRACTICE:
            found = [_practised(learner, notion, met_only=False) for notion in brief.notions]
        case Purpose.REVIEW:
            found = [_practised(learner, notion, met_only=True) for notion in brief.notions]
    return [with_earlier_parts(outline, group) for group in found if len(group)]


def next_pool(brief: Brief, pools: Sequence[Ints], used: Sequence[int], rng: random.Random) -> Ints:
    """Unused questions of the group that has given the fewest; in a placement, of a few such groups."""
    taken = set(used)
    counts = [len(taken.intersection(pool.tolist())) for pool in pools]
    left = [(count, pool) for count, pool in zip(counts, pools, strict=True) if count < len(pool)]
    fewest = min(count for count, _ in left)
    next_up = [pool for count, pool in left if count == fewest]
    if brief.purpose is Purpose.PLACEMENT:
        next_up = [np.concatenate(rng.sample(next_up, min(len(next_up), _PLACEMENT_CHAPTERS)))]
    return np.array([place for place in next_up[0].tolist() if place not in taken])


def due_notions(learner: Learner, now: float) -> list[str]:
    """What is fading and can be asked about, the faintest first."""
    return [notion for notion in fading(learner.memories, now) if notion in learner.release.outline.notion_pools]


def review_brief(learner: Learner, now: float) -> Brief:
    return Brief(Purpose.REVIEW, notions=tuple(due_notions(learner, now)[:QUIZ_LENGTH]))


def _placement_pools(learner: Learner) -> list[Ints]:
    """The student's grade and the one before, widened until there is enough to choose from."""
    outline, found = learner.release.outline, []
    pools = outline.placement_pools
    distances = {chapter: abs(outline.graph.chapters[chapter].grade - learner.grade + 0.5) for chapter in pools}
    for reach in sorted(set(distances.values())):
        found = [pools[chapter] for chapter, distance in distances.items() if distance <= reach]
        if sum(map(len, found)) >= _FEWEST_PLACEMENT_QUESTIONS:
            break
    # A placement asks ten, so a fixed spread of a long syllabus serves as well as all of it.
    return found[:: 1 + len(found) // (4 * PLACEMENT_LENGTH)]


def _practised(learner: Learner, notion: str, *, met_only: bool) -> Ints:
    """A notion's questions, leaving out chapters that the student cannot have been taught yet, if any remain."""
    outline = learner.release.outline
    places = [
        p for p in outline.notion_pools.get(notion, np.empty(0, int)).tolist() if not outline.listings[p].reserved
    ]
    taught = [
        place
        for place in places
        if outline.listings[place].chapter in learner.past.met
        or (not met_only and outline.item_grades[place] <= learner.grade)
    ]
    return np.array(taught or places, dtype=int)
