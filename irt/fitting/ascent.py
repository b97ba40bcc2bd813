"""Climbing the marginal posterior: expanded EM steps, accelerated by L-BFGS and kept within bounds."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats
from irt.fitting.expansion import ExpandedStep
from irt.fitting.marginal import Marginal

MEMORY = 12  # past steps that inform the next one
LONGEST_STEP = 2.0
SUFFICIENT_GAIN = 1e-4  # Armijo's share of the gain that the gradient promises
ROUNDING = 1e-14  # relative noise in the objective
BACKTRACKING = 0.3 ** np.arange(8)


@dataclass(frozen=True, eq=False)
class Secant:
    """A past step, and how much the gradient fell over it."""

    step: Floats
    fall: Floats
    curvature: float


class Ascent:
    """A climb from `start`. `cycles` counts passes over the answers."""

    def __init__(self, marginal: Marginal, start: Floats) -> None:
        self._marginal = marginal
        self._low, self._high = marginal.bounds()
        self._secants: deque[Secant] = deque(maxlen=MEMORY)
        self.at = marginal.evaluate(np.clip(start, self._low, self._high))
        self.cycles = 1

    def climb(self, tolerance: float, max_cycles: int) -> bool:
        """Go up until the optimum is within `tolerance`, and say whether it was reached."""
        while True:
            free = self._free()
            gradient = self.at.gradient * free
            em_step = ExpandedStep(self._marginal, self.at, free)
            step = _quasi_newton(gradient, em_step, self._secants) * free
            # Where EM crawls its step is short however far the optimum is; the quasi-Newton step is not.
            if self._length(step) < tolerance and self._length(em_step(gradient)) < tolerance:
                return True
            if not self._advance(step, max_cycles):
                if self.cycles >= max_cycles or not self._secants:
                    return False
                self._secants.clear()

    def _free(self) -> Bools:
        """The coordinates that the gradient does not press against a bound."""
        point, gradient = self.at.point, self.at.gradient
        free: Bools = np.where(gradient > 0, point < self._high, point > self._low)
        if self._marginal.model == "1pl":
            slopes = slice(0, 3 * self._marginal.item_count, 3)
            rising = gradient[slopes].sum() > 0
            free[slopes] = (point < self._high if rising else point > self._low)[slopes]
        return free

    def _length(self, step: Floats) -> float:
        """The largest move, counted in standard errors for a coordinate that the data leave open."""
        by_item, by_mean = self._marginal.split(step)
        information = (self.at.answer_information + self.at.prior_information).diagonal(axis1=1, axis2=2)
        return float(np.abs(np.append(by_item * np.sqrt(np.minimum(information, 1)), by_mean)).max())

    def _advance(self, step: Floats, max_cycles: int) -> bool:
        """Take as much of the step as goes uphill, if any does."""
        here = self.at
        longest_for_means = np.abs(self._marginal.split(step)[1]).max()
        step = step / max(1, longest_for_means / LONGEST_STEP)  # clipping a mean would move the origin
        for share in BACKTRACKING[: max(0, max_cycles - self.cycles)]:
            stride = np.clip(share * step, -LONGEST_STEP, LONGEST_STEP)
            point = np.clip(here.point + stride, self._low, self._high)
            promised = _dot(here.gradient, point - here.point)
            if promised <= 0:
                continue
            there = self._marginal.evaluate(point)
            self.cycles += 1
            if there.value - here.value >= SUFFICIENT_GAIN * promised - ROUNDING * abs(here.value):
                # A coordinate held at a bound says nothing of the curvature among the others.
                self._remember(point - here.point, (here.gradient - there.gradient) * (step != 0))
                self.at = there
                return True
        return False

    def _remember(self, step: Floats, fall: Floats) -> None:
        curvature = _dot(step, fall)
        if curvature > 0:
            self._secants.append(Secant(step, fall, curvature))


def _quasi_newton(gradient: Floats, em_step: ExpandedStep, secants: Sequence[Secant]) -> Floats:
    """The two-loop recursion of L-BFGS, with the EM step as its first guess at the inverse curvature."""
    shares = []
    for secant in reversed(secants):
        shares.append(_dot(secant.step, gradient) / secant.curvature)
        gradient = gradient - shares[-1] * secant.fall
    step = em_step(gradient)
    for secant, share in zip(secants, reversed(shares), strict=True):
        step += (share - _dot(secant.fall, step) / secant.curvature) * secant.step
    return step


def _dot(left: Floats, right: Floats) -> float:
    # Not through BLAS, whose threads take longer to wake than the sum does.
    return float(np.einsum("i,i", left, right))
