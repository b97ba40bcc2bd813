"""One item's optimum on the marginal posterior, computed from only the people who answered it.

An M step holds the abilities still. Where they would follow the item, it only creeps towards the peak, and a
large bank always has such an item: each of its short steps would cost a pass over everybody's answers.
"""

import numpy as np
from scipy.optimize import Bounds, minimize

from irt.arrays import Floats
from irt.fitting.calibration.m_step import CompleteData

_LEAST_RATIO = 1e-12  # interpolated weights can be slightly negative
_OPTIONS = {"ftol": 1e-12, "gtol": 1e-5, "maxiter": 50}


def item_optimum(item: CompleteData, start: Floats, wrong: Floats, right: Floats, low: Floats, high: Floats) -> Floats:
    """`wrong` and `right` are the posteriors (people, knots), at `start`, of those with each verdict."""
    before = item.curves(start[None])

    def depth(point: Floats) -> tuple[float, Floats]:
        curves, prior = item.curves(point[None]), item.prior
        wrongs, on_wrong = _reweighed(wrong, (curves.wrong / before.wrong)[0])
        rights, on_right = _reweighed(right, (curves.right / before.right)[0])
        gradient = curves.score(wrongs, rights) + prior.derivatives(point[None])[0]
        return -(on_wrong + on_right + float(prior.log_density(point[None])[0])), -gradient[0]

    peak: Floats = minimize(depth, start, jac=True, bounds=Bounds(low, high), options=_OPTIONS).x
    return peak


def _reweighed(posteriors: Floats, change: Floats) -> tuple[Floats, float]:
    """Expected people at each knot, and the gain in log-likelihood, if their answer's chance is × `change`."""
    ratio = np.maximum(np.einsum("pk,k->p", posteriors, change), _LEAST_RATIO)
    return change * np.einsum("pk,p->k", posteriors, 1 / ratio), float(np.log(ratio).sum())
