"""From a finished quiz to revision, continuation or deepening."""

from collections.abc import Callable
from enum import StrEnum
from itertools import product

import numpy as np

from irt.ability import Belief, posterior
from irt.arrays import Bools, Floats
from irt.items import Items

Estimator = Callable[[Items, Bools, Belief], Floats]
CutPoints = tuple[float, float]

SHORTEST_JUDGED_QUIZ = 3
CHAPTER_CORRELATION = 0.8  # between ability at large and ability in one chapter


class Strategy(StrEnum):
    REVISION = "revision"
    CONTINUATION = "continuation"
    DEEPENING = "deepening"


def patterns(length: int) -> Bools:
    """Every way to answer `length` questions: (2 ** length, length), all wrong first."""
    return np.array(list(product([False, True], repeat=length)), dtype=bool)


def thirds(abilities: Floats) -> CutPoints:
    low, high = float(abilities.min()), float(abilities.max())
    return low + (high - low) / 3, high - (high - low) / 3


def cut_points(pools: Items, newcomer: Belief, length: int, target: float, estimate: Estimator) -> list[CutPoints]:
    """Cuts the range of abilities over every path that a newcomer's quiz could take through each of `pools`.

    The cuts belong to the chapter. Taking them from the questions that one student happened to get would
    undo the adaptive choice of those questions.
    """
    count, size = pools.a.shape  # pools of one size go together, which is faster
    each, length = np.arange(count)[:, None, None], min(length, size)
    every = Items(pools.a[:, None], pools.b[:, None], pools.c[:, None])
    asked = np.zeros((count, 1, 0), dtype=int)  # (pools, paths, steps), with the paths in the order of `patterns`

    def items() -> Items:
        return Items(pools.a[each, asked], pools.b[each, asked], pools.c[each, asked])

    for step in range(length):
        belief = posterior(items(), patterns(step), newcomer)
        distance = np.abs(every.expected_chance(belief.mean[..., None], belief.variance[..., None]) - target)
        np.put_along_axis(distance, asked, np.inf, axis=2)
        asked = np.dstack([asked, distance.argmin(axis=2)]).repeat(2, axis=1)
    return [thirds(abilities) for abilities in estimate(items(), patterns(length), newcomer)]


def chapter_prior(earlier: Belief, grade_mean: float | Floats) -> Belief:
    """The prior for a chapter, from earlier sittings. Its deviation is at least 0.6, so five answers move it."""
    return earlier.faded(grade_mean, CHAPTER_CORRELATION)


def strategy_of(ability: float, cuts: CutPoints) -> Strategy:
    if ability < cuts[0]:
        return Strategy.REVISION
    return Strategy.DEEPENING if ability > cuts[1] else Strategy.CONTINUATION


def choose_strategy(ability: float, cuts: CutPoints, right: int, asked: int) -> Strategy:
    """The strategy for `ability`, limited by the score so that the prior cannot contradict this quiz."""
    if asked < SHORTEST_JUDGED_QUIZ:
        return Strategy.CONTINUATION
    if right == asked:
        return Strategy.DEEPENING
    if 5 * right <= asked:
        return Strategy.REVISION
    strategy = strategy_of(ability, cuts)
    too_harsh = strategy is Strategy.REVISION and 4 * right >= 3 * asked
    too_kind = strategy is Strategy.DEEPENING and 4 * right <= asked
    return Strategy.CONTINUATION if too_harsh or too_kind else strategy
