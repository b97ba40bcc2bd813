"""The priors as a term of the objective, in the coordinates that calibration moves in."""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints, logit
from irt.fitting.calibration.curves import FLOOR, INTERCEPT, SLOPE, nonzero_slope
from irt.items import Items


@dataclass(frozen=True, eq=False)
class ItemPrior:
    """Normal densities of each item's log a, b and logit c.

    With a `shared_slope`, b's gap from its centre counts in logits, a (b - centre). Otherwise every item would gain
    from a steeper slope, which draws all the b together, and a large bank would outvote its students.
    """

    centres: Items
    weights: Floats  # (items, 3): one over each spread, and 0 where there is no prior
    shared_slope: bool

    def __getitem__(self, items: Ints) -> "ItemPrior":
        return ItemPrior(self.centres[items], self.weights[items], self.shared_slope)

    @property
    def guessable(self) -> Bools:
        return self.centres.c > 0

    def log_density(self, coordinates: Floats) -> Floats:
        """One for each item, up to a constant."""
        density: Floats = -0.5 * np.sum(self._gaps(coordinates) ** 2, axis=1)
        return density

    def derivatives(self, coordinates: Floats) -> tuple[Floats, Floats]:
        """The gradient (items, 3), and Gauss-Newton's information (items, 3, 3), which is never negative."""
        a, b = _slope_and_difficulty(coordinates)
        on_a, on_b, on_c = self.weights.T
        jacobian = np.zeros((len(a), 3, 3))
        jacobian[:, 0, SLOPE] = on_a / a
        jacobian[:, 1, SLOPE] = -on_b * (self.centres.b if self.shared_slope else b / a)
        jacobian[:, 1, INTERCEPT] = -on_b if self.shared_slope else -on_b / a
        jacobian[:, 2, FLOOR] = on_c
        return -np.einsum("ij,ijk->ik", self._gaps(coordinates), jacobian), jacobian.mT @ jacobian

    def misfit_information(self, coordinates: Floats) -> Floats:
        """The true curvature (items, 3, 3) minus Gauss-Newton's. It is zero at the prior's centre."""
        a, b = _slope_and_difficulty(coordinates)
        on_a, on_b, _ = (self._gaps(coordinates) * self.weights).T / a**2
        on_b *= not self.shared_slope  # a gap in logits is linear in the coordinates
        rest = np.zeros((len(a), 3, 3))
        rest[:, SLOPE, SLOPE] = 2 * b * on_b - on_a
        rest[:, SLOPE, INTERCEPT] = rest[:, INTERCEPT, SLOPE] = on_b
        return rest

    def _gaps(self, coordinates: Floats) -> Floats:
        a, b = _slope_and_difficulty(coordinates)
        centres = self.centres
        # Only an item with no prior can have a negative slope.
        gaps = [
            np.log(np.abs(a) / centres.a),
            (b - centres.b) * (a if self.shared_slope else 1),
            (coordinates[:, FLOOR] - logit(centres.c)) * self.guessable,
        ]
        in_spreads: Floats = self.weights * np.column_stack(gaps)
        return in_spreads


def _slope_and_difficulty(coordinates: Floats) -> tuple[Floats, Floats]:
    a = nonzero_slope(coordinates[:, SLOPE])
    return a, -coordinates[:, INTERCEPT] / a
