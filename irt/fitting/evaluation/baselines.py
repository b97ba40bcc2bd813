"""The models that the tracer is compared with, behind the same interface."""

from itertools import islice

import numpy as np

from irt.arrays import Bools, Floats, Ints, logit, sigmoid
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.evaluation.protocols import SEEN
from irt.fitting.tracer.onnx_export import GraphBuilder
from irt.fitting.tracer.perceptron import Adam, Perceptron, batches
from irt.onnx_runner import Network
from irt.pbbow import paired_bipolar

PAPER_MOST_ITEMS = 2000  # its layers are dense over the bank, and its training over 200 samples a student
_PAPER_SAMPLES = 200
_PAPER_HIDDEN = (15, 10, 5)
_PAPER_EPOCHS = 20
# The paper names no optimiser, batch size or activation. These are Keras's defaults, with ReLU.
_PAPER_BATCH = 32
_PAPER_RATE = 1e-3


class QuestionMean:
    """The baseline: everyone has each item's success rate, drawn a little towards the overall one."""

    def __init__(self, bank: Bank, answers: Answers) -> None:
        self.bank = bank
        right, asked = (np.bincount(answers.item, weights, len(bank)) for weights in (answers.correct, None))
        self.logits = logit((right + 2 * answers.correct.mean()) / (asked + 2))

    def start(self, grades: Ints) -> None:
        """The baseline keeps no state."""

    def observe(self, state: None, item: Ints, correct: Bools, time: Floats) -> None:
        """The baseline ignores a learner's answers."""

    def layers(self, state: None, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]:
        return {"question-mean": self.logits[item]}


class PaperPbBow:
    """PB-BoW as its paper has it, run from an ONNX file. An item beyond those it was trained on gets the mean."""

    def __init__(self, bank: Bank, onnx: bytes, trained_items: int) -> None:
        self.bank = bank
        self._network = Network(onnx)
        self._width = trained_items

    def start(self, grades: Ints) -> Floats:
        return np.zeros((len(grades), len(self.bank)), dtype=np.float32)

    def observe(self, state: Floats, item: Ints, correct: Bools, time: Floats) -> None:
        state[np.arange(len(item)), item] = np.where(correct, 1, -1)

    def layers(self, state: Floats, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]:
        outputs = self._network(paired_bipolar(state[: learner.max(initial=0) + 1, : self._width]))
        outputs = np.column_stack([outputs, outputs.mean(axis=1)])
        return {"pbbow-paper": outputs[learner, np.minimum(item, self._width)]}


def train_paper(item_count: int, firsts: Answers, rng: np.random.Generator) -> Perceptron:
    """Learns to predict a student's other answers from 10 random ones, 200 draws a student, by squared error."""
    _, student = np.unique(firsts.learner, return_inverse=True)
    signs = np.zeros((student.max() + 1, item_count), dtype=np.float32)
    signs[student, firsts.item] = np.where(firsts.correct, 1, -1)
    owner = np.repeat(np.arange(len(signs)), _PAPER_SAMPLES)
    queries = np.concatenate(
        [rng.permuted(np.tile(np.flatnonzero(row), (_PAPER_SAMPLES, 1)), axis=1)[:, :SEEN] for row in signs]
    )
    network = Perceptron([2 * item_count, *_PAPER_HIDDEN, item_count], rng)
    optimiser = Adam(network.parameters)
    steps = _PAPER_EPOCHS * -(-len(owner) // _PAPER_BATCH)
    for batch in islice(batches(len(owner), _PAPER_BATCH, rng), steps):
        targets, seen = signs[owner[batch]], np.zeros((len(batch), item_count), dtype=np.float32)
        cells = np.arange(len(batch))[:, None], queries[batch]
        seen[cells], targets[cells] = targets[cells], 0
        layers = network.activations(paired_bipolar(seen))
        chance, scored = sigmoid(layers[-1]), np.abs(targets)
        slope = 2 * (chance - (targets > 0)) * chance * (1 - chance) * scored / scored.sum()
        optimiser.step(network.gradients(layers, slope)[0], _PAPER_RATE)
    return network


def paper_onnx(network: Perceptron) -> bytes:
    graph = GraphBuilder()
    first_layer = graph.dense(graph.input("bags", len(network.weights[0])), network.weights[0], network.biases[0])
    return graph.file("pbbow-paper", graph.upper_layers(first_layer, network), len(network.biases[-1]))
