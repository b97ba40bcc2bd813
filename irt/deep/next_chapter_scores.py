"""Scores for predicting a learner's next chapter, and the baselines to compare a model with.

A case is one change of chapter, identified by the row of the visit that the learner left.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints
from irt.deep.visits import Visits


def changes(visits: Visits) -> Ints:
    """The rows of the visits that the same learner follows with another."""
    return np.flatnonzero(visits.place > 0) - 1


def moves(visits: Visits, chapters: int) -> Floats:
    """(chapters, chapters): how often the first was left for the second."""
    left, counts = changes(visits), np.zeros((chapters, chapters))
    np.add.at(counts, (visits.chapter[left], visits.chapter[left + 1]), 1)
    return counts


def baselines(counts: Floats, present: Ints) -> dict[str, Floats]:
    """Scores, (cases, chapters), from counted `moves`. Popularity settles the Markov chain's ties."""
    popularity = counts.sum(axis=0) / (counts.sum() + 1)
    markov = counts[present] + popularity
    return {"popularity": np.broadcast_to(popularity, markov.shape), "Markov": markov}


@dataclass(frozen=True, eq=False)
class Ranking:
    """How a method ranked the true chapter in each case. Each measure takes a weight for each case."""

    true: Ints
    chosen: Ints
    rank: Ints  # of the true chapter, from 1

    @classmethod
    def of(cls, scores: Floats, visits: Visits, left: Ints) -> "Ranking":
        """`scores` is (cases, chapters). No method may name the present chapter."""
        true, scores = visits.chapter[left + 1], scores.copy()
        scores[np.arange(len(left)), visits.chapter[left]] = -np.inf
        order = np.argsort(-scores, axis=1, kind="stable")
        return cls(true, order[:, 0], (order == true[:, None]).argmax(axis=1) + 1)

    def __getitem__(self, cases: Bools) -> "Ranking":
        return Ranking(self.true[cases], self.chosen[cases], self.rank[cases])

    def f1(self, weights: Floats) -> float:
        """Macro F1 of the top-ranked chapter, over the chapters that are ever true or chosen."""
        chapters = max(self.true.max(), self.chosen.max()) + 1
        either = np.bincount(self.true, weights, chapters) + np.bincount(self.chosen, weights, chapters)
        both = np.bincount(self.true, weights * (self.rank == 1), chapters)
        return float(np.mean(2 * both[either > 0] / either[either > 0]))

    def measures(self) -> dict[str, Callable[[Floats], float]]:
        def mean(values: Floats) -> Callable[[Floats], float]:
            return lambda weights: float(values @ weights / weights.sum())

        return {
            "HITS@3": mean(1.0 * (self.rank <= 3)),
            "NDCG": mean(1 / np.log2(1 + self.rank)),
            "F1": self.f1,
            "HITS@1": mean(1.0 * (self.rank == 1)),
        }
