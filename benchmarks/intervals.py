"""95% confidence intervals that resample students, since one student's answers are not independent."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from report import Figure, at_least

from irt.arrays import Bools, Floats, Ints

DRAWS = 500


def resampled(student: Ints) -> Iterator[Floats]:
    """For each draw of the students, how many times each row counts. The same students give the same draws."""
    students, place = np.unique(student, return_inverse=True)
    rng = np.random.default_rng(0)
    for _ in range(DRAWS):
        yield np.bincount(rng.integers(len(students), size=len(students)), minlength=len(students))[place].astype(float)


def weighted_auc(correct: Bools, chance: Floats) -> Callable[[Floats], float]:
    """The AUC as a function of the rows' weights, which sorts only once."""
    levels, level = np.unique(chance, return_inverse=True)
    cell = level + len(levels) * correct

    def auc(weights: Floats) -> float:
        wrong, right = np.bincount(cell, weights, 2 * len(levels)).reshape(2, -1)
        pairs = right.sum() * wrong.sum()
        return float((right * (np.cumsum(wrong) - wrong / 2)).sum() / pairs) if pairs else np.nan

    return auc


def with_interval(name: str, student: Ints, statistic: Callable[[Floats], float], least: float | None = None) -> Figure:
    """`statistic` takes the rows' weights. The interval goes at the end of the figure's name."""
    value = statistic(np.ones(len(student)))
    low, high = np.nanpercentile([statistic(weights) for weights in resampled(student)], [2.5, 97.5])
    figure = Figure(name, value) if least is None else at_least(name, value, least)
    return replace(figure, name=f"{name} [{low:.4f}, {high:.4f}]")


def auc_figure(name: str, student: Ints, correct: Bools, chance: Floats, least: float | None = None) -> Figure:
    return with_interval(name, student, weighted_auc(correct, chance), least)


def auc_gain(name: str, student: Ints, correct: Bools, chance: Floats, rival: Floats) -> Figure:
    """One model's AUC less another's, on the same draws: far tighter than their two intervals suggest."""
    ours, theirs = weighted_auc(correct, chance), weighted_auc(correct, rival)
    return with_interval(name, student, lambda weights: ours(weights) - theirs(weights))
