"""Neural diagnosis beside DINA and 3PL: each sees ten of a held-out student's answers, and predicts the others."""

from collections.abc import Iterator

import numpy as np
from intervals import auc_figure, auc_gain
from report import Figure, Options
from tracing_forgetting import timed

from irt.fitting.evaluation.protocols import long_records, random_ten_by_row
from irt.fitting.scores import log_loss
from notions.formats.tables.answers_file import AnswersFile, read_answers
from server.fitting.evaluating import MODELS, FitTask, split

TESTS = ["ecpe", "timss11_g4_aut"]
RIVALS = ["dina", "3pl"]


def compared(name: str, file: AnswersFile) -> Iterator[Figure]:
    """As `cinq evaluate --protocol random` does it. One seed gives every model the same draws, so the same rows."""
    training, test, _ = split(file)
    firsts, task, chances = long_records(test), FitTask(file.bank, training, False, 0, lambda _: None), {}
    for model in ["neural-cd", *RIVALS]:
        rows, chances[model] = random_ten_by_row(MODELS[model](task)[0], firsts, np.random.default_rng(0))
        student, correct = firsts.learner[rows], firsts.correct[rows]
        yield auc_figure(f"{name}, random: {model} AUC", student, correct, chances[model])
        yield Figure(f"{name}, random: {model} log loss", log_loss(correct, chances[model]))
    for rival in RIVALS:
        gain = f"{name}, random: neural-cd's gain over {rival}"
        yield auc_gain(gain, student, correct, chances["neural-cd"], chances[rival])


def figures(options: Options) -> Iterator[Figure]:
    for name in TESTS[: 1 if options.quick else None]:
        if path := options.find(f"{name}.csv.gz"):
            yield from compared(name, read_answers(path))
    yield from timed("neural-cd", options)
