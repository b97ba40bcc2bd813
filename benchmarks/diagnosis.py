"""DINA: against R's CDM and on held-out answers (with --data), beside PyPI's mirt, and on simulated classes.

The peer comes with `make install-bench`.
"""

import csv
import json
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import TypeVar

import numpy as np
from diagnosis_classes import Design, honesty, sit
from report import Figure, Options, at_least, at_most, note, run
from scipy.special import logsumexp
from threadpoolctl import threadpool_limits

from irt.arrays import Floats
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.dina.diagnosis import diagnose, priors_from_curves
from irt.fitting.dina.evidence import ItemPriors, QMatrix
from irt.fitting.dina.fit import DEFAULT_PRIORS, NO_PRIORS, calibrate_dina, train_dina
from irt.fitting.evaluation.baselines import QuestionMean
from irt.fitting.evaluation.protocols import random_ten
from irt.fitting.scores import score
from irt.fitting.split import held_out
from notions.formats.tables.answers_file import read_answers

T = TypeVar("T")
CLOSE = 0.01
DESIGNS = [Design(), Design(gradual=True), Design(length=20), Design(notions=20), Design(students=8)]


def measure(options: Options) -> Iterator[Figure]:
    with threadpool_limits(1):
        yield from fractions(options)
        for name in ("ecpe", "timss11_g4_aut")[: 1 if options.quick else 2]:
            yield from real_test(name, options)
        for design in DESIGNS:
            yield from honesty(design, 40 if options.quick else 300)
        for design in (Design(), Design(300, 20), Design(300, 40, 30, 200)):
            yield Figure(f"{design}: CPU ms to diagnose", 1000 * _seconds_to_diagnose(design))


def fractions(options: Options) -> Iterator[Figure]:
    values, responses, tags = map(
        options.find, ("fraction_dina.json", "fraction_responses.csv", "fraction_qmatrix.csv")
    )
    if not (values and responses and tags):
        return
    file, reference = read_answers(responses), json.loads(values.read_text())
    rows = {row.pop("item"): row for row in csv.DictReader(tags.read_text().splitlines())}
    items = file.bank.items
    bank = Bank(items, tuple(tuple(skill for skill, cell in rows[item].items() if cell == "1") for item in items))
    order = [reference["item"].index(item) for item in items]
    expected = np.array([reference["slip"], reference["guess"]])[:, order]
    for words, priors in {"no priors": NO_PRIORS, "default priors": DEFAULT_PRIORS}.items():
        gap = np.abs(_ours(bank, file.answers(), priors)[0] - expected).max()
        yield at_most(f"fractions, {words}: largest gap from R's CDM", gap, CLOSE)
    yield from beside_mirt("fractions", bank, file.answers(), 1 if options.quick else 3)


def real_test(name: str, options: Options) -> Iterator[Figure]:
    if not (path := options.find(f"{name}.csv.gz")):
        return
    file = read_answers(path)
    firsts = file.answers().firsts()
    yield from beside_mirt(name, file.bank, firsts, 1)
    out = held_out(file.students)[firsts.learner]
    train = firsts[~out]
    dina = train_dina(file.bank, train.learner, train.item, train.correct)
    for words, model in (("DINA", dina), ("question mean", QuestionMean(file.bank, train))):
        scores = score(*random_ten(model, firsts[out], np.random.default_rng(0)))
        yield Figure(f"{name}, held out, from 10 random answers: {words}, AUC", scores.auc)
        yield Figure(f"{name}, held out, from 10 random answers: {words}, log loss", scores.log_loss)


def beside_mirt(name: str, bank: Bank, firsts: Answers, runs: int) -> Iterator[Figure]:
    """mirt keeps its default settings, which stop it sooner than ours. The log-likelihoods show what that costs."""
    (_, ours), seconds = _timed(lambda: _ours(bank, firsts, NO_PRIORS), runs)
    yield Figure(f"{name}: cinq, CPU seconds", seconds)
    if not find_spec("mirt"):
        note("Left out, for want of `make install-bench`: mirt")
        return
    fit_cdm = import_module("mirt.models.cdm").fit_cdm
    table = np.full((firsts.learner.max() + 1, len(bank)), -1)
    table[firsts.learner, firsts.item] = firsts.correct
    q = np.array([[notion in notions for notion in bank.notion_names] for notions in bank.notions], dtype=int)
    (model, shares), their_seconds = _timed(lambda: fit_cdm(table, q), runs)
    theirs = logsumexp(model.pattern_log_likelihoods(table), b=shares, axis=1).sum()
    yield Figure(f"{name}: mirt, CPU seconds", their_seconds)
    yield at_least(f"{name}: times faster than mirt", their_seconds / seconds, 2)
    yield at_least(f"{name}: log-likelihood above mirt's", ours - theirs, 0)


def _ours(bank: Bank, firsts: Answers, priors: ItemPriors) -> tuple[Floats, float]:
    fit = calibrate_dina(QMatrix.of(bank.notions), firsts.learner, firsts.item, firsts.correct, priors)
    return np.array([fit.slip, fit.guess]), fit.log_likelihood


def _seconds_to_diagnose(design: Design) -> float:
    _, tags, answers, items = sit(design, np.random.default_rng(0))
    return _timed(lambda: diagnose(tags, *answers, priors_from_curves(items, 0.0)), 3)[1]


def _timed(work: Callable[[], T], runs: int) -> tuple[T, float]:
    seconds = []
    for _ in range(runs):
        began = time.process_time()
        result = work()
        seconds.append(time.process_time() - began)
    return result, min(seconds)


if __name__ == "__main__":
    run(__doc__, measure)
