"""Many learners' answers as parallel arrays, and the ways a fit walks through them."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irt.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Answers:
    """One row per answer. Each learner's rows are in time order, though learners may be interleaved."""

    learner: Ints
    item: Ints
    correct: Bools
    time: Floats  # seconds; 0 where undated
    grade: Ints  # the learner's, at that time

    @classmethod
    def joined(cls, parts: Iterable["Answers"]) -> "Answers":
        """Concatenates one or more. Learners keep their numbers."""
        columns = ((each.learner, each.item, each.correct, each.time, each.grade) for each in parts)
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    def __len__(self) -> int:
        return len(self.item)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Answers":
        return Answers(self.learner[rows], self.item[rows], self.correct[rows], self.time[rows], self.grade[rows])

    @property
    def learner_count(self) -> int:
        return len(self.runs.lengths)

    @cached_property
    def runs(self) -> "Runs":
        return Runs.of(self.learner)

    def fingerprint(self) -> str:
        """A short hash that changes if any answer does."""
        digest = hashlib.sha256()
        for column in self.learner, self.item, self.correct, self.time, self.grade:
            digest.update(column.astype("<f8").data)
        return digest.hexdigest()[:16]

    def previous_tries(self) -> Ints:
        """For each row, the row of the same learner's last answer to the same item, or -1."""
        pair = self.learner.astype(np.int64) * (int(self.item.max(initial=0)) + 1) + self.item
        order = np.argsort(pair, kind="stable")
        again = pair[order[1:]] == pair[order[:-1]]
        previous = np.full(len(self), -1)
        previous[order[1:][again]] = order[:-1][again]
        return previous

    def firsts(self) -> "Answers":
        """Each learner's first answer to each item."""
        return self[self.previous_tries() < 0]


@dataclass(frozen=True, eq=False)
class Runs:
    """Rows grouped by learner: the nth run is `rows[starts[n]:][:lengths[n]]`, and the longest comes first."""

    rows: Ints
    starts: Ints
    lengths: Ints

    @classmethod
    def of(cls, learner: Ints) -> "Runs":
        rows = np.argsort(learner, kind="stable")
        _, starts, lengths = np.unique(learner[rows], return_index=True, return_counts=True)
        longest_first = np.argsort(-lengths, kind="stable")
        return cls(rows, starts[longest_first], lengths[longest_first])

    def batches(self, size: int) -> Iterator["Runs"]:
        for first in range(0, len(self.starts), size):
            yield Runs(self.rows, self.starts[first : first + size], self.lengths[first : first + size])

    def steps(self) -> Iterator[Ints]:
        """Yields the rows of every learner's first answer, then second, and so on. Shorter runs drop out."""
        steps = np.arange(self.lengths.max(initial=0))
        for step, going in enumerate(np.searchsorted(-self.lengths, -steps).tolist()):
            yield self.rows[self.starts[:going] + step]
