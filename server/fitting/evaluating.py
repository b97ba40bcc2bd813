"""`cinq evaluate`: fit a model on some students of an answers file, and score it on the others."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from irt import deep
from irt.arrays import Bools, Floats, Ints
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.dina.evidence import CannotDiagnose
from irt.fitting.dina.fit import train_dina
from irt.fitting.evaluation import baselines
from irt.fitting.evaluation.protocols import PROTOCOLS, SEEN, long_records
from irt.fitting.replay import Predictor
from irt.fitting.scores import Scores, score
from irt.fitting.split import held_out
from irt.fitting.tracer.item_layer import blind_guess, fit_items
from irt.fitting.tracer.stack import Progress, fit_stack, with_pbbow
from irt.parameters import Models, Parameters
from irt.tracer import Tracer
from notions.course.release import pack, unpack
from notions.errors import Refused
from notions.formats.tables.answers_file import AnswersFile

if TYPE_CHECKING:
    from irt.deep.models import DeepModel


@dataclass(frozen=True)
class FitTask:
    """What a model is fitted on."""

    bank: Bank
    answers: Answers
    in_order: bool  # whether it will be asked for a student's next answer
    seed: int
    progress: Progress


Fitted = tuple[Predictor, int]  # and the size of its files


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: Scores
    baseline: Scores
    seconds: float  # of the fit alone
    model_bytes: int
    chances: Floats
    rows: Ints  # the held-out data rows; under protocol `next`, those that `chances` are for


def evaluate(file: AnswersFile, model: str, protocol: str, seed: int, progress: Progress) -> Evaluation:
    training, test, rows = split(file)
    if protocol != "next" and not len(long_records(test)):
        raise Refused(f"{file.path}: protocol {protocol} needs held-out students who answered more than {SEEN} items.")
    task = FitTask(file.bank, training, protocol == "next", seed, progress)
    with threadpool_limits(1):
        progress(f"Fitting {model} on {len(training):,} answers")
        began = time.perf_counter()
        predictor, size = MODELS[model](task)
        seconds = time.perf_counter() - began
        progress(f"Scoring on {test.learner_count:,} held-out students")
        (correct, chances), baseline = (
            PROTOCOLS[protocol](each, test, np.random.default_rng(seed))
            for each in (predictor, _question_mean(task)[0])
        )
    return Evaluation(score(correct, chances), score(*baseline), seconds, size, chances, rows)


def split(file: AnswersFile) -> tuple[Answers, Answers, Ints]:
    """The training answers, the held-out ones, and the data rows of those."""
    answers, is_test = file.answers(), _held_out(file)[file.time_order]
    entries = file.time_order[is_test]
    return answers[~is_test], answers[is_test], entries if file.places is None else file.places[entries]


def _held_out(file: AnswersFile) -> Bools:
    is_test = held_out(file.students)[file.student] if file.held_out is None else file.held_out
    if len(both := np.intersect1d(file.student[is_test], file.student[~is_test])):
        raise Refused(f"{file.path}: student “{file.students[both[0]]}” is in both splits. Give each student one.")
    if is_test.all() or not is_test.any():
        side = "fit on" if is_test.any() else "hold out"
        raise Refused(
            f"{file.path}: there is no student to {side}. Add students, or a split column with train and test."
        )
    return is_test


def _question_mean(task: FitTask) -> Fitted:
    model = baselines.QuestionMean(task.bank, task.answers if task.in_order else task.answers.firsts())
    return model, len(pack([task.bank.items, np.round(model.logits, 3).tolist()]))


def _three_pl(task: FitTask) -> Fitted:
    return _from_files(task.bank, _items(task))


def _pbbow(task: FitTask) -> Fitted:
    answers, rng = task.answers if task.in_order else task.answers.firsts(), np.random.default_rng(task.seed)
    if answers.runs.lengths[0] < 2:
        raise Refused("PB-BoW needs students who answered more than one item.")
    return _from_files(task.bank, with_pbbow(task.bank, _items(task), answers, rng, in_order=task.in_order))


def _pbbow_paper(task: FitTask) -> Fitted:
    if len(task.bank) > baselines.PAPER_MOST_ITEMS:
        raise Refused(
            f"pbbow-paper takes at most {baselines.PAPER_MOST_ITEMS:,} items, not {len(task.bank):,}. Use pbbow."
        )
    if not len(firsts := long_records(task.answers)):
        raise Refused(f"pbbow-paper trains on students who answered more than {SEEN} items, and there are none.")
    onnx = baselines.paper_onnx(baselines.train_paper(len(task.bank), firsts, np.random.default_rng(task.seed)))
    return baselines.PaperPbBow(task.bank, onnx, len(task.bank)), len(onnx)


def _dina(task: FitTask) -> Fitted:
    firsts = task.answers.firsts()
    try:
        model = train_dina(task.bank, firsts.learner, firsts.item, firsts.correct)
    except CannotDiagnose as error:
        raise Refused(str(error)) from error
    numbers = [np.round(each, 5).tolist() for each in (model.fit.slip, model.fit.guess, model.fit.profiles.shares)]
    return model, len(pack([task.bank.items, task.bank.notions, numbers]))


def _phone(task: FitTask) -> Fitted:
    guess = blind_guess(task.bank, task.answers)
    return _from_files(task.bank, fit_stack(task.bank, task.answers, guess, None, task.seed, task.progress))


def deep_model(name: str) -> "DeepModel":
    if not deep.INSTALLED:
        raise Refused(
            f"{name} needs PyTorch, which comes with the extra deep. Install it with `make install-deep`, or with "
            "`pip install '.[deep]'` in Cinq's folder. docs/fitting.md says how to get the small CPU build."
        )
    from irt.deep import models

    return models.MODELS[name]


def _deep(name: str, task: FitTask) -> Fitted:
    model, answers = deep_model(name), task.answers if task.in_order else task.answers.firsts()
    weights = model.train(task.bank, answers, task.seed, task.progress)
    return model.load(weights, task.bank), len(weights)


def _items(task: FitTask) -> Models:
    firsts = task.answers.firsts()
    return Models(fit_items(task.bank, firsts, blind_guess(task.bank, firsts)))


def _from_files(bank: Bank, models: Models) -> Fitted:
    """Written as a release would hold it, and read back as a phone would."""
    part = pack(models.parameters)
    size = len(part) + sum(map(len, models.networks.values()))
    return Tracer(bank, Models(unpack(part, Parameters), models.networks)), size


MODELS: dict[str, Callable[[FitTask], Fitted]] = {
    "question-mean": _question_mean,
    "3pl": _three_pl,
    "pbbow-paper": _pbbow_paper,
    "pbbow": _pbbow,
    "dina": _dina,
    "phone": _phone,
    **{name: partial(_deep, name) for name in deep.NAMES},
}
