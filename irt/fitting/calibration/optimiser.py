"""Maximising the marginal posterior: parameter-expanded EM steps, accelerated by L-BFGS, within bounds."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints
from irt.fitting.calibration.expansion import ExpandedStep
from irt.fitting.calibration.item_optimum import item_optimum
from irt.fitting.calibration.m_step import m_step
from irt.fitting.calibration.marginal import Marginal

MEMORY = 12  # past steps that inform the next one
LONGEST_STEP = 2.0
SUFFICIENT_GAIN = 1e-4  # Armijo's share of the gain that the gradient promises
ROUNDING, ROUGH_ROUNDING = 1e-14, 1e-7  # relative noise in the objective
BACKTRACKING = 0.3 ** np.arange(8)
SHARES_WITH_STRAGGLERS = BACKTRACKING[:2]
# Pairs (least, times): an item straggles if its step exceeds `least` and `times` × the median step.
STRAGGLING = ((0.1, 1.5), (0.003, 100))
ANSWERS_PER_OWN_PEAK = 200_000  # one `item_optimum` costs about as much as a pass over this many answers
SHARE_FOR_OWN_PEAKS = 0.01  # of the answers; items that hold more would move one another's peaks
NO_ITEMS = np.empty(0, int)


@dataclass(frozen=True, eq=False)
class Secant:
    """A past step, and how much the gradient fell over it."""

    step: Floats
    fall: Floats
    curvature: float


class Optimiser:
    """Maximises the objective from `start`. `cycles` counts passes over the answers."""

    def __init__(self, marginal: Marginal, start: Floats) -> None:
        self._marginal = marginal
        self._secants: deque[Secant] = deque(maxlen=MEMORY)
        self.cycles = 0
        self.restart(start)

    def restart(self, start: Floats) -> None:
        """Starts again from `start` with no remembered steps, for when the objective has changed."""
        self._low, self._high = self._marginal.bounds()
        self._secants.clear()
        self.at = self._marginal.evaluate(np.clip(start, self._low, self._high), rough=True)
        self.cycles += 1

    def climb(self, tolerance: float, max_cycles: int) -> bool:
        """Go up until the optimum is within `tolerance`, and say whether it was reached."""
        while True:
            free = self._free()
            gradient = self.at.gradient * free
            em_step = ExpandedStep(self._marginal, self.at, free)
            step = _quasi_newton(gradient, em_step, self._secants) * free
            plain = em_step(gradient)
            # Where EM crawls its step is short however far the optimum is; the quasi-Newton step is not.
            if not self.at.rough and self._length(step) < tolerance and self._length(plain) < tolerance:
                return True
            stragglers = self._stragglers(plain, step, tolerance)
            if len(stragglers) and self._advance(step, stragglers, SHARES_WITH_STRAGGLERS, max_cycles):
                continue
            if self._advance(step, NO_ITEMS, BACKTRACKING, max_cycles):
                continue
            if self.cycles >= max_cycles or not (self._secants or self.at.rough):
                return False
            self._secants.clear()
            if self.at.rough:
                self.at = self._marginal.evaluate(self.at.point)
                self.cycles += 1

    def _free(self) -> Bools:
        """The coordinates that the gradient does not press against a bound."""
        point, gradient = self.at.point, self.at.gradient
        free: Bools = np.where(gradient > 0, point < self._high, point > self._low)
        if self._marginal.model == "1pl":
            slopes = slice(0, 3 * self._marginal.item_count, 3)
            rising = gradient[slopes].sum() > 0
            free[slopes] = (point < self._high if rising else point > self._low)[slopes]
        return free

    def _item_lengths(self, step: Floats) -> Floats:
        """Each item's largest move, counted in standard errors for a coordinate that the data leave open."""
        information = self.at.items.expected_information.diagonal(axis1=1, axis2=2)
        lengths: Floats = np.abs(self._marginal.split(step)[0] * np.sqrt(np.minimum(information, 1))).max(axis=1)
        return lengths

    def _length(self, step: Floats) -> float:
        return float(max(self._item_lengths(step).max(), np.abs(self._marginal.split(step)[1]).max()))

    def _stragglers(self, plain: Floats, step: Floats, tolerance: float) -> Ints:
        """Items much further from their optimum than most, or the last few unsettled. None under 1PL."""
        if self._marginal.model == "1pl":
            return NO_ITEMS
        lengths = self._item_lengths(plain)
        unsettled = np.flatnonzero(np.maximum(lengths, self._item_lengths(step)) >= tolerance)
        if self._are_few(unsettled):
            return unsettled
        usual = float(np.median(lengths[self._marginal.answer_counts > 0]))
        return np.flatnonzero(lengths > min(max(least, times * usual) for least, times in STRAGGLING))

    def _are_few(self, items: Ints) -> bool:
        """Whether optimising these items one by one is cheaper than a pass, and barely moves the other items."""
        answers = self._marginal.answer_counts
        return bool(answers.sum() >= max(len(items) * ANSWERS_PER_OWN_PEAK, answers[items].sum() / SHARE_FOR_OWN_PEAKS))

    def _advance(self, step: Floats, stragglers: Ints, shares: Floats, max_cycles: int) -> bool:
        """Backtracking line search: False if no share of the step gains. Stragglers jump to their own optima."""
        if self.cycles >= max_cycles:
            return False
        here = self.at
        longest_for_means = np.abs(self._marginal.split(step)[1]).max()
        step = step / max(1, longest_for_means / LONGEST_STEP)  # clipping a mean would move the origin
        own = (3 * stragglers[:, None] + np.arange(3)).ravel()
        leap = self._leap(stragglers).ravel()
        # A coordinate that leaps, or is held at a bound, says nothing of the curvature among the others.
        telling = step != 0
        telling[own] = False
        for share in shares[: max_cycles - self.cycles]:
            stride = np.clip(share * step, -LONGEST_STEP, LONGEST_STEP)
            stride[own] = share * leap
            point = np.clip(here.point + stride, self._low, self._high)
            promised = _dot(here.gradient, point - here.point)
            if promised <= 0:
                continue
            # Single precision serves until a step's gain would be lost in its noise.
            there = self._marginal.evaluate(point, rough=here.rough and promised > ROUGH_ROUNDING * abs(here.value))
            self.cycles += 1
            noise = (ROUNDING if there.rough == here.rough else ROUGH_ROUNDING) * abs(here.value)
            if there.value - here.value >= SUFFICIENT_GAIN * promised - noise:
                self._remember((point - here.point) * telling, (here.gradient - there.gradient) * telling)
                self.at = there
                return True
        return False

    def _leap(self, items: Ints) -> Floats:
        """The step (items, 3) to each item's optimum. Abilities may move for a few items, but are fixed for many."""
        start, low, high = (self._marginal.split(each)[0][items] for each in (self.at.point, self._low, self._high))
        if not len(items):
            return start
        data = self.at.complete_data[items]
        if not self._are_few(items):
            return m_step(data, start, low, high) - start
        answerers = enumerate(self._marginal.answerers(self.at.point, items))
        return (
            np.array([item_optimum(data[np.array([n])], start[n], *both, low[n], high[n]) for n, both in answerers])
            - start
        )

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
