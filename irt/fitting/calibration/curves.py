"""Item curves and their derivatives, in the coordinates that calibration moves in.

Coordinates are (items, 3): the slope a, the intercept -ab and logit c. Shifting or stretching the
ability scale is a straight line in them, and a slope can pass through zero.
"""

import numpy as np

from irt.arrays import Bools, Floats, logit, sigmoid
from irt.fitting.serial_product import serial_product
from irt.items import Items

SLOPE, INTERCEPT, FLOOR = range(3)
FLATTEST = 1e-6  # a flat curve has no finite difficulty


def to_coordinates(items: Items) -> Floats:
    return np.column_stack([items.a, -items.a * items.b, logit(items.c)])


def nonzero_slope(slope: Floats) -> Floats:
    return np.where(np.abs(slope) < FLATTEST, FLATTEST, slope)


def to_items(coordinates: Floats, guessable: Bools) -> Items:
    slope, intercept, floor = coordinates.T
    a = nonzero_slope(slope)
    return Items(a, -intercept / a, sigmoid(floor) * guessable)


class Curves:
    """Every item's curve at some abilities. Tables are (items, abilities)."""

    def __init__(self, items: Items, abilities: Floats) -> None:
        self.abilities = abilities
        c = items.c[:, None]
        # Both chances come from the odds, since 1 - p would round to zero in the tails.
        odds_against = np.exp(np.minimum(items.a[:, None] * (items.b[:, None] - abilities), 300))
        knows = 1 / (1 + odds_against)
        earned = (1 - c) * knows
        self.right: Floats = c + earned
        self.wrong: Floats = earned * odds_against
        # Derivatives of logit(right), by the intercept and by logit c.
        self._by_intercept = knows / self.right
        self._by_floor = c / self.right

    def logit_gradient(self) -> Floats:
        """Derivatives of logit(right) by each coordinate: (items, 3, abilities)."""
        return np.stack([self._by_intercept * self.abilities, self._by_intercept, self._by_floor], axis=1)

    def score(self, wrong: Floats, right: Floats) -> Floats:
        """Gradient (items, 3) of the log-likelihood, given counts of wrong and right answers at each ability."""
        residual = right * self.wrong - wrong * self.right
        moments = self._moments(residual * self._by_intercept, 1, 0)
        return np.column_stack([moments, np.einsum("ik,ik->i", residual, self._by_floor)])

    def information(self, answers: Floats) -> Floats:
        """Fisher information (items, 3, 3), given the count of answers at each ability."""
        variance = np.maximum(answers, 0) * self.right * self.wrong
        weighted = variance * self._by_intercept
        return self._matrices(weighted * self._by_intercept, weighted * self._by_floor, variance * self._by_floor**2)

    def misfit_information(self, wrong: Floats, right: Floats) -> Floats:
        """Observed minus Fisher information (items, 3, 3). It is zero if the curves fit or c is 0."""
        residual = right * self.wrong - wrong * self.right
        guessed, floor_slack = residual * (self._by_intercept - 1), self._by_floor - 1
        return self._matrices(
            guessed * self._by_intercept, guessed * floor_slack, residual * self._by_floor * floor_slack
        )

    def _matrices(self, by_intercept: Floats, by_both: Floats, by_floor: Floats) -> Floats:
        """Tables of second derivatives, summed over abilities into (items, 3, 3)."""
        aa, ad, dd = self._moments(by_intercept, 2, 1, 0).T
        ac, dc = self._moments(by_both, 1, 0).T
        (cc,) = self._moments(by_floor, 0).T
        return np.column_stack([aa, ad, ac, ad, dd, dc, ac, dc, cc]).reshape(-1, 3, 3)

    def _moments(self, table: Floats, *exponents: int) -> Floats:
        return serial_product(table, np.column_stack([self.abilities**power for power in exponents]))
