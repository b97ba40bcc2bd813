"""Higher-order DINA, for few people or many attributes: at a given level, a person's attributes are independent.

It needs one number an attribute, not one a profile, and it enumerates nothing. At each level, belief propagation
finds a person's attributes. That is exact unless the demands they answered overlap in a loop.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.sparse import csr_array

from irt.arrays import Floats, Ints, sigmoid
from irt.fitting.dina.evidence import CannotDiagnose, DinaEvidence, ItemPriors, inside

MOST_LINKS = 1_000_000
LEVELS, _WEIGHTS = hermegauss(7)
_LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum())
# The logit of having an attribute is its ease + slope × level. Their normal priors:
_MEAN_EASE_SPREAD, _EASE_SPREAD = 1.5, 1.0
_SLOPE, _SLOPE_SPREAD = 1.5, 0.5
_SUREST = 25.0  # log odds
_DAMPING = 0.3  # messages that go round a loop can swing for ever without it


@dataclass(frozen=True, eq=False)
class HigherOrderFit:
    slip: Floats
    guess: Floats
    ease: Floats
    slope: float
    beliefs: "Beliefs"
    log_likelihood: float  # without the priors; Bethe's approximation where there are loops
    converged: bool
    cycles: int

    def chances(self) -> Floats:
        """(people, attributes). One that a person was not asked about follows from their level alone."""
        chances: Floats = self.beliefs.level @ sigmoid(self.ease + self.slope * LEVELS[:, None])
        chances[self.beliefs.person, self.beliefs.attribute] = self.beliefs.expected(self.beliefs.has)
        return chances


class Beliefs:
    """A pair is a person and an attribute that they were asked about. A link joins it to a cell that needs it.

    Arrays have a column for each level.
    """

    def __init__(self, evidence: DinaEvidence) -> None:
        needs = evidence.q.needs
        sizes = needs.sum(axis=1)[evidence.demand]
        if sizes.sum() > MOST_LINKS:
            raise CannotDiagnose(
                f"{needs.shape[1]:,} notions and {evidence.people:,} students are too many to diagnose at once. "
                "Take one test at a time, or a sample of the students."
            )
        self._cell, attribute = csr_array(needs)[evidence.demand].nonzero()
        pairs, self._pair = np.unique(evidence.person[self._cell] * needs.shape[1] + attribute, return_inverse=True)
        self.person, self.attribute = np.divmod(pairs, needs.shape[1])
        self._by_cell, self._by_pair = _summing(self._cell, len(sizes)), _summing(self._pair, len(pairs))
        self._pairs_by_person = _summing(self.person, evidence.people)
        # Each of a cell's links has counted it once already.
        self._cells_by_person = _summing(evidence.person, evidence.people) * (1 - sizes)
        self._cell_person = evidence.person
        self._messages = np.zeros((len(self._cell), len(LEVELS)))
        self._heard = np.zeros((len(pairs), len(LEVELS)))
        self.has = np.zeros_like(self._heard)
        self.level = np.zeros((evidence.people, len(LEVELS)))

    def propagate(self, prior: Floats, odds: Floats) -> tuple[Floats, float]:
        """One round, from the attributes' logits and the cells' log odds.

        Returns each cell's chance of being met, and the log-likelihood above that of meeting none.
        """
        kept = np.clip(odds, -_SUREST, _SUREST)
        gain = np.expm1(kept)[:, None]
        without_cell = (prior[self.attribute] + self._heard)[self._pair] - self._messages
        log_has = -np.log1p(np.exp(-np.maximum(without_cell, -_SUREST * 4)))
        log_all = self._by_cell @ log_has
        fresh = np.log1p(gain[self._cell] * np.exp(np.minimum(log_all[self._cell] - log_has, 0)))
        self._messages = fresh + _DAMPING * (self._messages - fresh)
        self._heard = self._by_pair @ self._messages

        before = sigmoid(prior)[self.attribute]
        having = before * np.exp(np.minimum(self._heard, _SUREST * 20))
        pair_total, has_all = 1 - before + having, np.exp(log_all)
        cell_total = 1 + gain * has_all
        self.has = having / pair_total
        joint = _LOG_WEIGHTS + self._pairs_by_person @ np.log(pair_total) + self._cells_by_person @ np.log(cell_total)
        top = joint.max(axis=1, keepdims=True)
        weights = np.exp(joint - top)
        total = weights.sum(axis=1, keepdims=True)
        self.level = weights / total
        met = np.einsum("cl,cl->c", self.level[self._cell_person], (gain + 1) * has_all / cell_total)
        return met, float((top + np.log(total)).sum() + met @ (odds - kept))

    def expected(self, by_level: Floats) -> Floats:
        """Each pair's mean over its person's levels."""
        mean: Floats = np.einsum("pl,pl->p", self.level[self.person], by_level)
        return mean


def _summing(group: Ints, groups: int) -> csr_array:
    return csr_array((np.ones(len(group)), (group, np.arange(len(group)))), shape=(groups, len(group)))


def fit_higher_order(evidence: DinaEvidence, priors: ItemPriors, tolerance: float, max_cycles: int) -> HigherOrderFit:
    beliefs, attributes = Beliefs(evidence), len(evidence.q.attributes)
    by_attribute = _summing(beliefs.attribute, attributes)
    slip, guess = (inside(np.full(evidence.items, rate)) for rate in (priors.slip, priors.guess))
    ease: Floats = np.zeros(attributes)
    last: Floats = np.full(len(evidence.person), np.inf)
    slope, cycles = _SLOPE, 0
    while True:
        cycles += 1
        odds, log_likelihood = evidence.weigh(slip, guess)
        met, gained = beliefs.propagate(ease[:, None] + slope * LEVELS, odds)
        converged = bool(np.abs(met - last).max(initial=0) < tolerance)
        if converged or cycles >= max_cycles:
            return HigherOrderFit(slip, guess, ease, slope, beliefs, log_likelihood + gained, converged, cycles)
        last = met
        slip, guess = evidence.rates(met, priors)
        guess = np.minimum(guess, 1 - slip)  # a right answer never counts against a notion
        level = beliefs.level[beliefs.person]
        ease, slope = _newton_step(ease, slope, by_attribute @ level, by_attribute @ (level * beliefs.has))


def _newton_step(ease: Floats, slope: float, asked: Floats, having: Floats) -> tuple[Floats, float]:
    """For the logistic regression of `having` out of `asked`, both (attributes, levels)."""
    chance = sigmoid(ease[:, None] + slope * LEVELS)
    surplus, information = having - asked * chance, asked * chance * (1 - chance)
    centre = ease.sum() / (len(ease) + (_EASE_SPREAD / _MEAN_EASE_SPREAD) ** 2)
    on_ease = (surplus.sum(axis=1) - (ease - centre) / _EASE_SPREAD**2) / (information.sum(axis=1) + _EASE_SPREAD**-2)
    on_slope = (surplus.sum(axis=0) @ LEVELS - (slope - _SLOPE) / _SLOPE_SPREAD**2) / (
        information.sum(axis=0) @ LEVELS**2 + _SLOPE_SPREAD**-2
    )
    return ease + np.clip(on_ease, -1, 1), float(np.clip(slope + on_slope, 0, 4))
