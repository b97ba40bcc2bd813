"""Simulated students whose results in a chapter truly depend on its prerequisites."""

import numpy as np

from irt.arrays import sigmoid
from irt.fitting.answers import Answers
from notions.course.outline import Outline

_SPREAD = 0.7  # of a student's gift for a notion, and of a question's difficulty; overall ability has 1


def dependent_answers(
    truth: Outline, students: int, each: int, dependence: float, seed: int, areas: float = 0.0
) -> Answers:
    """Every student answers `each` questions of every chapter.

    Skill is ability, plus the gifts for the notions tested, plus `dependence` times the gift for each prerequisite.
    `areas` is the spread of a gift for a whole area, which links its chapters though none needs another.
    """
    rng, count = np.random.default_rng(seed), len(truth.listings)
    ability = rng.normal(size=students)
    gifts = {notion.id: rng.normal(0, _SPREAD, students) for notion in truth.notions}
    flair = {area: rng.normal(0, areas, students) for area in sorted({notion.area for notion in truth.notions})}
    area_of = {notion.id: notion.area for notion in truth.notions}
    right = np.empty((students, count), dtype=bool)
    for item, listing in enumerate(truth.listings):
        needed = set(truth.graph.chapters[listing.chapter].prerequisites) - set(listing.notions)
        skill = ability + np.mean([gifts[notion] + flair[area_of[notion]] for notion in listing.notions], axis=0)
        skill += dependence * sum(gifts[notion] for notion in sorted(needed))
        known = sigmoid(rng.lognormal(0, 0.3) * (skill - rng.normal(0, _SPREAD)))
        right[:, item] = rng.random(students) < listing.guessing_floor + (1 - listing.guessing_floor) * known
    asked = np.hstack([rng.permuted(np.tile(pool, (students, 1)), axis=1)[:, :each] for pool in truth.pools.values()])
    learner, items = np.repeat(np.arange(students), asked.shape[1]), asked.ravel()
    return Answers(
        learner, items, right[learner, items], np.zeros(len(items)), np.full(len(items), truth.item_grades[0])
    )
