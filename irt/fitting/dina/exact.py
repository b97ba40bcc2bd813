"""Exact DINA, by accelerated EM: every profile of attributes has its own share of the population."""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints, logit
from irt.bank import Bank
from irt.fitting.dina.evidence import DinaEvidence, ItemPriors, QMatrix, inside
from irt.fitting.serial_product import LARGEST_SERIAL

MOST_ATTRIBUTES = 12
_MOST_WORK = 5e8  # people × demands × profiles, the multiplications of one product in one cycle
_MOST_CELLS = 3e7  # people × demands, which are held in memory
_FEWEST_AT_ONCE = 32
# Prior weight on the profiles' shares: enough that none is ruled out, too little to bias the guesses.
_IMAGINED_PEOPLE = 0.05


@dataclass(frozen=True, eq=False)
class Profiles:
    """The possible sets of mastered attributes. Sets that meet the same demands count as one profile."""

    meets: Floats  # (demands, profiles), 0 or 1
    shares: Floats

    @classmethod
    def of(cls, q: QMatrix) -> "Profiles":
        """Every set of attributes is equally likely."""
        needs = q.needs @ (1 << np.arange(len(q.attributes)))
        meets = np.arange(1 << len(q.attributes))[:, None] & needs == needs
        _, first, counts = np.unique(np.packbits(meets, axis=1), axis=0, return_index=True, return_counts=True)
        return cls(np.ascontiguousarray(meets[first].T, dtype=float), counts / counts.sum())


def enumerable(evidence: DinaEvidence) -> bool:
    demands, attributes = evidence.q.needs.shape
    cells = evidence.people * demands
    return bool(attributes <= MOST_ATTRIBUTES and cells <= _MOST_CELLS and cells * 2**attributes <= _MOST_WORK)


@dataclass(frozen=True, eq=False)
class ExactFit:
    slip: Floats
    guess: Floats
    profiles: Profiles
    log_likelihood: float  # without the priors
    converged: bool
    cycles: int


class _Em:
    """A point is every slip, then every guess, then every profile's share."""

    def __init__(self, evidence: DinaEvidence, priors: ItemPriors) -> None:
        self.evidence, self.priors = evidence, priors
        self.even = Profiles.of(evidence.q)
        self.cycles = 0
        self._odds = np.zeros((evidence.people, len(self.even.meets)))
        self._places = evidence.person * len(self.even.meets) + evidence.demand
        centres = np.concatenate([np.broadcast_to(rate, evidence.items) for rate in (priors.slip, priors.guess)])
        self.start = np.concatenate([centres, self.even.shares])

    def split(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        items = self.evidence.items
        return point[:items], point[items : 2 * items], point[2 * items :]

    def cycle(self, point: Floats) -> tuple[Floats, float]:
        """The next point, and the log-likelihood of this one."""
        self.cycles += 1
        slip, guess, shares = self.split(point)
        self._odds.ravel()[self._places], log_likelihood = self.evidence.weigh(slip, guess)
        meets, met, people = self.even.meets, np.empty_like(self._odds), np.zeros(len(shares))
        meeting = (meets * shares).T
        rows = max(_FEWEST_AT_ONCE, LARGEST_SERIAL // meets.size)
        for first in range(0, len(met), rows):
            likelihood = self._odds[first : first + rows] @ meets
            top = likelihood.max(axis=1, keepdims=True)
            np.exp(np.subtract(likelihood, top, out=likelihood), out=likelihood)
            total = likelihood @ shares
            met[first : first + rows] = likelihood @ meeting / total[:, None]
            people += (1 / total) @ likelihood
            log_likelihood += float(top.sum() + np.log(total).sum())
        people = people * shares + self.priors.weight * _IMAGINED_PEOPLE * self.even.shares
        rates = self.evidence.rates(met.ravel()[self._places], self.priors)
        return np.concatenate([*rates, inside(people / people.sum())]), log_likelihood

    def log_prior(self, point: Floats) -> float:
        rates = slice(2 * self.evidence.items)
        on_rates = self.start[rates] @ np.log(point[rates]) + (1 - self.start[rates]) @ np.log1p(-point[rates])
        on_shares = _IMAGINED_PEOPLE * self.even.shares @ np.log(self.split(point)[2])
        return self.priors.weight * float(on_rates + on_shares)

    def leap(self, point: Floats, once: Floats, twice: Floats, longest: float) -> tuple[Floats, float]:
        """SQUAREM's extrapolation and its length. It is made on square roots, so that no chance falls below 0."""
        origin, middle = np.sqrt(point), np.sqrt(once)
        step, bend = middle - origin, np.sqrt(twice) - 2 * middle + origin
        length = min(max(1.0, float(np.sqrt(step @ step / max(bend @ bend, 1e-300)))), longest)
        landing = inside((origin + 2 * length * step + length**2 * bend) ** 2)
        shares = self.split(landing)[2]
        shares /= shares.sum()
        return landing, length


def fit_exactly(evidence: DinaEvidence, priors: ItemPriors, tolerance: float, max_cycles: int) -> ExactFit:
    """Runs EM until a plain cycle moves no slip, guess or share by as much as `tolerance`."""
    em = _Em(evidence, priors)
    point, longest = em.start, 1.0
    while True:
        once, log_likelihood = em.cycle(point)
        converged = bool(np.abs(once - point).max() < tolerance)
        if converged or em.cycles + 3 > max_cycles:
            slip, guess, shares = em.split(point)
            return ExactFit(slip, guess, Profiles(em.even.meets, shares), log_likelihood, converged, em.cycles)
        twice, to_beat = em.cycle(once)
        landing, length = em.leap(point, once, twice, longest)
        settled, reached = em.cycle(landing)
        if reached + em.log_prior(landing) >= to_beat + em.log_prior(once):
            point, longest = settled, max(longest, 2 * length)
        else:
            point, longest = twice, max(1.0, length / 2)


class DinaPredictor:
    """A fit as a `Predictor`. A learner's state is the log of each profile's weight."""

    def __init__(self, bank: Bank, q: QMatrix, fit: ExactFit) -> None:
        self.bank, self._demand, self.fit = bank, q.demand, fit

    def start(self, grades: Ints) -> Floats:
        return np.tile(np.log(self.fit.profiles.shares), (len(grades), 1))

    def observe(self, state: Floats, item: Ints, correct: Bools, time: Floats) -> None:
        right = self._chance(item[:, None], self.fit.profiles.meets[self._demand[item]])
        state[: len(item)] += np.log(np.where(correct[:, None], right, 1 - right))

    def layers(self, state: Floats, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]:
        asked = state[: learner.max(initial=0) + 1]
        weights = np.exp(asked - asked.max(axis=1, keepdims=True))
        met = weights @ self.fit.profiles.meets.T / weights.sum(axis=1, keepdims=True)
        return {"dina": logit(self._chance(item, met[learner, self._demand[item]]))}

    def _chance(self, item: Ints, met: Floats) -> Floats:
        return met * (1 - self.fit.slip[item]) + (1 - met) * self.fit.guess[item]
