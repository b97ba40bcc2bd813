"""Trains PB-BoW to correct the 3PL layer."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from irt.arrays import Floats, Ints, sigmoid
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.tracer.onnx_export import GraphBuilder
from irt.fitting.tracer.pbbow_examples import BagExamples, examples_at_random, examples_in_order
from irt.fitting.tracer.perceptron import Adam, Perceptron, schedule
from irt.parameters import Layer
from irt.pbbow import Columns, encode
from irt.tracer import Tracer

_MOST_COLUMNS = 500
_ANSWERS_PER_COLUMN = 30
_MOST_WORK = 500_000  # steps × columns; more would overfit the same examples
_MOST_STEPS_IN_ORDER = 1500
_DIRECT_RATE = 2e-2
_SIDE_RATE, _SIDE_DECAY = 1e-2, 0.1
_RULED_OUT = np.float32(30)  # logits
_USUAL_ANSWERS = 20_000  # the training size that a recipe's decay is set for; it is scaled up for fewer
# From a rectified pair (wrong, right) to (how it went, that it was asked). Which items a learner has met says a
# lot and is free of luck, so it is scaled up, and weight decay then holds it back less.
_UNPAIR = np.array([[-1, 5], [1, 5]], dtype=np.float32)


@dataclass(frozen=True)
class Recipe:
    examples: Callable[[Tracer, Answers, np.random.Generator], Iterator[BagExamples]]
    hidden: tuple[int, ...]
    rate: float
    decay: float
    fewest_steps: int
    answers_per_step: int
    dropout: float = 0.0
    side_task: float = 0.0  # its weight


# Examples in time order are few and recur, so they get a lower rate and more decay.
_IN_ORDER = Recipe(examples_in_order, (32, 24), rate=2e-3, decay=8.0, fewest_steps=500, answers_per_step=200)
_AT_RANDOM = Recipe(
    examples_at_random,
    (64, 96),
    rate=9e-3,
    decay=1.5,
    fewest_steps=300,
    answers_per_step=75,
    dropout=0.5,
    side_task=0.1,
)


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

    def __init__(self, columns: int, hidden: tuple[int, ...], rng: np.random.Generator) -> None:
        self.columns = columns
        self.perceptron = Perceptron([2 * columns, *hidden, columns], rng)
        self.perceptron.weights[-1][:] = 0  # so that it starts as no correction at all
        self.direct = np.zeros(2, dtype=np.float32)

    def activations(
        self, inputs: Floats, dropout: float = 0.0, rng: np.random.Generator | None = None
    ) -> tuple[Floats, list[Floats]]:
        """The rectified pairs, and the perceptron's layers with the direct path added to the last."""
        pairs = np.maximum(inputs, 0).reshape(-1, 2)
        layers = self.perceptron.activations((pairs @ _UNPAIR).reshape(inputs.shape), dropout, rng)
        layers[-1] += (pairs @ self.direct).reshape(-1, self.columns)
        return pairs, layers

    def onnx(self) -> bytes:
        graph = GraphBuilder()
        pairs = graph.apply("Relu", graph.input("bags", 2 * self.columns))
        weights = self.perceptron.weights[0]
        from_pairs = (_UNPAIR @ weights.reshape(self.columns, 2, -1)).reshape(weights.shape)
        deep = graph.upper_layers(graph.dense(pairs, from_pairs, self.perceptron.biases[0]), self.perceptron)
        direct = graph.apply("MatMul", graph.reshape(pairs, -1, self.columns, 2), graph.weights(self.direct))
        return graph.file("pbbow", graph.apply("Add", deep, direct), self.columns)


class SideTask:
    """An auxiliary task, for training only: predicting from a bag which other columns the learner has met.

    That signal has no guessing in it, so it shapes the hidden layers better than verdicts alone can.
    """

    def __init__(self, hidden: int, columns: Columns, rng: np.random.Generator) -> None:
        self._columns, self._head = columns, Perceptron([hidden, columns.count], rng)
        self._adam = Adam(self._head.parameters, _SIDE_DECAY)

    def learn(self, hidden: Floats, batch: BagExamples, share: float) -> Floats:
        """Returns its loss's slope at the `hidden` layer."""
        met, layers = _spread(batch.weights, self._columns, batch.item), self._head.activations(hidden)
        guessed = softmax(layers[-1] - _RULED_OUT * (batch.bags[:, :-1] != 0), axis=1)
        gradients, slope = self._head.gradients(layers, guessed * met.sum(axis=1, keepdims=True) - met)
        self._adam.step(gradients, share * _SIDE_RATE)
        return slope @ self._head.weights[0].T


def train(tracer: Tracer, answers: Answers, rng: np.random.Generator, *, in_order: bool) -> BagNetwork:
    """`tracer` has the layer's columns but no network yet. If not `in_order`, `answers` are first answers."""
    columns, recipe = tracer.columns, _IN_ORDER if in_order else _AT_RANDOM
    network = BagNetwork(columns.count, recipe.hidden, rng)
    side = SideTask(recipe.hidden[-1], columns, rng) if recipe.side_task else None
    deep = Adam(network.perceptron.parameters, recipe.decay * (_USUAL_ANSWERS / len(answers)) ** 0.75)
    direct = Adam([network.direct])
    steps = max(recipe.fewest_steps, min(len(answers) // recipe.answers_per_step, _MOST_WORK // columns.count))
    if in_order:
        steps = min(steps, _MOST_STEPS_IN_ORDER)
    for share, batch in zip(schedule(steps), recipe.examples(tracer, answers, rng), strict=False):
        pairs, layers = network.activations(encode(batch.bags), recipe.dropout, rng)
        chance = sigmoid(batch.logits + columns.read(layers[-1], np.arange(len(batch.bags))[:, None], batch.item))
        slope = _spread((chance - batch.correct) * batch.weights, columns, batch.item)
        aside = recipe.side_task * side.learn(layers[-2], batch, share) if side else None
        deep.step(network.perceptron.gradients(layers, slope, aside)[0], share * recipe.rate)
        direct.step([slope.ravel() @ pairs], share * _DIRECT_RATE)
    return network


def _spread(error: Floats, columns: Columns, item: Ints) -> Floats:
    """Carries errors on items back to the output columns that `Columns.read` summed."""
    width = columns.count + 1
    cells = np.arange(len(item))[:, None, None] * width + columns.of_item[item]
    slope = np.bincount(cells.ravel(), (error[..., None] * columns.shares[item]).ravel(), len(item) * width)
    return slope.reshape(-1, width)[:, :-1].astype(np.float32)
