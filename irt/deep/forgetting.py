"""The forgetting tracer: how it is trained, and how it follows learners one answer at a time."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from irt.arrays import Bools, Floats, Ints, sigmoid
from irt.bank import Bank
from irt.deep.forgetting_network import WIDTH, EmbeddedItems, ForgettingNetwork, causes
from irt.deep.sequences import UNKNOWN, Vocabulary
from irt.deep.tagging import NotionTable, Tagging
from irt.deep.training import Schedule, fit, one_thread, seeded
from irt.deep.weights import loaded, saved
from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import Progress

SCHEDULE = Schedule(epochs=30, patience=4, rate=0.007, decay=0.5, window=300, cells=2048, averaged=True)


def train(bank: Bank, answers: Answers, seed: int, progress: Progress, *, forgets: bool = True) -> bytes:
    vocabulary = Vocabulary.of(bank, answers)
    with seeded(seed):
        network = ForgettingNetwork(vocabulary, forgets=forgets)
        forward = partial(network, Tagging(bank, vocabulary), answers)
        fit(network, forward, answers, SCHEDULE, seed, progress, penalty=network.prior_cost)
    return saved(network, vocabulary, forgets=forgets)


def load(weights: bytes, bank: Bank) -> "ForgettingTracer":
    return ForgettingTracer(bank, *loaded(weights, ForgettingNetwork))


@dataclass(eq=False)
class ForgettingState:
    """Every array has one row per learner."""

    notions: NotionTable  # columns: the memory, the time and index of the notion's last answer, its answer count
    overall: Tensor  # (2, learners, WIDTH): the LSTM's output and cell
    time: Floats
    answered: Floats


class ForgettingTracer:
    def __init__(self, bank: Bank, network: ForgettingNetwork, vocabulary: Vocabulary) -> None:
        self.bank = bank
        self.network = network
        self.tagging = Tagging(bank, vocabulary)

    def start(self, grades: Ints) -> ForgettingState:
        count = len(grades)
        return ForgettingState(NotionTable(WIDTH + 3), torch.zeros(2, count, WIDTH), np.zeros(count), np.zeros(count))

    @one_thread()
    def observe(self, state: ForgettingState, item: Ints, correct: Bools, time: Floats) -> None:
        first, (learner, notion, asked) = slice(len(item)), self._ask(item)
        answer = self.network.answered(asked, torch.tensor(correct))
        memory, repeats = self._recall(state, learner, notion, time[learner])
        memory = self.network.learn(memory, answer[asked.owner], asked.weights)
        state.answered[first] += 1
        state.time[first] = time
        stamps = time[learner], state.answered[learner], repeats + 1
        state.notions.write(learner, notion, np.column_stack([memory.numpy(), *stamps]))
        _, overall = self.network.overall(answer[:, None], torch.split(state.overall[:, first], 1))
        state.overall[:, first] = torch.cat(overall)

    @one_thread()
    def layers(self, state: ForgettingState, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]:
        return {"forgetting": self._logits(state, learner, *self._ask(item), now)}

    @one_thread()
    def mastery(self, state: ForgettingState, learner: Ints, notion: Ints, now: float | Floats) -> Floats:
        """Equations 16 to 18, for each (learner, notion): the chance at `now` of answering an unknown item.

        A notion is a place in `bank.notion_names`.
        """
        owner = np.arange(len(notion))
        asked = self.network.attend(np.full(len(notion), UNKNOWN), owner, self.tagging.notion_rows[notion])
        return sigmoid(self._logits(state, learner, owner, notion, asked, now))

    @one_thread()
    def attention(self, item: Ints) -> tuple[Ints, Ints, Floats]:
        """For each notion of each item: the item's place in `item`, the notion, and its share of the item."""
        owner, notion, asked = self._ask(item)
        return owner, notion, asked.weights[:, 0].double().numpy()

    def _ask(self, item: Ints) -> tuple[Ints, Ints, EmbeddedItems]:
        owner, notion = self.tagging.touches(item)
        return owner, notion, self.network.attend(self.tagging.item_rows[item], owner, self.tagging.notion_rows[notion])

    def _logits(
        self,
        state: ForgettingState,
        learner: Ints,
        owner: Ints,
        notion: Ints,
        asked: EmbeddedItems,
        now: float | Floats,
    ) -> Floats:
        memory, _ = self._recall(state, learner[owner], notion, np.broadcast_to(now, learner.shape)[owner])
        return self.network.predict(asked, memory, state.overall[0, torch.tensor(learner).long()]).double().numpy()

    def _recall(self, state: ForgettingState, learner: Ints, notion: Ints, now: Floats) -> tuple[Tensor, Floats]:
        """What is left of each memory at `now`, and how many answers went into it."""
        cells = state.notions.read(learner, notion)
        time, number, repeats = cells[:, WIDTH:].T
        first = self.network.first_memories[self.tagging.notion_rows[notion]]
        memory = torch.where(torch.from_numpy(repeats > 0)[:, None], torch.from_numpy(cells[:, :WIDTH]).float(), first)
        between = (state.answered[learner] - number) * (repeats > 0)
        return self.network.forget(memory, causes(now, time, state.time[learner], repeats, between)), repeats
