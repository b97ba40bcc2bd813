"""Trains the history layer to correct the layers under it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto
from scipy.sparse import csc_array

from irt.arrays import Bools, Floats, Ints, sigmoid
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.replay import replay
from irt.fitting.tracer.onnx_export import GraphBuilder
from irt.fitting.tracer.perceptron import Adam, Perceptron, batches, schedule
from irt.parameters import Layer
from irt.tracer import Tracer

_ANSWERS_PER_EMBEDDING = 50
_MOST_EMBEDDINGS = 4000  # of items, and of notions
_EMBEDDING = 12
_HIDDEN = (96, 48)
_BATCH = 512
_MANY_ANSWERS = 400_000  # from which batches are twice as large, since a step has a fixed cost
_EPOCHS = 7
_FEWEST_STEPS = 200
_RATE = 3e-3
_EMBEDDING_RATE = 1.2e-2
_DECAY, _EMBEDDING_DECAY = 0.3, 1.0  # for _USUAL_ANSWERS training answers; scaled up for fewer
_USUAL_ANSWERS = 120_000
_HIDDEN_IDS = 0.1  # share of ids masked as unknown in training, as a question added after the fit will be


def choose_embeddings(bank: Bank, answers: Answers) -> Layer:
    """The items and notions that have enough answers to learn something of their own from."""
    per_item = np.bincount(answers.item, minlength=len(bank)).tolist()
    per_notion: Counter[str] = Counter()
    for tags, count in zip(bank.notions, per_item, strict=True):
        per_notion.update(dict.fromkeys(tags[:1], count))
    items, notions = (
        tuple(name for name, count in counts.most_common(_MOST_EMBEDDINGS) if count >= _ANSWERS_PER_EMBEDDING)
        for counts in (Counter(dict(zip(bank.items, per_item, strict=True))), per_notion)
    )
    return Layer(items, notions)


@dataclass(frozen=True, eq=False)
class Examples:
    """One row per answer."""

    learner: Ints
    correct: Bools
    item_logits: Floats  # the 3PL layer's
    below: Floats  # the logits that the history layer corrects
    features: Floats
    embedding_rows: Ints


def gather(folds: Iterable[tuple[Tracer, Answers]], count: int) -> Examples:
    """The history network's inputs before each answer, from that fold's tracer. `count` is the total of rows."""
    columns: list[np.ndarray] = []
    filled = 0
    for tracer, answers in folds:
        for state, rows in replay(tracer, answers):
            logits, inputs = tracer.under_history(state, np.arange(len(rows)), answers.item[rows], answers.time[rows])
            assert inputs
            *_, below = logits.values()
            step = answers.learner[rows], answers.correct[rows], logits["3pl"], below, *inputs
            columns = columns or [np.empty((count, *values.shape[1:]), values.dtype) for values in step]
            for column, values in zip(columns, step, strict=True):
                column[filled : filled + len(rows)] = values
            filled += len(rows)
    return Examples(*columns)


class HistoryNetwork:
    """A perceptron over the features and the embeddings of this item, the last one, and their notions."""

    def __init__(self, layer: Layer, examples: Examples, rng: np.random.Generator) -> None:
        features, self._ids = examples.features, examples.embedding_rows.shape[1]
        # Features are held to the range seen in training. One that never varied, such as a time gap in undated
        # answers, therefore stays out of every prediction.
        self._low, self._high = (_half(bound) for bound in (features.min(axis=0), features.max(axis=0)))
        sample = features[:: 1 + len(features) // 100_000]
        self._shift, self._scale = _half(-sample.mean(axis=0)), _half(1 / (sample.std(axis=0) + 0.02))
        size = 1 + len(layer.items) + len(layer.notions), _EMBEDDING
        self.embeddings = rng.normal(0, 0.05, size).astype(np.float32)
        self.perceptron = Perceptron([features.shape[1] + self._ids * _EMBEDDING, *_HIDDEN, 1], rng)
        self.perceptron.weights[-1] *= 0.1

    def activations(self, features: Floats, rows: Ints) -> list[Floats]:
        standard = np.minimum(np.maximum(features, self._low), self._high)
        standard += self._shift
        standard *= self._scale
        embedded = self.embeddings.take(rows, axis=0).reshape(len(rows), -1)
        return self.perceptron.activations(np.hstack([standard, embedded]))

    def embedding_gradient(self, rows: Ints, first_layer_slope: Floats) -> Floats:
        slope = first_layer_slope @ self.perceptron.weights[0][len(self._low) :].T
        looked_up = np.ones(rows.size, dtype=np.float32), rows.ravel(), np.arange(rows.size + 1)
        gradient: Floats = csc_array(looked_up, (len(self.embeddings), rows.size)) @ slope.reshape(rows.size, -1)
        return gradient

    def onnx(self) -> bytes:
        graph, width = GraphBuilder(), len(self._low)
        features = graph.input("features", width)
        for operator, values in (("Max", self._low), ("Min", self._high), ("Add", self._shift), ("Mul", self._scale)):
            features = graph.apply(operator, features, graph.weights(values))
        rows = graph.input("embedding_rows", self._ids, TensorProto.INT64)
        embedded = graph.reshape(
            graph.apply("Gather", graph.weights(self.embeddings), rows), -1, self._ids * _EMBEDDING
        )
        weights = self.perceptron.weights[0]
        from_features = graph.dense(features, weights[:width], self.perceptron.biases[0])
        first_layer = graph.apply("Add", from_features, graph.apply("MatMul", embedded, graph.weights(weights[width:])))
        return graph.file("history", graph.upper_layers(first_layer, self.perceptron), 1)


def train(layer: Layer, examples: Examples, training: Ints, rng: np.random.Generator) -> HistoryNetwork:
    """Trains on the `training` rows of the examples."""
    network, count = HistoryNetwork(layer, examples, rng), len(training)
    dense = Adam(network.perceptron.parameters, _DECAY * _USUAL_ANSWERS / count)
    embeddings = Adam([network.embeddings], _EMBEDDING_DECAY * min(_USUAL_ANSWERS / count, 20))
    size = _BATCH if count < _MANY_ANSWERS else 2 * _BATCH
    steps, pace = max(_EPOCHS * count // size, _FEWEST_STEPS), (size / _BATCH) ** 0.5
    for share, places in zip(schedule(steps), batches(count, size, rng), strict=False):
        batch = training[places]
        rows = examples.embedding_rows.take(batch, axis=0)
        rows[rng.random(rows.shape) < _HIDDEN_IDS] = 0
        layers = network.activations(examples.features.take(batch, axis=0), rows)
        error = (sigmoid(layers[-1][:, 0] + examples.below[batch]) - examples.correct[batch]) / len(batch)
        gradients, first_layer_slope = network.perceptron.gradients(layers, error[:, None].astype(np.float32))
        embeddings.step([network.embedding_gradient(rows, first_layer_slope)], share * pace * _EMBEDDING_RATE)
        dense.step(gradients, share * pace * _RATE)
    return network


def _half(values: Floats) -> Floats:
    """Rounded as the ONNX file will store them, so that training sees what the phone will."""
    return values.astype(np.float16).astype(np.float32)
