"""Fits the whole tracer, one layer on top of another."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar

from irt.arrays import Bools, Floats, sigmoid
from irt.bank import Bank
from irt.fitting import pbbow_training
from irt.fitting.answers import Answers
from irt.fitting.calibration import Groups, Priors, calibrate
from irt.fitting.replay import next_logits
from irt.fitting.scores import log_loss
from irt.parameters import Models, Parameters
from irt.pbbow import Columns
from irt.tracer import Tracer

FEWEST_FOR_PBBOW = 2000  # answers
_VALIDATION_SHARE = 0.15
_FEWEST_VALIDATING = 5  # learners
_WEIGHT_SPREAD = 0.5

Progress = Callable[[str], None]


def fit_stack(
    bank: Bank, answers: Answers, guess: Parameters, start: Parameters | None, seed: int, progress: Progress
) -> Models:
    """`guess` centres the priors, and `start` is where the search begins. Both cover `bank`."""
    rng = np.random.default_rng(seed)
    progress("Calibrating the questions")
    models = Models(fit_items(bank, answers, guess, start))
    learners = np.unique(answers.learner)
    validating = rng.choice(learners, round(_VALIDATION_SHARE * len(learners)), replace=False)
    if len(answers) >= FEWEST_FOR_PBBOW and len(validating) >= _FEWEST_VALIDATING:
        progress("Training PB-BoW")
        is_validation = np.isin(answers.learner, validating)
        models = _with_pbbow(bank, models, answers[~is_validation], answers[is_validation], rng)
    return models


def fit_items(bank: Bank, answers: Answers, guess: Parameters, start: Parameters | None) -> Parameters:
    """Calibrates on first answers. Each grade has its own mean, and a student in each grade is a new person."""
    firsts = answers.firsts()
    grades, group = np.unique(firsts.grade, return_inverse=True)
    people, person = np.unique(firsts.learner.astype(np.int64) * len(grades) + group, return_inverse=True)
    expected_means = np.array([guess.grade_mean(grade) for grade in grades.tolist()])
    calibration = calibrate(
        person,
        firsts.item,
        firsts.correct,
        len(bank),
        priors=Priors.around(guess.curves()),
        groups=Groups(people % len(grades), expected_means),
        start=start.curves() if start else None,
    )
    means = dict(zip(grades.tolist(), np.round(calibration.group_means, 3).tolist(), strict=True))
    answered = np.bincount(firsts.item, minlength=len(bank)).tolist()
    return Parameters(grade_means=means).with_items(bank, calibration.items, answered)


def _with_pbbow(bank: Bank, below: Models, training: Answers, validation: Answers, rng: np.random.Generator) -> Models:
    layer = pbbow_training.choose_columns(bank, training.firsts())
    columns = Columns(bank, layer)
    if not columns.count:
        return below
    parameters = replace(below.parameters, pbbow=layer)
    untrained = Tracer(bank, Models(parameters))
    moments = (pbbow_training.sample_moments(untrained, columns, answers, rng) for answers in (training, validation))
    networks = {"pbbow": pbbow_training.train(columns, next(moments), next(moments), rng).onnx()}
    logits = next_logits(Tracer(bank, Models(parameters, networks)), validation)
    weight = layer_weight(logits["3pl"], logits["pbbow"] - logits["3pl"], validation.correct)
    return Models(replace(parameters, pbbow=replace(layer, weight=weight)), networks)


def layer_weight(below: Floats, correction: Floats, correct: Bools) -> float:
    """How much of a layer's correction to apply. A few answers cannot pull it far from all of it; many can."""

    def cost(weight: float) -> float:
        surprise = len(correct) * log_loss(correct, sigmoid(below + weight * correction))
        return surprise + 0.5 * ((weight - 1) / _WEIGHT_SPREAD) ** 2

    return round(float(minimize_scalar(cost, bounds=(0, 1.5)).x), 3)
