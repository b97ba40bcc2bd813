"""The three-parameter logistic (3PL) item model. 1PL and 2PL are special cases."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from irt.arrays import Floats, Ints, sigmoid


@dataclass(frozen=True, eq=False)
class Items:
    """Discrimination `a`, difficulty `b` and guessing floor `c`, as arrays of one shape."""

    a: Floats
    b: Floats
    c: Floats

    def __len__(self) -> int:
        return len(self.a)

    def __getitem__(self, index: Ints | slice) -> "Items":
        return Items(self.a[index], self.b[index], self.c[index])

    def chance(self, ability: ArrayLike) -> Floats:
        """Chance of a right answer. `ability` broadcasts against the items: add an axis for a grid."""
        return self.c + (1 - self.c) * sigmoid(self.a * (np.asarray(ability) - self.b))

    def expected_chance(self, mean: ArrayLike, variance: ArrayLike) -> Floats:
        """Chance of a right answer when ability is only known to be normal (MacKay's approximation)."""
        slope = self.a / np.sqrt(1 + np.pi / 8 * self.a**2 * np.asarray(variance))
        return Items(slope, self.b, self.c).chance(mean)


def above_guessing(chances: Floats, floors: Floats) -> Floats:
    known: Floats = np.maximum(chances - floors, 0) / (1 - floors)
    return known
