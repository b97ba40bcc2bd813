"""Which items the model describes badly, and which look wrongly keyed.

Sparse answers have no total score to group people by. So each answer is set against what the
person's *other* answers say of them, which is fair to a record of any length.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from irt.arrays import Bools, Floats, Ints
from irt.fitting.calibration.curves import Curves
from irt.fitting.calibration.fit import Calibration
from irt.fitting.calibration.marginal import Marginal
from irt.fitting.calibration.priors import Groups

LEVELS = 65  # of ability, tallied apart and then joined into bands
LEVEL_WIDTH = 0.1
SUREST = 1e-9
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
    """Some answers, each with the ability and chance implied by the same person's other answers."""

    item: Ints
    correct: Bools
    ability: Floats
    chance: Floats


class _Tally:
    """Sums over answers, so that memory follows the items and not the answers."""

    def __init__(self, audience_ability: Floats) -> None:
        self._audience_ability = audience_ability
        count = len(audience_ability)
        # (items, levels): answers, right answers beyond those expected, and the variance of that gap.
        self.by_level = self.size, self.gap, self.variance = np.zeros((3, count, LEVELS))
        # (items,): sums of ability, its square, success, and ability × success.
        self.moments = np.zeros((4, count))

    def add(self, answers: _LeftOut) -> None:
        item, correct, chance = answers.item, answers.correct.astype(float), answers.chance
        ability = answers.ability - self._audience_ability[item]
        level = np.clip(np.rint(ability / LEVEL_WIDTH).astype(int) + LEVELS // 2, 0, LEVELS - 1)
        terms: list[Floats] = [np.ones_like(chance), correct - chance, chance * (1 - chance)]
        for sums, values in zip(self.by_level, terms, strict=True):
            np.add.at(sums.ravel(), item * LEVELS + level, values)
        terms = [ability, ability**2, correct, ability * correct]
        for sums, values in zip(self.moments, terms, strict=True):
            np.add.at(sums, item, values)


def item_fit(person: Ints, item: Ints, correct: Bools, fit: Calibration, *, groups: Groups | None = None) -> ItemFit:
    """Judge each item of `fit` on the answers and groups that it was made with."""
    marginal = Marginal(person, item, correct, len(fit.items), "3pl", None, groups)
    tally = _Tally(marginal.audience @ fit.group_means)
    for left_out in _leave_each_out(marginal, fit):
        tally.add(left_out)
    answers = tally.size.sum(axis=1).astype(int)
    chi_square, misfit, bands = _band_gaps(tally, answers)
    freedom = np.maximum(bands - FITTED_PER_ITEM, 0)
    p_value = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), chi_square), 1.0)
    correlation = _ability_correlation(tally, answers)
    # Shuffling the answers among people gives the correlation a variance of 1 / (n - 1).
    wrong_key = correlation * np.sqrt(np.maximum(answers - 1, 0)) < WRONG_KEY_Z
    return ItemFit(answers, chi_square, freedom, p_value, misfit, correlation, wrong_key)


def _leave_each_out(marginal: Marginal, fit: Calibration) -> Iterator[_LeftOut]:
    """Dividing a posterior by one answer's chance takes that answer out of it."""
    log_terms = marginal.log_terms(Curves(fit.items, marginal.quadrature.knots), fit.group_means)
    for block in marginal.quadrature.blocks:
        weights = block.posterior(log_terms)
        powers = np.column_stack([np.ones_like(block.nodes), block.nodes])
        for terms, people in block.answerers(2 * marginal.item_count):
            correct, item = np.divmod(terms, marginal.item_count)
            right = np.clip(fit.items[item[:, None]].chance(block.nodes), SUREST, 1 - SUREST)
            as_answered = np.where(correct[:, None], right, 1 - right)  # (terms, nodes)
            mass, moment = (weights[people] @ (powers / as_answered[:, :, None])).reshape(-1, 2).T
            item, correct = np.repeat([item, correct], people.shape[1], axis=1)
            # The posterior sums to 1, so the other answers gave this one a chance of 1 / mass.
            yield _LeftOut(item, correct > 0, moment / mass, np.where(correct, 1 / mass, 1 - 1 / mass))


def _band_gaps(tally: _Tally, answers: Ints) -> tuple[Floats, Floats, Ints]:
    """Each item's chi-square, its misfit, and how many bands they rest on. Bands are about equally large."""
    # A level is never split: otherwise the order of the rows would decide, and it may follow the score.
    share_below = (np.cumsum(tally.size, axis=1) - tally.size) / (answers[:, None] + 0.5)
    band = (share_below * np.clip(answers // ANSWERS_PER_BAND, 1, MOST_BANDS)[:, None]).astype(int)
    cell = (np.arange(len(answers))[:, None] * MOST_BANDS + band).ravel()
    size, gap, variance = (
        np.bincount(cell, sums.ravel(), len(answers) * MOST_BANDS).reshape(-1, MOST_BANDS) for sums in tally.by_level
    )
    chi_square = np.sum(gap**2 / np.maximum(variance, 1e-12), axis=1)
    excess = np.sum((gap**2 - variance) / np.maximum(size, 1), axis=1)
    return chi_square, np.sqrt(np.maximum(excess, 0) / np.maximum(answers, 1)), np.count_nonzero(size, axis=1)


def _ability_correlation(tally: _Tally, answers: Ints) -> Floats:
    ability, square, success, product = tally.moments / np.maximum(answers, 1)
    spread = np.sqrt(np.maximum(square - ability**2, 0) * success * (1 - success))
    # People with no other answers all have their group's mean, give or take the error of quadrature.
    return np.where(spread > 1e-3, (product - ability * success) / np.maximum(spread, 1e-3), 0.0)
