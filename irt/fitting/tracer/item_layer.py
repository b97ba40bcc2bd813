"""Fits the stack's bottom layer: each item's curve and each grade's mean."""

import numpy as np

from irt.arrays import Bools, Ints, logit
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.calibration.fit import Groups, Priors, calibrate
from irt.items import Items
from irt.parameters import Parameters

_ROUGH = 0.01  # tolerance; these parameters only feed the training of higher layers


def fit_items(
    bank: Bank, answers: Answers, guess: Parameters, start: Parameters | None = None, tolerance: float = 1e-4
) -> Parameters:
    """Calibrates on first answers. Each grade has its own mean, and a student in each grade is a new person.

    `guess` centres the priors, and `start` is where the search begins. Both cover `bank`.
    """
    if not len(firsts := answers.firsts()):
        return guess
    person, grades, groups = people_by_grade(firsts, guess)
    calibration = calibrate(
        person,
        firsts.item,
        firsts.correct,
        len(bank),
        priors=Priors.around(guess.curves()),
        groups=groups,
        start=start.curves() if start else None,
        tolerance=tolerance,
    )
    means = dict(zip(grades.tolist(), np.round(calibration.group_means, 3).tolist(), strict=True))
    answered, right = (
        np.bincount(item, minlength=len(bank)).tolist() for item in (firsts.item, firsts.item[firsts.correct])
    )
    return Parameters(grade_means=means).with_items(bank, calibration.items, answered, right)


def people_by_grade(answers: Answers, guess: Parameters) -> tuple[Ints, Ints, Groups]:
    """Each row's person, each group's grade, and the groups."""
    grades, group = np.unique(answers.grade, return_inverse=True)
    people, person = np.unique(answers.learner.astype(np.int64) * len(grades) + group, return_inverse=True)
    expected_means = np.array([guess.grade_mean(grade) for grade in grades.tolist()])
    return person, grades, Groups(people % len(grades), expected_means)


def out_of_fold(bank: Bank, others: Answers, guess: Parameters, fitted: Parameters, rare: Bools) -> Parameters:
    """`fitted`, but with the `rare` items as calibrated on `others` alone.

    A rare item's curve half remembers each answer that it was fitted on. A layer trained on those same answers
    would come to trust it far more than it deserves for a new student.
    """
    apart = fit_items(bank, others, guess, fitted, tolerance=_ROUGH)
    own, theirs = fitted.curves(), apart.curves()
    curves = Items(np.where(rare, theirs.a, own.a), np.where(rare, theirs.b, own.b), np.where(rare, theirs.c, own.c))
    scale = sum(fitted.answered) / max(sum(apart.answered), 1)
    answered = np.where(rare, np.round(np.array(apart.answered) * scale), fitted.answered)
    return fitted.with_items(bank, curves, answered.astype(int).tolist())


def blind_guess(bank: Bank, answers: Answers) -> Parameters:
    """For items with no author's labels: all alike, and as hard as the overall success rate suggests."""
    floor, count = 0.1, len(bank)
    known = np.clip((answers.firsts().correct.mean() - floor) / (1 - floor), 0.05, 0.95)
    items = Items(np.ones(count), np.full(count, -1.2 * logit(known)), np.full(count, floor))
    return Parameters(grade_means={0: 0.0}).with_items(bank, items, [0] * count)
