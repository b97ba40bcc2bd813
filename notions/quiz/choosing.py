"""Which question comes next."""

import random
from dataclasses import dataclass

import numpy as np

from irt.arrays import Floats, Ints
from notions.learner.state import Learner

_NEAREST_FEW = 3
_ABOUT_AS_NEAR = 0.1
_MOST_WEIGHED = 64  # questions; among that many of a large pool, one is near enough to any target
_RATE_PRIOR = 2  # imagined students whose success is the model's guess


@dataclass(frozen=True)
class Aim:
    """The chance of a right answer that a question should have: a band, or one target."""

    low: float
    high: float
    by_success_rate: bool = False  # go by how everyone did, not by this learner's prediction

    @classmethod
    def at(cls, target: float) -> "Aim":
        return cls(target, target)


@dataclass(frozen=True)
class Pick:
    place: int  # in the bank
    chance: float
    seen_before: bool


def choose(learner: Learner, pool: Ints, aim: Aim, rng: random.Random, now: float) -> Pick:
    """An unseen question within the aim, or else among the nearest. When none is left, the oldest missed one.

    Questions never met come first, and then those with a variant that is unseen.
    """
    unseen = learner.unseen(pool).tolist() or _with_new_numbers(learner, pool)
    if not unseen:
        place = min(pool.tolist(), key=lambda place: (learner.tries[place].correct, learner.tries[place].time))
        return Pick(place, float(learner.chances(np.array([place]), now)[0]), seen_before=True)
    # Shuffled, since before any fit all questions of one label tie, and the last of them would never be asked.
    places = np.array(rng.sample(unseen, min(len(unseen), _MOST_WEIGHED)))
    chances = learner.chances(places, now)
    if aim.by_success_rate:
        chances = _success_rates(learner, places, chances)
    distances = np.maximum(aim.low - chances, chances - aim.high)
    near = np.flatnonzero(distances <= 0)
    if aim.low == aim.high or not len(near):
        nearest = np.argsort(distances, kind="stable")[:_NEAREST_FEW]
        near = nearest[distances[nearest] <= distances[nearest[0]] + _ABOUT_AS_NEAR]
    # Rarely answered questions are favoured, so that the whole bank gets calibrated.
    answered = learner.release.tracer.parameters.answered
    (drawn,) = rng.choices(near.tolist(), [(1 + answered[place]) ** -0.5 for place in places[near].tolist()])
    return Pick(int(places[drawn]), float(chances[drawn]), seen_before=False)


def _with_new_numbers(learner: Learner, pool: Ints) -> list[int]:
    """The least used ones, so that a student is not asked one question over and over with other numbers."""
    uses = {place: len(learner.variants[place]) for place in pool.tolist() if learner.can_be_fresh(place)}
    fewest = min(uses.values(), default=0)
    return [place for place, count in uses.items() if count <= fewest + 1]


def choose_variant(learner: Learner, place: int, rng: random.Random) -> str:
    """An unseen one, or else the one met longest ago. Empty for a question without variables."""
    if unseen := learner.unseen_variants(place):
        return rng.choice(unseen)
    variation, met = learner.release.question(place).variation, learner.variants.get(place, {})
    return min(variation.by_name, key=met.__getitem__) if variation else ""


def _success_rates(learner: Learner, places: Ints, guesses: Floats) -> Floats:
    parameters = learner.release.tracer.parameters
    right, answered = np.array([(parameters.right[p], parameters.answered[p]) for p in places.tolist()]).T
    rates: Floats = (right + _RATE_PRIOR * guesses) / (answered + _RATE_PRIOR)
    return rates
