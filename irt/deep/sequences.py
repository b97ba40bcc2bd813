"""Answers as a network takes them: items and notions as rows of its tables, and learners as padded batches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Ints
from irt.bank import Bank, numbered, padded
from irt.fitting.answers import Answers

UNKNOWN = 0  # the row of whatever training never met, and of padding


@dataclass(frozen=True)
class Vocabulary:
    """The items and notions with embedding rows, from row 1. They are matched by name, so a bank may change."""

    items: tuple[str, ...]
    notions: tuple[str, ...]

    @classmethod
    def of(cls, bank: Bank, answers: Answers) -> "Vocabulary":
        answered = np.unique(answers.item).tolist()
        notions = {notion for item in answered for notion in bank.notions[item]}
        return cls(tuple(bank.items[item] for item in answered), tuple(sorted(notions)))

    def item_rows(self, bank: Bank) -> Ints:
        rows = numbered(self.items, 1)
        return np.array([rows.get(item, UNKNOWN) for item in bank.items], dtype=np.intp)

    def notion_rows(self, bank: Bank) -> Ints:
        """(items, most notions of any item): each item's known notions, then `UNKNOWN`."""
        rows = numbered(self.notions, 1)
        return padded([[rows[notion] for notion in notions if notion in rows] for notions in bank.notions], UNKNOWN)


@dataclass(frozen=True, eq=False)
class Batch:
    """Both are (windows, steps). A short window is padded at its end, with its own last row."""

    rows: Ints  # of the answers
    real: Bools


def windows(answers: Answers, longest: int) -> list[Ints]:
    """Each learner's rows, cut into equal runs of at most `longest`."""
    runs = answers.runs
    return [
        window
        for start, length in zip(runs.starts.tolist(), runs.lengths.tolist(), strict=True)
        for window in np.array_split(runs.rows[start : start + length], -(-length // longest))
    ]


def batches(runs: Sequence[Ints], cells: int, rng: np.random.Generator) -> list[Batch]:
    """Windows of about the same length go together, about `cells` answers to a batch, in a random order."""
    lengths = np.array([len(run) for run in runs])
    rows, starts = np.concatenate(runs), np.cumsum(lengths) - lengths
    # The jitter gives a window other neighbours in each epoch.
    order = np.argsort(-lengths * rng.uniform(0.9, 1.1, len(runs)))
    made = []
    while len(order):
        some, order = np.split(order, [max(1, cells // lengths[order[0]])])
        steps, length = np.arange(lengths[some].max()), lengths[some, None]
        made.append(Batch(rows[starts[some, None] + np.minimum(steps, length - 1)], steps < length))
    return [made[place] for place in rng.permutation(len(made))]
