"""A whole M step for a few items, which takes no pass over the answers.

An item that the model describes badly, such as a wrongly keyed one, has its peak at the end of a long,
bent ridge. At one short step a pass, it would keep the whole bank waiting.
"""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Floats, Ints
from irt.fitting.calibration.curves import Curves, to_items
from irt.fitting.calibration.item_prior import ItemPrior

MOST_STEPS = 30
SHARES = np.array([1, 0.3, 0.05])  # of a Newton step, tried side by side
LONGEST_STEP = 2.0
CLOSE_ENOUGH = 0.02  # stop once a step is this small a share of the distance covered
RIDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Derivatives:
    """Derivatives of each item's complete-data log posterior, in which abilities are taken as known."""

    gradient: Floats  # (items, 3)
    # (items, 3, 3). The first two are expectations, and never negative. The last is the true curvature of both.
    answer_information: Floats
    prior_information: Floats
    observed_information: Floats

    @property
    def expected_information(self) -> Floats:
        return self.answer_information + self.prior_information


@dataclass(frozen=True, eq=False)
class CompleteData:
    """The E step's output: expected counts (items, knots) of wrong and right answers, with the items' priors."""

    knots: Floats
    wrong: Floats
    right: Floats
    prior: ItemPrior

    def __getitem__(self, items: Ints) -> "CompleteData":
        return CompleteData(self.knots, self.wrong[items], self.right[items], self.prior[items])

    def curves(self, coordinates: Floats) -> Curves:
        return Curves(to_items(coordinates, self.prior.guessable), self.knots)

    def height(self, coordinates: Floats) -> Floats:
        curves = self.curves(coordinates)
        answers = self.wrong * np.log(curves.wrong) + self.right * np.log(curves.right)
        height: Floats = answers.sum(axis=1) + self.prior.log_density(coordinates)
        return height

    def derivatives(self, coordinates: Floats) -> Derivatives:
        curves = self.curves(coordinates)
        prior_gradient, in_prior = self.prior.derivatives(coordinates)
        in_answers = curves.information(self.wrong + self.right)
        misfit = curves.misfit_information(self.wrong, self.right) + self.prior.misfit_information(coordinates)
        gradient = curves.score(self.wrong, self.right) + prior_gradient
        return Derivatives(gradient, in_answers, in_prior, in_answers + in_prior + misfit)


def m_step(data: CompleteData, start: Floats, low: Floats, high: Floats) -> Floats:
    """Each item's peak (items, 3) within its bounds, or as near as a few Newton steps come."""
    point, height = start.copy(), data.height(start)
    moving = np.arange(len(start))
    for _ in range(MOST_STEPS):
        here, bounds = point[moving], (low[moving], high[moving])
        step = _newton_step(data[moving], here, *bounds)
        trials = np.clip(here + SHARES[:, None, None] * step, *bounds)  # (shares, items, 3)
        heights = data[np.tile(moving, len(SHARES))].height(trials.reshape(-1, 3)).reshape(len(SHARES), -1)
        best = heights.argmax(axis=0), np.arange(len(moving))
        rose = heights[best] > height[moving]
        point[moving[rose]], height[moving[rose]] = trials[best][rose], heights[best][rose]
        come = np.abs(point[moving] - start[moving]).max(axis=1)
        moving = moving[rose & (np.abs(step).max(axis=1) > CLOSE_ENOUGH * come)]
        if len(moving) == 0:
            break
    return point


def _newton_step(data: CompleteData, point: Floats, low: Floats, high: Floats) -> Floats:
    at = data.derivatives(point)
    free = np.where(at.gradient > 0, point < high, point > low)
    curvatures, axes = np.linalg.eigh(at.observed_information * free[:, :, None] * free[:, None, :])
    slopes = np.einsum("ij,ijk->ik", at.gradient * free, axes)
    # Where the surface curves upwards, Newton's own step would lead down to the trough.
    along = np.clip(slopes / (np.abs(curvatures) + RIDGE), -LONGEST_STEP, LONGEST_STEP)
    step: Floats = np.einsum("ijk,ik->ij", axes, along) * free
    return step
