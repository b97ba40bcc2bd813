"""Counts of moves between chapters. With little training data, they outweigh the network's prediction."""

import numpy as np
from scipy.sparse import csr_array

from irt.arrays import Floats, Ints

_DOUBT = 10.0  # chosen on training students of ASSISTments 2009, in groups of 10 to 300


def counted(left: Ints, reached: Ints) -> Ints:
    """(distinct moves, 3): the chapter left, the chapter reached, and how often."""
    return np.column_stack(np.unique(np.column_stack([left, reached]), axis=0, return_counts=True))


class Moves:
    def __init__(self, moves: Ints, places: Ints, chapters: int) -> None:
        """`places` maps chapter numbers of `moves` to today's: -1 if removed, `chapters` for the start token."""
        left, reached, count = places[moves[:, 0]], places[moves[:, 1]], moves[:, 2].astype(np.float32)
        kept = (left >= 0) & (reached >= 0)
        self.counts = csr_array((count[kept], (left[kept], reached[kept])), shape=(chapters + 1, chapters))
        per_chapter = float(count.sum()) / max(1, len(np.unique(moves[:, 1])))
        self.network_worth = max(1.0, per_chapter**2 / _DOUBT)  # in moves

    def blended(self, present: Ints, chances: Floats) -> Floats:
        """Adds the network's chances to the counts as a prior, which weighs more the more data trained it."""
        weights = self.counts[present].toarray() + self.network_worth * chances
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
