"""Which items the model describes badly, and which look wrongly keyed.

Sparse answers have no total score to group people by. So each answer is set against what the
person's *other* answers say of them, which is fair to a record of any length.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from irt.arrays import Bools, Floats, Ints
from irt.fitting.calibration import Calibration
from irt.fitting.curves import Curves
from irt.fitting.marginal import Marginal
from irt.fitting.priors import Groups

MOST_BANDS = 10
ANSWERS_PER_BAND = 20
FITTED_PER_ITEM = 2  # degrees of freedom that an item's level and slope use up
WRONG_KEY_Z = -2.33  # an item unrelated to ability falls below this once in a hundred


@dataclass(frozen=True, eq=False)
class ItemFit:
    """One value for each item. An item with too few answers to judge has `p_value` 1 and no flag."""

    answers: Ints
    # Right answers, observed against expected, in bands of ability.
    chi_square: Floats
    degrees_of_freedom: Ints
    p_value: Floats
    # The root mean square gap in chance over the bands, net of noise. With thousands of answers a
    # trivial gap has a tiny p-value, so judge by both.
    misfit: Floats
    ability_correlation: Floats  # of a right answer with the ability shown on other items
    likely_wrong_key: Bools


@dataclass(frozen=True, eq=False)
class _LeftOut:
    """Each answer, with the ability and the chance of being right that the person's others imply."""

    item: Ints
    correct: Bools
    ability: Floats
    chance: Floats


def item_fit(person: Ints, item: Ints, correct: Bools, fit: Calibration, *, groups: Groups | None = None) -> ItemFit:
    """Judge each item of `fit` on the answers and groups that it was made with."""
    count = len(fit.items)
    left_out = _leave_each_out(Marginal(person, item, correct, count, "3pl", None, groups), fit)
    answers = np.bincount(left_out.item, minlength=count)
    chi_square, misfit, bands = _band_gaps(left_out, answers)
    freedom = np.maximum(bands - FITTED_PER_ITEM, 0)
    p_value = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), chi_square), 1.0)
    correlation = _ability_correlation(left_out, answers)
    # Shuffling the answers among people gives the correlation a variance of 1 / (n - 1).
    wrong_key = correlation * np.sqrt(np.maximum(answers - 1, 0)) < WRONG_KEY_Z
    return ItemFit(answers, chi_square, freedom, p_value, misfit, correlation, wrong_key)


def _leave_each_out(marginal: Marginal, fit: Calibration) -> _LeftOut:
    log_terms = marginal.log_terms(Curves(fit.items, marginal.quadrature.knots), fit.group_means)
    parts = [(np.empty(0, int), np.empty(0), np.empty(0))]
    for block in marginal.quadrature.blocks:
        weights = np.ascontiguousarray(block.posterior(log_terms)[0])
        for person, term in block.answers():
            curves = fit.items[term[:, None] % marginal.item_count]
            right = np.clip(curves.chance(block.nodes), 1e-12, 1 - 1e-12)  # (answers, nodes)
            without = weights[person] / np.where(term[:, None] >= marginal.item_count, right, 1 - right)
            without /= without.sum(axis=1, keepdims=True)
            ability = np.einsum("nq,q->n", without, block.nodes)
            parts.append((term, ability, np.einsum("nq,nq->n", without, right)))
    term, ability, chance = (np.concatenate(column) for column in zip(*parts, strict=True))
    return _LeftOut(term % marginal.item_count, term >= marginal.item_count, ability, chance)


def _bands(left_out: _LeftOut, answers: Ints) -> Ints:
    """Each answer's band of ability among its item's answers. Bands are about equally large."""
    # Equal abilities share a band: otherwise the order of the rows would decide, and it may follow the score.
    level = np.unique(left_out.ability.round(2), return_inverse=True)[1]
    key = left_out.item * (level.max(initial=0) + 1) + level
    rank = np.searchsorted(np.sort(key), key) - (np.cumsum(answers) - answers)[left_out.item]
    wanted = np.clip(answers // ANSWERS_PER_BAND, 1, MOST_BANDS)
    bands: Ints = rank * wanted[left_out.item] // answers[left_out.item]
    return bands


def _band_gaps(left_out: _LeftOut, answers: Ints) -> tuple[Floats, Floats, Ints]:
    """Each item's chi-square, its misfit, and how many bands they rest on."""
    cell, chance = left_out.item * MOST_BANDS + _bands(left_out, answers), left_out.chance

    def total(values: Floats) -> Floats:
        sums = np.bincount(cell, values, len(answers) * MOST_BANDS)
        return sums.astype(float).reshape(-1, MOST_BANDS)

    size, gap = total(np.ones(len(cell))), total(left_out.correct - chance)
    variance = total(chance * (1 - chance))
    chi_square = np.sum(gap**2 / np.maximum(variance, 1e-12), axis=1)
    excess = np.sum((gap**2 - variance) / np.maximum(size, 1), axis=1)
    return chi_square, np.sqrt(np.maximum(excess, 0) / np.maximum(answers, 1)), np.count_nonzero(size, axis=1)


def _ability_correlation(left_out: _LeftOut, answers: Ints) -> Floats:
    def mean(values: Floats) -> Floats:
        return np.bincount(left_out.item, values, len(answers)) / np.maximum(answers, 1)

    ability = left_out.ability - mean(left_out.ability)[left_out.item]
    success = mean(left_out.correct.astype(float))
    spread = np.sqrt(mean(ability**2) * success * (1 - success))
    # People with no other answers all have their group's mean, give or take the error of quadrature.
    return np.where(spread > 1e-3, mean(ability * left_out.correct) / np.maximum(spread, 1e-3), 0.0)
