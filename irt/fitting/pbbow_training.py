"""Trains PB-BoW to correct the 3PL layer."""

from collections import Counter

import numpy as np

from irt.arrays import Floats, Ints, sigmoid
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.moments import moments_at_random, moments_in_order
from irt.fitting.onnx_export import Graph
from irt.fitting.perceptron import Adam, Perceptron, schedule
from irt.parameters import Layer
from irt.pbbow import Columns, encode
from irt.tracer import Tracer

_MOST_COLUMNS = 500
_ANSWERS_PER_COLUMN = 30
_HIDDEN = (32, 24)
_FEWEST_STEPS, _ANSWERS_PER_STEP = 500, 200
_DIRECT_RATE = 2e-2
# Learning rate and weight decay. Moments in order are few and recur, so they are learned from more gently.
_IN_ORDER, _AT_RANDOM = (2e-3, 8.0), (4e-3, 3.0)
_USUAL_ANSWERS = 20_000  # that the decay suits; fewer need more
# From a rectified pair (wrong, right) to (how it went, that it was asked). Which items a learner has met says a
# lot and is free of luck, so it is scaled up, and weight decay then holds it back less.
_UNPAIR = np.array([[-1, 5], [1, 5]], dtype=np.float32)


def choose_columns(bank: Bank, firsts: Answers) -> Layer:
    """The most answered notions and, if they all fit beside those, the well-answered items."""
    per_item = np.bincount(firsts.item, minlength=len(bank)).tolist()
    members = Counter(notion for notions in bank.notions for notion in notions)
    per_notion: Counter[str] = Counter()
    for tags, count in zip(bank.notions, per_item, strict=True):
        per_notion.update(dict.fromkeys(tags, count))
    notions = [notion for notion, count in per_notion.most_common(_MOST_COLUMNS) if count >= _ANSWERS_PER_COLUMN]
    ranked = Counter(dict(zip(bank.items, per_item, strict=True))).most_common()
    items = [item for item, count in ranked if count >= _ANSWERS_PER_COLUMN]
    shared = [notion for notion in notions if members[notion] > 1]  # the others would repeat their item's column
    if len(items) + len(shared) <= _MOST_COLUMNS:
        return Layer(tuple(items), tuple(shared))
    return Layer((), tuple(notions)) if notions else Layer(tuple(items[:_MOST_COLUMNS]), ())


class BagNetwork:
    """A perceptron over the whole bag, plus a direct path from each column to itself.

    The direct path has two weights for all columns, so a few thousand answers are enough to learn it.
    """

    def __init__(self, columns: int, rng: np.random.Generator) -> None:
        self.columns = columns
        self.perceptron = Perceptron([2 * columns, *_HIDDEN, columns], rng)
        self.perceptron.weights[-1][:] = 0  # so that it starts as no correction at all
        self.direct = np.zeros(2, dtype=np.float32)

    def activations(self, inputs: Floats) -> tuple[Floats, list[Floats]]:
        """The rectified pairs, and the perceptron's layers with the direct path added to the last."""
        pairs = np.maximum(inputs, 0).reshape(-1, 2)
        layers = self.perceptron.activations((pairs @ _UNPAIR).reshape(inputs.shape))
        layers[-1] += (pairs @ self.direct).reshape(-1, self.columns)
        return pairs, layers

    def onnx(self) -> bytes:
        graph = Graph()
        pairs = graph.apply("Relu", graph.input("bags", 2 * self.columns))
        weights = self.perceptron.weights[0]
        from_pairs = (_UNPAIR @ weights.reshape(self.columns, 2, -1)).reshape(weights.shape)
        deep = graph.upper_layers(graph.dense(pairs, from_pairs, self.perceptron.biases[0]), self.perceptron)
        direct = graph.apply("MatMul", graph.reshape(pairs, -1, self.columns, 2), graph.weights(self.direct))
        return graph.file("pbbow", graph.apply("Add", deep, direct), self.columns)


def train(tracer: Tracer, answers: Answers, rng: np.random.Generator, *, in_order: bool) -> BagNetwork:
    """`tracer` has the layer's columns but no network yet. If not `in_order`, `answers` are first answers."""
    columns, network = tracer.columns, BagNetwork(tracer.columns.count, rng)
    sample, (rate, decay) = (moments_in_order, _IN_ORDER) if in_order else (moments_at_random, _AT_RANDOM)
    deep = Adam(network.perceptron.parameters, decay * (_USUAL_ANSWERS / len(answers)) ** 0.75)
    direct, steps = Adam([network.direct]), max(_FEWEST_STEPS, len(answers) // _ANSWERS_PER_STEP)
    for share, batch in zip(schedule(steps), sample(tracer, answers, rng), strict=False):
        pairs, layers = network.activations(encode(batch.bags))
        chance = sigmoid(batch.logits + columns.read(layers[-1], np.arange(len(batch.bags))[:, None], batch.item))
        counts = batch.real.sum(axis=1, keepdims=True)
        slope = _spread((chance - batch.correct) * batch.real / counts / len(counts), columns, batch.item)
        deep.step(network.perceptron.gradients(layers, slope)[0], share * rate)
        direct.step([slope.ravel() @ pairs], share * _DIRECT_RATE)
    return network


def _spread(error: Floats, columns: Columns, item: Ints) -> Floats:
    """Carries errors on items back to the output columns that `Columns.read` summed."""
    width = columns.count + 1
    cells = np.arange(len(item))[:, None, None] * width + columns.of_item[item]
    slope = np.bincount(cells.ravel(), (error[..., None] * columns.shares[item]).ravel(), len(item) * width)
    return slope.reshape(-1, width)[:, :-1].astype(np.float32)
