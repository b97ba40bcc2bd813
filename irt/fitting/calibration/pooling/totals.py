"""What one school adds up: how much harder each chapter and each item was than its authors' labels say.

A student's share follows from the labels and their own answers alone. A model that was fitted on the school's answers
would let one student change everyone's share.
"""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Floats, Ints
from irt.fitting.answers import Answers
from irt.fitting.calibration.pooling.noise import IN_CHAPTERS, IN_ITEMS, Noise
from irt.fitting.replay import next_logits, top_chances
from irt.items import above_guessing
from irt.tracer import Tracer

FEWEST_ANSWERS = 10  # first answers; a student with fewer keeps their budget for later
_OPENING = 3  # a student's answers in a chapter; by then the tracer has put its difficulty down to the student


@dataclass(frozen=True, eq=False)
class Totals:
    """Each array is (cells, 2). The first column is the right answers that were expected less those that were given,
    and the second is how much of that gap one more unit of difficulty would explain."""

    chapters: Ints
    items: Ints

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(self.chapters + other.chapters, self.items + other.items)

    def blurred(self, noise: Noise) -> "Totals":
        """Empty cells too, or the list of cells would tell what was answered."""
        return Totals(noise.added_to(self.chapters), noise.added_to(self.items))


def with_enough(answers: Answers) -> Answers:
    """The first answers of the students who have enough of them."""
    firsts = answers.firsts()
    return firsts[np.bincount(firsts.learner)[firsts.learner] >= FEWEST_ANSWERS]


def exact_totals(by_labels: Tracer, chapter_of: Ints, firsts: Answers) -> Totals:
    """These must not leave the school. `chapter_of` numbers each item's chapter, from 0.

    Each answer is set against its chance given the student's earlier ones, since strong students are asked hard items.
    """
    items, chapter, chapters = by_labels.items[firsts.item], chapter_of[firsts.item], int(chapter_of.max()) + 1
    chance = top_chances(next_logits(by_labels, firsts)) if len(firsts) else np.empty(0)
    terms = np.column_stack([chance - firsts.correct, items.a * above_guessing(chance, items.c) * (1 - chance)])
    opening = _earlier_alike(firsts.learner.astype(np.int64) * chapters + chapter) < _OPENING
    return Totals(
        _bounded_sums(firsts.learner[opening], chapter[opening], terms[opening], chapters, IN_CHAPTERS),
        _bounded_sums(firsts.learner, firsts.item, terms, len(chapter_of), IN_ITEMS),
    )


def _earlier_alike(keys: Ints) -> Ints:
    """For each row, how many before it have the same key."""
    order, counts = np.argsort(keys, kind="stable"), np.empty(len(keys), np.int64)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def _bounded_sums(learner: Ints, cell: Ints, terms: Floats, cells: int, length: int) -> Ints:
    """Each learner's own sums are scaled to `length`, and rounded towards zero so that they stay within it."""
    pairs, pair = np.unique(learner.astype(np.int64) * cells + cell, return_inverse=True)
    own, sums = np.zeros((len(pairs), 2)), np.zeros((cells, 2), np.int64)
    np.add.at(own, pair, terms)
    lengths = np.sqrt(np.bincount(pairs // cells, (own**2).sum(axis=1)))[pairs // cells, None]
    np.add.at(sums, pairs % cells, np.trunc(own * length / np.maximum(lengths, 1e-9)).astype(np.int64))
    return sums
