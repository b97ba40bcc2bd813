"""PB-BoW, the paired bipolar bag of words: how answers to some items predict answers to others.

A learner's bag has a column for each notion and, in a small bank, for each item. An answer adds +1 or -1 to its
item's columns. The network reads the whole bag and gives a correction to the logit for every column.
"""

import numpy as np

from irt.arrays import Bools, Floats, Ints
from irt.bank import Bank, numbered, padded
from irt.parameters import Layer

_KEPT = 0.8  # of a column's earlier answers at each new one, which bounds it however many there are
_FULL_BAG = 20.0  # squared length beyond which a bag is scaled down


class Columns:
    """Which columns of the bag each item of a bank belongs to."""

    def __init__(self, bank: Bank, layer: Layer) -> None:
        of_item = numbered(layer.items)
        of_notion = numbered(layer.notions, start=len(of_item))
        self.count = len(of_item) + len(of_notion)
        own = padded([[of_item[item]] if item in of_item else [] for item in bank.items], self.count)
        shared = padded([[of_notion[n] for n in notions if n in of_notion] for notions in bank.notions], self.count)
        is_notion = shared < self.count
        shares = np.hstack([own < self.count, is_notion / np.maximum(is_notion.sum(axis=1, keepdims=True), 1)])
        used = shares.any(axis=0)
        # (items, width). Padding points at one spare column past the last, and has no share.
        self.of_item: Ints = np.hstack([own, shared])[:, used]
        self.shares: Floats = shares[:, used].astype(np.float32)

    def empty_bags(self, learners: int) -> Floats:
        return np.zeros((learners, self.count + 1), dtype=np.float32)

    def add(self, bags: Floats, item: Ints, correct: Bools) -> None:
        """One answer into each bag."""
        cells = np.arange(len(item))[:, None], self.of_item[item]
        bags[cells] = _KEPT * bags[cells] + np.where(correct, 1, -1)[:, None]

    def read(self, outputs: Floats, learner: Ints, item: Ints) -> Floats:
        """The correction for each (learner, item): its own column plus the mean of its notions'."""
        columns = np.minimum(self.of_item[item], self.count - 1)
        correction: Floats = (outputs[learner[..., None], columns] * self.shares[item]).sum(axis=-1)
        return correction


def paired_bipolar(signs: Floats) -> Floats:
    """(..., columns) in, (..., 2 * columns) out: wrong is (1, -1), right is (-1, 1), unanswered is (0, 0)."""
    return np.stack([-signs, signs], axis=-1).reshape(*signs.shape[:-1], -1)


def encode(bags: Floats) -> Floats:
    """The network's input. A full bag is scaled down, so that 5 answers and 500 are alike in size."""
    signs = bags[:, :-1]
    return paired_bipolar(signs / np.sqrt(1 + (signs**2).sum(axis=1, keepdims=True) / _FULL_BAG))
