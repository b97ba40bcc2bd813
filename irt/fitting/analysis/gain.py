"""How much a class gained on each notion between two adaptive tests.

An adaptive test holds everyone near half right, so the answers are weighed by their items' curves, in one mixed model:

    ability = class + notion + student + student's notion + item's error ± ½ (class's + notion's + student's change)

Both tests are fitted together and play the same part, so neither regresses to the other's mean. The two mostly ask
different items, so an error in a difficulty would pass for a change: each item has a term for it, as wide as its
calibration is thin. The fit is penalised quasi-likelihood (Breslow and Clayton, 1993).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse, special
from threadpoolctl import threadpool_limits

from irt.arrays import Bools, Floats, Ints, sigmoid
from irt.items import Items

RISK = 0.05  # that a range misses the truth

# Standard deviations of the terms. The class's and the notions' are wide, so that the answers decide.
_CLASS, _NOTION, _NOTION_CHANGE = 3.0, 1.0, 1.0
_STUDENT, _STUDENT_NOTION, _STUDENT_CHANGE = 1.1, 0.5, 0.5
_LABEL_ERROR, _LEAST_ERROR = 0.9, 0.2  # of a difficulty that an author chose, and of one fitted on countless answers
_INFORMATION_AN_ANSWER = 0.05  # about a difficulty, in a refit
_UNSEEN_VARIANCE = 0.3  # of a student on an item, around what the fit says of both
_SCALE_ERROR = 0.1  # share of a change that wrong slopes may add or hide, however large the class
_SHARED_ITEMS = 300  # the most asked items get an error term each; the others' errors count as noise
_MOST_ROUNDS, _SETTLED = 25, 0.01


@dataclass(frozen=True, eq=False)
class ItemPool:
    """The items that the tests draw from."""

    items: Items
    answered: Ints  # by how many students, when calibrated
    tags: Bools  # (items, notions)


@dataclass(frozen=True, eq=False)
class PairedAnswers:
    """The answers of the students who took both tests, one to an element, sorted by student."""

    student: Ints  # counted from 0, with no gap
    item: Ints
    after: Bools
    credit: Floats  # 1 or 0; for a skip, what a blind guess would have earned


class Gain(NamedTuple):
    """Levels are the class's mean chance above guessing. `low` and `high` bound `after - before`."""

    before: float
    after: float
    low: float
    high: float
    z: float
    clear: bool = False  # more than chance explains, given how many notions were looked at

    @property
    def change(self) -> float:
        return self.after - self.before


@threadpool_limits.wrap(limits=1)  # the products are too brief to be worth sharing out
def gains(pool: ItemPool, answers: PairedAnswers, grade_mean: float) -> tuple[Gain, list[Gain | None]]:
    """The overall gain, and each notion's. None for a notion that either test left out."""
    shares = pool.tags / np.maximum(pool.tags.sum(axis=1, keepdims=True), 1)
    fit = _fit(pool, shares, answers, grade_mean)
    counts = [shares[answers.item[answers.after == after]].sum(axis=0) for after in (False, True)]
    both = (counts[0] > 0) & (counts[1] > 0)
    mix = shares[answers.item].mean(axis=0)
    overall = fit.gain(pool.items, np.bincount(answers.item, minlength=len(shares)) > 0, shares, mix)
    overall = overall._replace(clear=abs(overall.z) > _critical(1))
    # Fisher's protected test: if the class as a whole did not move, one notion among many must stand out further.
    found: list[Gain | None] = [None] * len(both)
    for notion in np.flatnonzero(both):
        gain = fit.gain(pool.items, pool.tags[:, notion], shares, np.arange(len(both)) == notion)
        looks = 1 if overall.clear and overall.z * gain.z > 0 else int(both.sum())
        found[notion] = gain._replace(clear=abs(gain.z) > _critical(looks))
    return overall, found


def _critical(looks: int) -> float:
    return float(special.ndtri(1 - RISK / 2 / looks))


@dataclass(frozen=True, eq=False)
class _Fit:
    levels: Floats  # the class's ability midway between the tests, then each notion's offset
    changes: Floats  # laid out the same
    covariance: Floats  # of the changes
    errors: Floats  # by how much each item is easier than its curve says
    students: Floats  # a few quantiles of their offsets

    def gain(self, items: Items, among: Bools, shares: Floats, mix: Floats | Bools) -> Gain:
        """The gain on the items `among`. `mix` weighs the notions' changes."""
        weights = np.append(1.0, mix)
        change = weights @ self.changes
        error = np.sqrt(weights @ self.covariance @ weights + (_SCALE_ERROR * change) ** 2)
        reach = _critical(1) * error
        halves = np.array([change, change - reach, change + reach]) / 2
        middle = self.levels[0] + shares[among] @ self.levels[1:] + self.errors[among] + self.students[:, None]
        known = Items(items.a[among], items.b[among], np.zeros(among.sum()))
        before, after = (
            known.expected_chance(middle + sign * halves[:, None, None], _UNSEEN_VARIANCE).mean(axis=(1, 2))
            for sign in (-1, 1)
        )
        _, low, high = (after - before).tolist()
        return Gain(float(before[0]), float(after[0]), low, high, float(change / error))


