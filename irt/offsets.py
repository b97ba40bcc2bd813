"""How far a learner stands above or below their ability at large in each notion, for a tracer with no networks.

Each offset is a normal belief, kept by an extended Kalman filter. An answer moves it by more the less sure it is.
"""

import numpy as np

from irt.ability import Belief
from irt.arrays import Bools, Floats, Ints
from irt.bank import Bank
from irt.items import Items, above_guessing
from irt.parameters import Layer
from irt.pbbow import Columns

_VARIANCE = 1.8  # before the notion's first answer
_KEPT = 0.76  # of what was believed, at each answer
_LEARNT = 0.18  # at each answer
_MEAN, _SPREAD = range(2)


class Offsets:
    """Their table is (learners, 2, notions + 1): means, then variances. The last column is a spare for padding."""

    def __init__(self, bank: Bank) -> None:
        self._columns = Columns(bank, Layer((), bank.notion_names))

    def start(self, learners: int) -> Floats:
        zeros = self._columns.empty_bags(learners)
        return np.stack([zeros, zeros + _VARIANCE], axis=1)

    def read(self, table: Floats, learner: Ints, item: Ints) -> Floats:
        """For each (learner, item), the mean offset of the item's notions."""
        return self._columns.read(table[:, _MEAN], learner, item)

    def observe(self, table: Floats, item: Ints, curves: Items, correct: Bools, ability: Belief) -> None:
        """One answer from each of the first `len(item)` learners, in place. `ability` is as it stood before."""
        cells, shares = (np.arange(len(item))[:, None], self._columns.of_item[item]), self._columns.shares[item]
        mean, variance = table[:, _MEAN][cells], table[:, _SPREAD][cells]
        doubt = ability.variance + (shares**2 * variance).sum(axis=1)
        chance = curves.expected_chance(ability.mean + (shares * mean).sum(axis=1), doubt)
        slope = curves.a * above_guessing(chance, curves.c) / np.maximum(chance, 1e-9)  # of the chance's logit
        information = slope**2 * chance * (1 - chance)
        gain = shares * variance / (1 + information * doubt)[:, None]
        mean = mean + gain * (slope * (correct - chance))[:, None]
        variance = variance * (1 - gain * shares * information[:, None])
        table[:, _MEAN][cells] = _KEPT * mean + _LEARNT
        table[:, _SPREAD][cells] = _KEPT**2 * variance + (1 - _KEPT**2) * _VARIANCE
