"""Differential privacy, by OpenDP.

A student adds to one count and, later, to one set of totals. Gaussian noise of one scale goes on both, so together
they cost what one vector of length `BOUND` does: under zero-concentrated privacy the squares of the parts add up, even
where the count decides whether the totals are made.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from irt.arrays import Ints

# The most that one student adds to each part, as a Euclidean length. Totals are whole numbers, whose noise is exact.
IN_COUNT, IN_CHAPTERS, IN_ITEMS = 300, 450, 840
BOUND = math.ceil(math.hypot(IN_COUNT, IN_CHAPTERS, IN_ITEMS))


@dataclass(frozen=True)
class Noise:
    scale: float  # its standard deviation

    def added_to(self, exact: Ints) -> Ints:
        """It cannot be seeded."""
        return np.array(_gaussian(self.scale)(exact.ravel().tolist()), dtype=np.int64).reshape(exact.shape)

    def count(self, students: int) -> float:
        return float(self.added_to(np.array([students * IN_COUNT]))[0] / IN_COUNT)


@cache
def noise_for(epsilon: float, delta: float) -> Noise:
    """The least that hides whether one student, with all their answers, is there at all."""
    import opendp.prelude as dp  # it takes seconds, and most schools never need it

    def is_enough(scale: float) -> bool:
        accounted: Any = dp.c.make_zCDP_to_approxDP(_gaussian(scale))
        return bool(accounted.map(float(BOUND)).epsilon(delta) <= epsilon)

    return Noise(dp.binary_search(is_enough, bounds=(BOUND / 5, BOUND * 100.0), T=float))


def _gaussian(scale: float) -> Any:
    import opendp.prelude as dp

    dp.enable_features("contrib")
    return dp.m.make_gaussian(dp.vector_domain(dp.atom_domain(T="i64")), dp.l2_distance(T=float), scale)
