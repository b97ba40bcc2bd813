"""What every tracer promises, whatever is inside it."""

from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from unittest.mock import patch

import numpy as np
import onnxruntime
import pytest

from irt import deep, onnx_runner
from irt.bank import Bank
from irt.fitting.evaluation import baselines
from irt.fitting.evaluation.protocols import long_records
from irt.fitting.replay import next_logits, top_chances
from irt.fitting.tracer import history_training, pbbow_training
from irt.fitting.tracer.item_layer import blind_guess, fit_items
from irt.fitting.tracer.stack import fit_stack, with_pbbow
from irt.items import Items
from irt.parameters import Models
from irt.tracer import Tracer
from tests.irt.cohort import BANK, cohort, state_after, train_briefly

TRAINING, STRANGERS = cohort(60), cohort(12, seed=1)
GROWN = Bank((*BANK.items, "new", "newer"), (*BANK.notions, ("n1",), ("unheard of",)))


@dataclass
class Fitted:
    on: object  # call it with a bank for the model
    files: dict


def stacked(models):
    def on(bank):
        guess = Items(np.ones(len(bank)), np.zeros(len(bank)), np.zeros(len(bank)))
        return Tracer(bank, replace(models, parameters=models.parameters.covering(bank, guess)))

    return Fitted(on, dict(models.networks))


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    """A promise holds however long a model has trained."""
    train_briefly(monkeypatch, 60)
    monkeypatch.setattr(baselines, "_PAPER_EPOCHS", 4)


def fit_deep(name, seed):
    pytest.importorskip("torch", reason="the extra deep is not installed")
    from irt.deep.models import MODELS

    module = import_module(f"irt.deep.{name.replace('-', '_')}")
    with patch.object(module, "SCHEDULE", replace(module.SCHEDULE, epochs=3)):
        weights = MODELS[name].train(BANK, TRAINING, seed, lambda _: None)
    return Fitted(lambda bank: MODELS[name].load(weights, bank), {name: weights})


def fit(name, seed):
    if name in deep.NAMES:
        return fit_deep(name, seed)
    rng, guess = np.random.default_rng(seed), blind_guess(BANK, TRAINING)
    if name == "question-mean":
        return Fitted(lambda bank: baselines.QuestionMean(bank, TRAINING), {})
    if name == "pbbow-paper":
        onnx = baselines.paper_onnx(baselines.train_paper(len(BANK), long_records(TRAINING[TRAINING.learner < 8]), rng))
        return Fitted(lambda bank: baselines.PaperPbBow(bank, onnx, len(BANK)), {name: onnx})
    if name == "phone":
        return stacked(fit_stack(BANK, TRAINING, guess, None, seed, lambda _: None))
    items = Models(fit_items(BANK, TRAINING, guess))
    if name == "3pl":
        return stacked(items)
    in_order = name == "pbbow"
    return stacked(with_pbbow(BANK, items, TRAINING if in_order else TRAINING.firsts(), rng, in_order=in_order))


fitted = cache(fit)
NETWORKS = ["pbbow-paper", "pbbow", "pbbow-at-random", "phone"]
every_tracer = pytest.mark.parametrize("name", ["question-mean", "3pl", *NETWORKS, *deep.NAMES])


def chances(model, answers=STRANGERS):
    return top_chances(next_logits(model, answers))


@every_tracer
def test_the_same_seed_gives_the_same_fit(name):
    first, again = fitted(name, 0), fit(name, 0)
    assert first.files == again.files
    np.testing.assert_array_equal(chances(first.on(BANK)), chances(again.on(BANK)))


@every_tracer
@pytest.mark.parametrize("place", [0, 1, 17, 39])
def test_no_prediction_changes_when_its_own_or_later_answers_do(name, place):
    model, position = fitted(name, 0).on(BANK), np.arange(len(STRANGERS)) % 40
    later = position > place
    changed = replace(
        STRANGERS,
        correct=STRANGERS.correct ^ (position >= place),
        item=np.where(later, (STRANGERS.item + 7) % 60, STRANGERS.item),
        time=STRANGERS.time + 1e6 * later,
    )
    np.testing.assert_array_equal(chances(model, changed)[~later], chances(model)[~later])


