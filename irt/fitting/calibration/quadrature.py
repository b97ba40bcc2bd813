"""The E step: integrating each person's ability out of sparse answers.

A record of 5,000 answers has a posterior some 0.03 wide, which a usual grid steps over. But its
logarithm is as smooth as one item's curve. So curves are summed at a few coarse *knots*, and each
person's sum is interpolated onto *nodes* as fine as the length of their record calls for.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from irt.arrays import Bools, Floats, Ints
from irt.fitting.calibration.priors import Groups
from irt.fitting.serial_product import serial_product

KNOT_SPACING = 1 / 3
LANES = 4  # the knots come in multiples of this, which the processor sums at once
REACH = 5.8  # at least, beyond the lowest and the highest group mean
STENCIL = 10  # knots behind each interpolated value
BLOCK_PEOPLE = 2048  # few enough for their posteriors to stay in the processor's cache
ANSWERS_PER_TERM = 16  # in a block, at least: each block costs a whole table of counts
BATCH_ANSWERS = 4096
NEGLIGIBLE_LOG = -60.0  # keeps exp away from subnormal numbers, which are slow


@dataclass(frozen=True, eq=False)
class PersonBlock:
    """People whose records are about as long, and so share their nodes."""

    # (people, terms). A person's terms are their answers, then their group's density: the columns
    # are every item answered wrong, every item answered right, and every group.
    # Stored by column: a large bank's tables outgrow the cache, and are then read in order, which is quicker.
    terms: sparse.csc_array
    group: Ints  # each person's
    nodes: Floats
    interpolation: Floats  # (nodes, knots)

    def answerers(self, answer_terms: int) -> Iterator[tuple[Ints, Ints]]:
        """Yields batches of columns with equally many answers, and who answered each: (columns, answers)."""
        starts = self.terms.indptr[: answer_terms + 1]
        lengths = np.diff(starts)
        for length in np.unique(lengths[lengths > 0]).tolist():
            alike, most = np.flatnonzero(lengths == length), max(1, BATCH_ANSWERS // length)
            for first in range(0, len(alike), most):
                columns = alike[first : first + most]
                yield columns, self.terms.indices[starts[columns, None] + np.arange(length)]

    def posterior(self, log_terms: Floats) -> Floats:
        """Each person's weights (people, nodes)."""
        return np.ascontiguousarray(self._weigh(self.terms @ log_terms)[0])

    def posterior_at_knots(self, log_terms: Floats) -> tuple[Floats, float]:
        """Each person's weights, gathered onto the knots (people, knots), and the marginal log-likelihood."""
        table, log_likelihood = self.terms @ log_terms, 0.0
        for some in np.array_split(table, max(1, len(table) // BLOCK_PEOPLE)):
            weights, share = self._weigh(some)
            some[:] = serial_product(weights, self.interpolation)
            log_likelihood += share
        return table, log_likelihood

    def _weigh(self, log_densities: Floats) -> tuple[Floats, float]:
        weights = serial_product(log_densities, self.interpolation.T, order="F")
        peak = weights.max(axis=1, keepdims=True)
        weights -= peak
        np.exp(np.maximum(weights, NEGLIGIBLE_LOG, out=weights), out=weights)
        total = weights.sum(axis=1, keepdims=True)
        weights *= 1 / total
        return weights, float(np.sum(peak + np.log(total * float(self.nodes[1] - self.nodes[0])), dtype=float))


class Quadrature:
    """Answers, laid out for repeated integration over ability."""

    def __init__(self, person: Ints, item: Ints, correct: Bools, item_count: int, groups: Groups) -> None:
        self.knots = _knots(groups.expected_means)
        terms = _terms(person, item, correct, item_count, groups)
        self.blocks = _blocks(terms, groups.of_person, self.knots)
        membership = np.eye(len(groups.expected_means))
        tally = np.zeros((terms.shape[1], len(membership)))
        for block in self.blocks:
            tally += block.terms.T @ membership[block.group]
        self.wrong, self.right, people = split_terms(tally, item_count)  # (items, groups)
        self.group_sizes: Floats = people.diagonal()

    def expected_counts(self, log_terms: Floats) -> tuple[Floats, float]:
        """The expected count of people with each term at each knot, and the marginal log-likelihood.

        Both arrays are (terms, knots). Interpolation can leave a count slightly negative.
        The work is done in the precision of `log_terms`.
        """
        counts, log_likelihood = np.zeros(log_terms.shape), 0.0
        for block in self.blocks:
            weights, share = block.posterior_at_knots(log_terms)
            counts += block.terms.T @ weights
            log_likelihood += share
        return counts, log_likelihood

    def posteriors_behind(self, terms: Ints, log_terms: Floats) -> list[Floats]:
        """For each of a few terms, the weights (people, knots) of those who have it."""
        tables, columns = [], []
        for block in self.blocks:
            people, column = block.terms[:, terms].nonzero()
            few = replace(block, terms=block.terms[people], group=block.group[people])
            tables.append(few.posterior_at_knots(log_terms)[0])
            columns.append(column)
        table, column = np.concatenate(tables), np.concatenate(columns)
        return [table[column == each] for each in range(len(terms))]


def split_terms(table: Floats, item_count: int) -> tuple[Floats, Floats, Floats]:
    """A table's rows for wrong answers, for right answers and for groups."""
    return table[:item_count], table[item_count : 2 * item_count], table[2 * item_count :]


def _knots(means: Floats) -> Floats:
    count = LANES * np.ceil(((np.ptp(means) + 2 * REACH) / KNOT_SPACING + 1) / LANES)
    knots: Floats = (means.min() + means.max()) / 2 + KNOT_SPACING * (np.arange(count) - (count - 1) / 2)
    return knots


def _terms(person: Ints, item: Ints, correct: Bools, item_count: int, groups: Groups) -> sparse.csr_array:
    people = len(groups.of_person)
    rows = np.concatenate([person, np.arange(people)], dtype=np.int32)
    columns = np.concatenate([item, groups.of_person], dtype=np.int32)
    columns[: len(item)] += correct * np.int32(item_count)
    columns[len(item) :] += 2 * item_count
    shape = people, 2 * item_count + len(groups.expected_means)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _blocks(terms: sparse.csr_array, group: Ints, knots: Floats) -> list[PersonBlock]:
    lengths = np.diff(terms.indptr) - 1
    refinement = np.where(lengths > 0, _refinement(lengths), 0)
    blocks = []
    for level in np.unique(refinement[refinement > 0]):
        nodes = np.linspace(knots[0], knots[-1], round((len(knots) - 1) * level) + 1)
        interpolation = _interpolation(knots, nodes)
        people = np.flatnonzero(refinement == level)
        count = min(len(people) // BLOCK_PEOPLE, lengths[people].sum() // (ANSWERS_PER_TERM * terms.shape[1]))
        for some in np.array_split(people, max(1, count)):
            blocks.append(PersonBlock(terms[some].tocsc(), group[some], nodes, interpolation))
    return blocks


def _refinement(lengths: Ints) -> Floats:
    """Nodes per knot, in a few steps of size.

    An even grid integrates a bell to 3e-4 once its spacing is 1.5 standard deviations. The narrowest
    posterior allowed for has one unit of information an answer: a slope of 2, aimed perfectly.
    """
    spacing = 1.5 / np.sqrt(1 + lengths)
    steps: Floats = np.ceil(np.log(KNOT_SPACING / spacing) / np.log(1.5))
    return 1.5 ** np.maximum(steps, 0)


def _interpolation(knots: Floats, nodes: Floats) -> Floats:
    """Lagrange weights (nodes, knots) on the knots nearest each node."""
    position = (nodes - knots[0]) / (knots[1] - knots[0])
    first = np.clip(position.astype(int) - STENCIL // 2 + 1, 0, len(knots) - STENCIL)
    weights = np.zeros((len(nodes), len(knots)))
    for own in range(STENCIL):
        others = np.delete(np.arange(STENCIL), own)
        factors = ((position - first)[:, None] - others) / (own - others)
        weights[np.arange(len(nodes)), first + own] = factors.prod(axis=1)
    return weights
