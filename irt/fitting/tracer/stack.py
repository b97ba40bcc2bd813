"""Fits the whole tracer, one layer on top of another.

A layer must learn from predictions as a new student would get them. So the learners are dealt into folds, and each
fold's predictions come from lower layers that were fitted without it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar
from threadpoolctl import threadpool_limits

from irt.arrays import Bools, Floats, Ints, sigmoid
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.scores import log_loss
from irt.fitting.tracer import history_training, pbbow_training
from irt.fitting.tracer.history_training import Examples
from irt.fitting.tracer.item_layer import fit_items, out_of_fold
from irt.onnx_runner import Network
from irt.parameters import Layer, Models, Parameters
from irt.tracer import Tracer

FEWEST_FOR_NETWORKS = 2000  # answers
MOST_FOR_NETWORKS = 800_000  # beyond it they learn from a sample of the learners; calibration takes everyone
_FEWEST_LEARNERS = 20
_FOLDS = 4
_MOST_FOR_ALL_FOLDS = 300_000  # answers; beyond it two folds do, since half the learners teach a layer enough
_VALIDATION_SHARE = 0.1
_MOST_VALIDATION = 30_000  # answers
_WEIGHT_SPREAD = 0.5

Progress = Callable[[str], None]


def fit_stack(
    bank: Bank,
    answers: Answers,
    guess: Parameters,
    start: Parameters | None,
    seed: int,
    progress: Progress,
    *,
    calibrated_on: Answers | None = None,
) -> Models:
    """`guess` centres the priors, and `start` is where the search begins. Both cover `bank`.

    The items are `calibrated_on` some of the first answers, or by default on them all.
    """
    rng, firsts = np.random.default_rng(seed), answers.firsts() if calibrated_on is None else calibrated_on
    # The matrices are too small to gain from threads, and a server's other core is for syncs.
    with threadpool_limits(1):
        progress("Calibrating the questions")
        models = Models(fit_items(bank, firsts, guess, start))
        if len(answers) < FEWEST_FOR_NETWORKS or answers.learner_count < _FEWEST_LEARNERS:
            return models
        sample = answers[_some_learners(answers.learner, 1.0, MOST_FOR_NETWORKS, rng)]
        progress("Training PB-BoW")
        models = with_pbbow(bank, models, sample, rng)
        history = history_training.choose_embeddings(bank, sample)
        folds = _folds(bank, models.with_layer("history", history), guess, firsts, sample, rng)
        examples = history_training.gather(folds, len(sample))
        if "pbbow" in models.networks:
            correction = examples.below - examples.item_logits
            weight = _layer_weight(examples.item_logits, correction, examples.correct)
            models = models.reweighted("pbbow", weight)
            examples = replace(examples, below=examples.item_logits + weight * correction)
        progress("Training the history layer")
        return _with_history(models, history, examples, rng)


def with_pbbow(
    bank: Bank, below: Models, answers: Answers, rng: np.random.Generator, *, in_order: bool = True
) -> Models:
    """Adds a PB-BoW layer with a weight of 1, unless no item or notion has enough answers for a column."""
    layer = pbbow_training.choose_columns(bank, answers.firsts())
    if not (layer.items or layer.notions):
        return below
    network = pbbow_training.train(Tracer(bank, below.with_layer("pbbow", layer)), answers, rng, in_order=in_order)
    return below.with_layer("pbbow", layer, network.onnx())


def _folds(
    bank: Bank, models: Models, guess: Parameters, firsts: Answers, sample: Answers, rng: np.random.Generator
) -> Iterator[tuple[Tracer, Answers]]:
    """The sample in folds, each with a tracer that was fitted without that fold's learners."""
    history = models.parameters.layers["history"]
    # An item with an embedding keeps its one curve: from the two together a network could work out a fold's answers.
    rare = ~np.isin(bank.items, history.items) & (np.array(models.parameters.answered) > 0)
    _, place = np.unique(sample.learner, return_inverse=True)
    folds = _FOLDS if len(sample) <= _MOST_FOR_ALL_FOLDS else 2
    for fold in range(min(folds, place.max() + 1)):
        part, apart = sample[place % folds == fold], models.without("history").without("pbbow")
        if rare.any():
            others = firsts[~np.isin(firsts.learner, part.learner)]
            apart = Models(out_of_fold(bank, others, guess, apart.parameters, rare))
        apart = with_pbbow(bank, apart, sample[place % folds != fold], rng)
        yield Tracer(bank, apart.with_layer("history", history)), part


def _with_history(below: Models, layer: Layer, examples: Examples, rng: np.random.Generator) -> Models:
    validating = _some_learners(examples.learner, _VALIDATION_SHARE, _MOST_VALIDATION, rng)
    onnx = history_training.train(layer, examples, np.flatnonzero(~validating), rng).onnx()
    correction = Network(onnx)(examples.features[validating], examples.embedding_rows[validating])[:, 0]
    weight = _layer_weight(examples.below[validating], correction, examples.correct[validating])
    return below.with_layer("history", replace(layer, weight=weight), onnx)


def _some_learners(learner: Ints, share: float, most_rows: int, rng: np.random.Generator) -> Bools:
    """The rows of a random `share` of the learners, stopping once there are `most_rows`."""
    learners, counts = np.unique(learner, return_counts=True)
    order = rng.permutation(len(learners))[: int(np.ceil(share * len(learners)))]
    return np.isin(learner, learners[order[np.cumsum(counts[order]) - counts[order] < most_rows]])


def _layer_weight(below: Floats, correction: Floats, correct: Bools) -> float:
    """The weight of a layer's correction, with a prior centred on 1 so that few answers cannot move it far."""

    def cost(weight: float) -> float:
        surprise = len(correct) * log_loss(correct, sigmoid(below + weight * correction))
        return surprise + 0.5 * ((weight - 1) / _WEIGHT_SPREAD) ** 2

    return round(float(minimize_scalar(cost, bounds=(0, 1.5)).x), 3)
