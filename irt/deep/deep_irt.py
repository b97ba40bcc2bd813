"""`deep-irt`: three memory networks, with a 1PL, a 2PL and a Deep-IRT head, each trained on its own bag of learners."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from irt.arrays import Bools, Floats, Ints, logit, sigmoid
from irt.bank import Bank
from irt.deep import memory, weights
from irt.deep.deep_irt_network import HEADS, SLOTS, VALUES, BankRows, MemoryNetwork, logit_of
from irt.deep.sequences import Batch, Vocabulary
from irt.deep.training import Schedule, fit, one_thread, seeded, validating
from irt.fitting.answers import Answers
from irt.fitting.replay import replay
from irt.fitting.tracer.stack import Progress

SCHEDULE = Schedule(epochs=20, rate=0.01, window=200, cells=2048, averaged=True)
_BAG_SHARE = 0.9  # of the learners
_FEWEST_FOR_KEY = 30  # answers
_MOST_KEYS = 4000
_PAIRS_AT_ONCE = 2048  # each takes a copy of its learner's memory


@dataclass(frozen=True, eq=False)
class EnsembleOutput:
    """Each array is (members, pairs of a learner and an item). Ability and difficulty are in logits."""

    abilities: Floats
    difficulties: Floats
    logits: Floats

    @property
    def ability(self) -> Floats:
        return np.asarray(self.abilities.mean(axis=0))

    @property
    def difficulty(self) -> Floats:
        return np.asarray(self.difficulties.mean(axis=0))

    @property
    def chance(self) -> Floats:
        """The mean of the members' probabilities."""
        return np.asarray(sigmoid(self.logits).mean(axis=0))

    @property
    def vote(self) -> Bools:
        """Whether most members expect a right answer."""
        return np.asarray((self.logits >= 0).mean(axis=0) > 0.5)


class Ensemble(nn.Module):
    def __init__(self, vocabulary: Vocabulary, keyed: int) -> None:
        super().__init__()
        self.members = [MemoryNetwork(head, vocabulary, keyed) for head in HEADS]
        for member in self.members:
            self.add_module(member.head, member)


class DeepIrt:
    """A state is each member's memory of each learner: (learners, members, slots, values). Time plays no part."""

    def __init__(self, bank: Bank, ensemble: Ensemble, vocabulary: Vocabulary) -> None:
        self.bank, self.members, self.rows = bank, ensemble.members, _rows(bank, vocabulary)

    def start(self, grades: Ints) -> Tensor:
        return torch.zeros(len(grades), len(self.members), SLOTS, VALUES)

    @one_thread()
    def observe(self, state: Tensor, item: Ints, correct: Bools, time: Floats) -> None:
        for member, memories in zip(self.members, state[: len(item)].unbind(1), strict=True):
            asked = member.asked(self.rows, _indices(item))
            memories[:] = memory.written(memories, asked.attention, *member.erase_and_add(asked, _indices(correct)))

    def layers(self, state: Tensor, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]:
        """Each member's logit, and last that of their mean probability."""
        reading = self.reading(state, learner, item)
        return dict(zip(HEADS, reading.logits, strict=True)) | {"mean": logit(reading.chance)}

    @one_thread()
    def reading(self, state: Tensor, learner: Ints, item: Ints) -> EnsembleOutput:
        values = np.empty((3, len(self.members), len(item)))
        for first in range(0, len(item), _PAIRS_AT_ONCE):
            some = slice(first, first + _PAIRS_AT_ONCE)
            for place, member in enumerate(self.members):
                asked = member.asked(self.rows, _indices(item[some]))
                ability = member.ability(asked, memory.read(state[_indices(learner[some]), place], asked.attention))
                values[:, place, some] = torch.stack([ability, asked.difficulty, logit_of(asked, ability)]).numpy()
        return EnsembleOutput(*values)

    def trace(self, answers: Answers) -> EnsembleOutput:
        """For every row, the ensemble's output just before that answer."""
        values = np.empty((3, len(self.members), len(answers)))
        for state, rows in replay(self, answers):
            step = self.reading(state, np.arange(len(rows)), answers.item[rows])
            values[:, :, rows] = step.abilities, step.difficulties, step.logits
        return EnsembleOutput(*values)


def train(bank: Bank, answers: Answers, seed: int, progress: Progress) -> bytes:
    counts = np.bincount(answers.item, minlength=len(bank))
    most_answered = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    vocabulary = Vocabulary(tuple(bank.items[item] for item in most_answered), Vocabulary.of(bank, answers).notions)
    keyed, rng = min(int((counts >= _FEWEST_FOR_KEY).sum()), _MOST_KEYS), np.random.default_rng(seed)
    with seeded(seed):
        ensemble, rows = Ensemble(vocabulary, keyed), _rows(bank, vocabulary)
        for member in ensemble.members:
            _train_member(member, rows, answers, bag(answers, seed, rng), seed, progress)
    return weights.saved(ensemble, vocabulary, keyed=keyed)


def load(data: bytes, bank: Bank) -> DeepIrt:
    return DeepIrt(bank, *weights.loaded(data, Ensemble))


def bag(answers: Answers, seed: int, rng: np.random.Generator) -> Bools:
    """The rows of a random share of the learners who are not set aside for validation."""
    learners = rng.permutation(np.unique(answers.learner[~validating(answers, seed)]))
    return np.isin(answers.learner, learners[: int(np.ceil(_BAG_SHARE * len(learners)))])


def _train_member(
    member: MemoryNetwork, rows: BankRows, answers: Answers, own: Bools, seed: int, progress: Progress
) -> None:
    def forward(batch: Batch) -> Tensor:
        cells = batch.rows.T.copy()
        return member.forward(rows, _indices(answers.item[cells]), _indices(answers.correct[cells])).T

    def report(words: str) -> None:
        progress(f"Head {member.head}. {words}")

    fit(member, forward, answers, SCHEDULE, seed, report, penalty=member.penalty, bag=own)


def _rows(bank: Bank, vocabulary: Vocabulary) -> BankRows:
    return BankRows(_indices(vocabulary.item_rows(bank)), _indices(vocabulary.notion_rows(bank)))


def _indices(values: Ints | Bools) -> Tensor:
    return torch.from_numpy(values.astype(np.int64))