def _fit(pool: ItemPool, shares: Floats, answers: PairedAnswers, grade_mean: float) -> _Fit:
    """Each student's own terms are folded into the covariance of their answers, which leaves a small system."""
    doubt = _LEAST_ERROR**2 + 1 / (_LABEL_ERROR**-2 + _INFORMATION_AN_ANSWER * pool.answered)
    asked = np.bincount(answers.item, minlength=len(doubt))
    shared = np.argsort(-asked, kind="stable")[: min(_SHARED_ITEMS, np.count_nonzero(asked))]
    design, variances = _class_terms(shares, answers, shared, doubt)
    blocks = _Blocks(answers.student)
    own = _student_covariance(blocks, shares, answers, np.where(np.isin(answers.item, shared), 0, doubt[answers.item]))
    items, ability = pool.items[answers.item], np.zeros(len(answers.item))
    for round_number in range(_MOST_ROUNDS):
        working, noise = _linearised(items, answers.credit, ability, grade_mean)
        precision = blocks.inverse(own, noise)
        weighted = design.T @ precision
        factor = linalg.cho_factor((weighted @ design).toarray() + np.diag(1 / variances))
        terms = linalg.cho_solve(factor, weighted @ working)
        surprise = precision @ (working - design @ terms)
        step = working - noise * surprise - ability
        ability += step / (1 + round_number // 6)  # lucky guesses can make full steps swing
        if np.abs(step).mean() < _SETTLED:
            break
    width, errors = shares.shape[1] + 1, np.zeros(len(doubt))
    errors[shared] = terms[2 * width :]
    terms[0] += grade_mean
    covariance = linalg.cho_solve(factor, np.eye(len(terms), width, -width))[width : 2 * width]
    students = np.quantile(_STUDENT**2 * np.bincount(answers.student, surprise), np.linspace(0.05, 0.95, 10))
    return _Fit(terms[:width], terms[width : 2 * width], covariance, errors, students)


def _linearised(items: Items, credit: Floats, ability: Floats, grade_mean: float) -> tuple[Floats, Floats]:
    """Each answer as a reading of ability above the grade's mean, and that reading's variance."""
    known = np.clip(sigmoid(items.a * (ability + grade_mean - items.b)), 0.01, 0.99)
    chance, slope = items.c + (1 - items.c) * known, items.a * (1 - items.c) * known * (1 - known)
    return ability + (credit - chance) / slope, chance * (1 - chance) / slope**2


def _class_terms(
    shares: Floats, answers: PairedAnswers, shared: Ints, doubt: Floats
) -> tuple[sparse.csr_array, Floats]:
    """(answers, terms), and the terms' prior variances: the levels, the changes, then the shared items' errors."""
    levels = sparse.csr_array(np.column_stack([np.ones(len(shares)), shares]))[answers.item]
    errors = sparse.eye_array(len(shares), format="csr")[answers.item][:, shared]
    design = sparse.hstack([levels, levels * (answers.after - 0.5)[:, None], errors], format="csr")
    spreads = np.repeat([_CLASS, _NOTION, _CLASS, _NOTION_CHANGE], [1, shares.shape[1]] * 2)
    return design, np.append(spreads**2, doubt[shared])


class _Blocks:
    """Lays answers out as (students, most answers), since one student's are independent of another's."""

    def __init__(self, student: Ints) -> None:
        counts = np.bincount(student)
        self._filled = np.arange(counts.max()) < counts[:, None]
        self._pairs = self._filled[:, :, None] & self._filled[:, None, :]
        self._columns = np.broadcast_to(self.of(np.arange(len(student)))[:, None], self._pairs.shape)[self._pairs]
        self._starts = np.append(0, np.cumsum(counts[student]))

    def of(self, values: NDArray[Any]) -> NDArray[Any]:
        laid = np.zeros(self._filled.shape + values.shape[1:], values.dtype)
        laid[self._filled] = values
        return laid

    def diagonal(self, values: Floats) -> Floats:
        matrices: Floats = self.of(values)[:, :, None] * np.eye(self._filled.shape[1])
        return matrices

    def inverse(self, covariance: Floats, noise: Floats) -> sparse.csr_array:
        """(answers, answers). The padding is made an identity, which leaves the rest alone."""
        whole = np.where(self._pairs, covariance + self.diagonal(noise), np.eye(self._filled.shape[1]))
        return sparse.csr_array((np.linalg.inv(whole)[self._pairs], self._columns, self._starts))


def _student_covariance(blocks: _Blocks, shares: Floats, answers: PairedAnswers, noise: Floats) -> Floats:
    columns = [np.full(len(noise), _STUDENT), _STUDENT_CHANGE * (answers.after - 0.5)]
    loads = blocks.of(np.column_stack([*columns, _STUDENT_NOTION * shares[answers.item]]))
    covariance: Floats = loads @ loads.transpose(0, 2, 1) + blocks.diagonal(noise)
    return covariance
