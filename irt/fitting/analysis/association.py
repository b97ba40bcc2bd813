"""Sets of items on which the same learners do well or badly, beyond what their overall ability explains."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special, stats

from irt.arrays import Floats, Ints
from irt.fitting.answers import Answers
from irt.parameters import Parameters

FEWEST_LEARNERS = 30  # who answered both sets
_FEWEST_FOR_A_MEDIAN = 10  # pairs
_GRID = np.linspace(-4, 4, 25)  # abilities, around the grade's mean


@dataclass(frozen=True, eq=False)
class Associations:
    """One entry per pair of sets."""

    first: Ints
    second: Ints
    learners: Ints
    z: Floats  # near N(0, 1), or below, where ability explains everything


def residuals(firsts: Answers, parameters: Parameters) -> Floats:
    """For each row, the verdict less the chance expected from all of that learner's answers in that grade."""
    grades, group = np.unique(firsts.grade, return_inverse=True)
    _, person = np.unique(firsts.learner * len(grades) + group, return_inverse=True)
    mean = np.array([parameters.grade_mean(grade) for grade in grades.tolist()])[group]
    items = parameters.curves()[firsts.item]

    def log_posterior(offset: float) -> Floats:
        chance = items.chance(mean + offset).clip(1e-9, 1 - 1e-9)
        return np.bincount(person, np.log(np.where(firsts.correct, chance, 1 - chance))) - offset**2 / 2

    posterior = special.softmax([log_posterior(offset) for offset in _GRID], axis=0)  # (grid, people)
    left: Floats = firsts.correct.astype(float)
    for offset, weight in zip(_GRID, posterior, strict=True):
        left -= weight[person] * items.chance(mean + offset)
    return left


def associations(firsts: Answers, left: Floats, first: sparse.csr_array, second: sparse.csr_array) -> Associations:
    """`first` and `second` are (items, sets), with 1 for a member. `left` has each row's residual."""
    shape = int(firsts.learner.max()) + 1, first.shape[0]
    by_item = sparse.csr_array((left, (firsts.learner, firsts.item)), shape=shape)
    x, y = by_item @ first, by_item @ second  # (learners, sets)
    learners = ((x != 0).astype(np.int32).T @ (y != 0).astype(np.int32)).tocoo()
    enough = learners.data >= FEWEST_LEARNERS
    row, column = learners.row[enough], learners.col[enough]
    if not enough.any():
        return Associations(row, column, learners.data[enough], np.zeros(0))
    products, squares = ((a.T @ b).tocsr()[row, column] for a, b in ((x, y), (x.power(2), y.power(2))))
    return Associations(row, column, learners.data[enough], products / np.sqrt(squares))


def discoveries(z: Floats, family: Ints, false_share: float) -> Ints:
    """The indices of the z-scores that pass a one-sided Benjamini-Hochberg test.

    A learner's residuals sum to about 0, which pulls every z down, and a gift for a whole subject lifts a family of
    them. Most pairs are unrelated, so medians show both shifts, and each z is measured from the higher.
    """
    if not len(z):
        return np.zeros(0, dtype=int)
    usual = np.full(len(z), np.median(z) if len(z) >= _FEWEST_FOR_A_MEDIAN else 0.0)
    for each in np.flatnonzero(np.bincount(family) >= _FEWEST_FOR_A_MEDIAN):
        members = family == each
        usual[members] = np.maximum(usual[members], np.median(z[members]))
    return np.flatnonzero(stats.false_discovery_control(stats.norm.sf(z - usual)) <= false_share)
