"""Which question comes next."""

import random
from dataclasses import dataclass

import numpy as np

from irt.arrays import Ints
from notions.learner import Learner

_NEAREST_FEW = 3
_ABOUT_AS_NEAR = 0.1


@dataclass(frozen=True)
class Pick:
    place: int  # in the bank
    chance: float
    seen_before: bool


def choose(learner: Learner, pool: Ints, target: float, rng: random.Random, now: float) -> Pick:
    """An unseen question whose chance is near `target`. When none is left, the oldest missed one."""
    unseen = learner.unseen(pool)
    if not len(unseen):
        place = min(pool.tolist(), key=lambda place: (learner.tries[place].correct, learner.tries[place].time))
        return Pick(place, float(learner.chances(np.array([place]), now)[0]), seen_before=True)
    chances = learner.chances(unseen, now)
    distances = np.abs(chances - target)
    # Before any fit, all questions of one label tie. By the bank's order, the last of them would never be asked.
    lots = [rng.random() for _ in range(len(unseen))]
    nearest = np.lexsort((lots, distances))[:_NEAREST_FEW]
    near = nearest[distances[nearest] <= distances[nearest[0]] + _ABOUT_AS_NEAR].tolist()
    # Rarely answered questions are favoured, so that the whole bank gets calibrated.
    answered = learner.release.tracer.parameters.answered
    (drawn,) = rng.choices(near, [(1 + answered[unseen[n]]) ** -0.5 for n in near])
    return Pick(int(unseen[drawn]), float(chances[drawn]), seen_before=False)
