"""The Q-matrix, and answers gathered by the set of notions that they need."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from irt.arrays import Bools, Floats, Ints

LEAST_CHANCE = 1e-10
_LARGEST_MATRIX = 20_000_000


class CannotDiagnose(ValueError):
    """The message gives the reason, and can be shown to the user."""


@dataclass(frozen=True, eq=False)
class QMatrix:
    """An attribute is a notion, or several that the same items need and that no answer can tell apart."""

    attributes: tuple[tuple[str, ...], ...]
    needs: Bools  # (demands, attributes): each distinct set of attributes that some item needs
    demand: Ints  # of each item

    @classmethod
    def of(cls, notions: Sequence[Sequence[str]]) -> "QMatrix":
        """From each item's notions."""
        demands: dict[frozenset[str], int] = {}
        demand = np.array([demands.setdefault(frozenset(names), len(demands)) for names in notions], dtype=np.intp)
        needed_by = defaultdict(list)
        for names, number in demands.items():
            for name in names:
                needed_by[name].append(number)
        alike = defaultdict(list)
        for name in sorted(needed_by):
            alike[tuple(needed_by[name])].append(name)
        if len(demands) * len(alike) > _LARGEST_MATRIX:
            raise CannotDiagnose(f"{len(alike):,} notions are too many to diagnose at once. Take one test at a time.")
        needs = np.zeros((len(demands), len(alike)), dtype=bool)
        for column, rows in enumerate(alike):
            needs[list(rows), column] = True
        return cls(tuple(map(tuple, alike.values())), needs, demand)


@dataclass(frozen=True, eq=False)
class ItemPriors:
    """Beta priors: each slip and each guess starts with `weight` imagined answers at these rates."""

    slip: float | Floats = 0.2
    guess: float | Floats = 0.2
    weight: float = 1.0


class DinaEvidence:
    """A cell holds one person's answers to the items that need the same set of attributes (one demand)."""

    def __init__(self, q: QMatrix, person: Ints, item: Ints, correct: Bools) -> None:
        self.q = q
        self.people, self.items = int(person.max(initial=-1)) + 1, len(q.demand)
        cells, cell = np.unique(person.astype(np.int64) * len(q.needs) + q.demand[item], return_inverse=True)
        self.person, self.demand = np.divmod(cells, len(q.needs))
        outcome = item + self.items * correct.astype(np.intp)  # the wrong answers to each item, then the right ones
        self._outcomes = csr_array((np.ones(len(item)), (cell, outcome)), shape=(len(cells), 2 * self.items))
        self._cells = self._outcomes.T.tocsr()
        self._counts = np.bincount(outcome, minlength=2 * self.items)

    def weigh(self, slip: Floats, guess: Floats) -> tuple[Floats, float]:
        """Each cell's log odds for meeting its demand, and the log-likelihood if nobody met any."""
        met, unmet = np.log(np.concatenate([slip, 1 - slip])), np.log(np.concatenate([1 - guess, guess]))
        return self._outcomes @ (met - unmet), float(self._counts @ unmet)

    def rates(self, met: Floats, priors: ItemPriors) -> tuple[Floats, Floats]:
        """The likeliest slip and guess, given each cell's chance of meeting its demand."""
        able = self._cells @ met
        unable = np.maximum(self._counts - able, 0)
        weight = max(priors.weight, LEAST_CHANCE)  # a rate that no answer bears on stays at the prior's
        wrong, right = slice(self.items), slice(self.items, None)
        slip = (able[wrong] + weight * priors.slip) / (able[wrong] + able[right] + weight)
        guess = (unable[right] + weight * priors.guess) / (unable[wrong] + unable[right] + weight)
        return inside(slip), inside(guess)


def inside(chances: Floats) -> Floats:
    """Away from 0 and 1, so that every log is finite."""
    kept: Floats = np.minimum(np.maximum(chances, LEAST_CHANCE), 1 - LEAST_CHANCE)
    return kept