@every_tracer
def test_a_learner_alone_is_predicted_as_in_a_crowd(name):
    model, own = fitted(name, 0).on(BANK), STRANGERS.learner == 5
    crowd = STRANGERS[np.argsort(np.arange(len(STRANGERS)) % 40, kind="stable")][:-25]
    alone = chances(model, STRANGERS[own])
    np.testing.assert_allclose(
        chances(model, crowd)[crowd.learner == 5], alone[: (crowd.learner == 5).sum()], atol=1e-5
    )


@every_tracer
def test_a_question_added_after_the_fit_works_and_changes_no_other(name):
    model = fitted(name, 0).on(GROWN)
    np.testing.assert_allclose(chances(model), chances(fitted(name, 0).on(BANK)), atol=1e-5)
    with_new = replace(STRANGERS, item=np.where(STRANGERS.item % 4 == 0, 60 + STRANGERS.item % 8 // 4, STRANGERS.item))
    predicted = chances(model, with_new)
    assert np.all((predicted > 0) & (predicted < 1))
    assert 0.2 < predicted[with_new.item >= 60].mean() < 0.8


@pytest.mark.parametrize("name", ["3pl", "pbbow", "pbbow-at-random", "phone", *deep.NAMES])
@pytest.mark.parametrize("length", [5, 500])
def test_right_answers_raise_the_chances_and_wrong_ones_lower_them_however_many(name, length):
    tracer, everything = fitted(name, 0).on(BANK), np.arange(60)
    items, times = np.arange(length) * 7 % 60, 1e9 + 30 * np.arange(length)
    start = tracer.start(np.array([7]))
    wrong, right = (state_after(tracer, start, items, np.full(length, outcome), times) for outcome in (False, True))
    low, middle, high = (
        top_chances(tracer.layers(state, 0 * everything, everything, times[-1])).mean()
        for state in (wrong, start, right)
    )
    assert 0 < low < middle < high < 1


@pytest.mark.parametrize("name", NETWORKS)
def test_the_runner_gives_what_onnxruntime_does_on_real_inputs(name, monkeypatch):
    model, files, calls = fitted(name, 0).on(BANK), fitted(name, 0).files, []
    run = onnx_runner.Network.__call__
    monkeypatch.setattr(
        onnx_runner.Network, "__call__", lambda self, *inputs: calls.append(inputs) or run(self, *inputs)
    )
    chances(model)
    monkeypatch.undo()
    for onnx, inputs in zip(files.values(), calls[-len(files) :], strict=True):
        session = onnxruntime.InferenceSession(onnx)
        (expected,) = session.run(None, {given.name: x for given, x in zip(session.get_inputs(), inputs, strict=True)})
        assert np.abs(expected).max() > 0.01
        np.testing.assert_allclose(onnx_runner.Network(onnx)(*inputs), expected, atol=1e-5)


def trained_networks():
    """Each kind of network as training leaves it: its file, some inputs, and its outputs for them."""
    rng, items = np.random.default_rng(0), Models(fit_items(BANK, TRAINING, blind_guess(BANK, TRAINING)))
    layer = pbbow_training.choose_columns(BANK, TRAINING.firsts())
    bag = pbbow_training.train(Tracer(BANK, items.with_layer("pbbow", layer)), TRAINING, rng, in_order=True)
    bags = rng.normal(0, 0.5, (9, 2 * bag.columns)).astype(np.float32)
    yield bag.onnx(), [bags], bag.activations(bags)[1][-1]

    layer = history_training.choose_embeddings(BANK, TRAINING)
    examples = history_training.gather([(Tracer(BANK, items.with_layer("history", layer)), TRAINING)], len(TRAINING))
    history = history_training.train(layer, examples, np.arange(len(TRAINING)), rng)
    inputs = [examples.features * 1.5, examples.embedding_rows]
    yield history.onnx(), inputs, history.activations(*inputs)[-1]

    paper = baselines.train_paper(len(BANK), long_records(TRAINING[TRAINING.learner < 3]), rng)
    bags = rng.integers(-1, 2, (9, 120)).astype(np.float32) * (rng.random((9, 120)) < 0.2)
    yield baselines.paper_onnx(paper), [bags], paper(bags)


def test_each_export_equals_the_trained_network_to_the_precision_of_its_weights():
    for onnx, inputs, outputs in trained_networks():
        assert np.abs(outputs).max() > 0.1
        np.testing.assert_allclose(onnx_runner.Network(onnx)(*inputs), outputs, atol=2e-3 * np.abs(outputs).max())
