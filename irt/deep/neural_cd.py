"""Neural cognitive diagnosis: how it is trained, and how it follows learners one answer at a time."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from irt.arrays import Bools, Floats, Ints
from irt.bank import Bank
from irt.deep.neural_cd_network import DiagnosisNetwork
from irt.deep.sequences import Vocabulary
from irt.deep.tagging import NotionTable, Tagging
from irt.deep.training import Schedule, fit, one_thread, seeded
from irt.deep.weights import loaded, saved
from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import Progress

SCHEDULE = Schedule(epochs=40, patience=4, rate=0.01, window=300, cells=2048)


def train(bank: Bank, answers: Answers, seed: int, progress: Progress) -> bytes:
    vocabulary = Vocabulary.of(bank, answers)
    with seeded(seed):
        network = DiagnosisNetwork(vocabulary)
        forward = partial(network, Tagging(bank, vocabulary), answers)
        fit(network, forward, answers, SCHEDULE, seed, progress, penalty=network.prior_cost)
    return saved(network, vocabulary)


def load(weights: bytes, bank: Bank) -> "NeuralDiagnosis":
    return NeuralDiagnosis(bank, *loaded(weights, DiagnosisNetwork))


@dataclass(eq=False)
class DiagnosisState:
    """Summed evidence and precision."""

    overall: Floats  # (learners, 2)
    notions: NotionTable


class NeuralDiagnosis:
    """The model ignores the order and the times of answers."""

    def __init__(self, bank: Bank, network: DiagnosisNetwork, vocabulary: Vocabulary) -> None:
        self.bank = bank
        self.network = network
        self.tagging = Tagging(bank, vocabulary)

    def start(self, grades: Ints) -> DiagnosisState:
        return DiagnosisState(np.zeros((len(grades), 2)), NotionTable(2))

    @one_thread()
    def observe(self, state: DiagnosisState, item: Ints, correct: Bools, time: Floats) -> None:
        learner, notion = self.tagging.touches(item)
        evidence = self.network.evidence(self._traits(item), torch.tensor(correct)).numpy()
        state.overall[: len(item)] += evidence
        state.notions.write(learner, notion, state.notions.read(learner, notion) + evidence[learner])

    @one_thread()
    def layers(self, state: DiagnosisState, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]:
        owner, notion = self.tagging.touches(item)
        return {"neural-cd": self.logits_at(item, self.mastery(state, learner[owner], notion, now))}

    @one_thread()
    def mastery(self, state: DiagnosisState, learner: Ints, notion: Ints, now: float | Floats) -> Floats:
        """From 0 to 1, for each (learner, notion). A notion is a place in `bank.notion_names`."""
        overall, own = state.overall[learner], state.notions.read(learner, notion)
        return self.network.mastery(self._rows(notion), _tensor(overall), _tensor(own)).double().numpy()

    @one_thread()
    def logits_at(self, item: Ints, mastery: Floats) -> Floats:
        """`mastery` has an entry for each of `tagging.touches(item)`."""
        owner, notion = self.tagging.touches(item)
        logits = self.network.interact(
            self._traits(item), torch.from_numpy(owner), self._rows(notion), _tensor(mastery)
        )
        return logits.double().numpy()

    def _traits(self, item: Ints) -> Tensor:
        return self.network.traits(self.tagging.item_rows[item])

    def _rows(self, notion: Ints) -> Tensor:
        return torch.from_numpy(self.tagging.notion_rows[notion])


def _tensor(values: Floats) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)
