"""Trains PB-BoW to correct the 3PL layer: from a learner's bag at some moment to their next answers."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from irt.ability import Belief
from irt.arrays import Bools, Floats, Ints, logit, sigmoid
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.onnx_export import Graph
from irt.fitting.perceptron import Adam, Perceptron
from irt.fitting.replay import replay
from irt.fitting.scores import log_loss
from irt.parameters import PbBowParameters
from irt.pbbow import Columns, encode
from irt.tracer import Tracer

_MOST_COLUMNS = 500
_ANSWERS_PER_COLUMN = 30
_MOST_MOMENTS = 40_000
_HORIZON = 3  # answers ahead that a moment is scored on
_HIDDEN = 32
_BATCH = 256
_RATE = 1e-3
_DIRECT_RATE = 2e-2
_DECAY = 10.0
_EPOCHS = 30
_PATIENCE = 3


def choose_columns(bank: Bank, firsts: Answers) -> PbBowParameters:
    """The most answered notions and, if the bank is small enough for all of them, the well-answered items."""
    per_item = np.bincount(firsts.item, minlength=len(bank)).tolist()
    per_notion = dict.fromkeys(bank.notion_names, 0)
    for notions, count in zip(bank.notions, per_item, strict=True):
        for notion in notions:
            per_notion[notion] += count
    ranked = sorted(per_notion, key=lambda notion: -per_notion[notion])[:_MOST_COLUMNS]
    notions = tuple(notion for notion in ranked if per_notion[notion] >= _ANSWERS_PER_COLUMN)
    items = [item for item in np.argsort(per_item)[::-1] if per_item[item] >= _ANSWERS_PER_COLUMN]
    if notions and len(items) + len(notions) > _MOST_COLUMNS:
        items = []
    return PbBowParameters(tuple(bank.items[item] for item in items[:_MOST_COLUMNS]), notions, weight=1.0)


@dataclass(frozen=True, eq=False)
class Moments:
    """Learners' bags at sampled moments, with what they answered next. The rest is (moments, horizon)."""

    bags: Floats
    item: Ints
    correct: Bools
    logits: Floats  # the 3PL layer's, at that moment
    real: Bools  # False past a learner's last answer


def sample_moments(tracer: Tracer, columns: Columns, answers: Answers, rng: np.random.Generator) -> Moments:
    chosen = rng.permutation(len(answers))[:_MOST_MOMENTS]
    slot = np.full(len(answers), -1)
    slot[chosen] = np.arange(len(chosen))
    bags = columns.empty_bags(len(chosen))
    belief = Belief(np.empty((len(chosen), 1)), np.empty((len(chosen), 1)))
    for state, rows in replay(tracer, answers):
        learners = np.flatnonzero(slot[rows] >= 0)
        slots, now = slot[rows[learners]], state.belief(learners, answers.time[rows[learners]])
        bags[slots], belief.mean[slots, 0], belief.variance[slots, 0] = (
            state.bags[learners],
            now.mean,
            now.variance,
        )

    in_order = answers.runs.rows
    places = np.argsort(in_order)[chosen, None] + np.arange(_HORIZON)
    ahead = in_order[np.minimum(places, len(answers) - 1)]
    real = (places < len(answers)) & (answers.learner[ahead] == answers.learner[chosen, None])
    item = answers.item[ahead]
    logits = logit(tracer.items[item].expected_chance(belief.mean, belief.variance))
    return Moments(bags, item, answers.correct[ahead], logits, real)


class BagNetwork:
    """A perceptron over the whole bag, plus a direct path from each column to itself.

    The direct path has two weights for all columns, so a few thousand answers are enough to learn it.
    """

    def __init__(self, columns: int, rng: np.random.Generator) -> None:
        self.columns = columns
        self.perceptron = Perceptron([2 * columns, _HIDDEN, columns], rng)
        self.perceptron.weights[-1][:] = 0  # so that it starts as no correction at all
        self.direct = np.zeros(2, dtype=np.float32)

    def activations(self, inputs: Floats) -> list[Floats]:
        # Rectifying each pair gives right and wrong answers weights of their own, instead of opposite ones.
        layers = self.perceptron.activations(np.maximum(inputs, 0))
        layers[-1] += (layers[0].reshape(-1, 2) @ self.direct).reshape(-1, self.columns)
        return layers

    def gradients(self, activations: list[Floats], slope: Floats) -> list[Floats]:
        return [*self.perceptron.gradients(activations, slope), slope.ravel() @ activations[0].reshape(-1, 2)]

    def onnx(self) -> bytes:
        graph = Graph()
        pairs = graph.apply("Relu", graph.INPUT)
        direct = graph.apply("MatMul", graph.reshape(pairs, -1, self.columns, 2), graph.weights(self.direct))
        output = graph.apply("Add", graph.perceptron(pairs, self.perceptron), direct)
        return graph.file("pbbow", output, 2 * self.columns, self.columns)


def train(columns: Columns, training: Moments, validation: Moments, rng: np.random.Generator) -> BagNetwork:
    """Stops when the validation learners stop gaining, and returns the network that served them best."""
    network = BagNetwork(columns.count, rng)
    optimisers = Adam(network.perceptron.parameters, _DECAY), Adam([network.direct])
    best, best_loss, best_epoch = network, np.inf, 0
    for epoch in range(_EPOCHS):
        order = rng.permutation(len(training.bags))
        for rows in np.array_split(order, -(-len(order) // _BATCH)):
            activations, chance = _predict(network, columns, training, rows)
            error = (chance - training.correct[rows]) * training.real[rows] / training.real[rows].sum()
            *deep, direct = network.gradients(activations, _spread(error, columns, training.item[rows]))
            optimisers[0].step(deep, _RATE)
            optimisers[1].step([direct], _DIRECT_RATE)
        _, chance = _predict(network, columns, validation, np.arange(len(validation.bags)))
        loss = log_loss(validation.correct[validation.real], chance[validation.real])
        if loss < best_loss:
            best, best_loss, best_epoch = deepcopy(network), loss, epoch
        elif epoch - best_epoch >= _PATIENCE:
            break
    return best


def _predict(network: BagNetwork, columns: Columns, moments: Moments, rows: Ints) -> tuple[list[Floats], Floats]:
    activations = network.activations(encode(moments.bags[rows]))
    correction = columns.read(activations[-1], np.arange(len(rows))[:, None], moments.item[rows])
    return activations, sigmoid(moments.logits[rows] + correction)


def _spread(error: Floats, columns: Columns, item: Ints) -> Floats:
    """Carries errors on items back to the output columns that `Columns.read` summed."""
    width = columns.count + 1
    cells = np.arange(len(item))[:, None, None] * width + columns.of_item[item]
    slope = np.bincount(cells.ravel(), (error[..., None] * columns.shares[item]).ravel(), len(item) * width)
    return slope.reshape(-1, width)[:, :-1].astype(np.float32)
