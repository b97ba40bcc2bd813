"""The layers of the forgetting tracer, and their batch form. Equation numbers are the paper's.

A learner has a memory of each notion. It is forgotten when it is next read, by all the time gone since it was written,
so an answer costs the same however many notions there are. Beside the paper's memories stands one of all the learner's
answers, which carries evidence from one notion to another. It never sees a clock.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from irt.arrays import Floats, Ints
from irt.deep.sequences import UNKNOWN, Batch, Vocabulary
from irt.deep.tagging import Tagging, hiding, places_within, summed
from irt.fitting.answers import Answers, Runs
from irt.history import TICK

WIDTH = 32
_CAUSES = 4
_UNKNOWN_ITEMS, _UNKNOWN_NOTIONS = 0.05, 0.1  # the shares hidden in training
_DROPOUT = 0.2
_DIFFICULTY_PACE = 8.0  # scales the parameter, so that a rarely answered item learns its difficulty in few steps
_DIFFICULTY_SPREAD, _EMBEDDING_SPREAD = 0.8, 0.04  # of their normal priors


def causes(now: Floats, last_on_notion: Floats, last_on_any: Floats, repeats: Floats, between: Floats) -> Tensor:
    """The forgetting layer's inputs: two time gaps, tries at the notion, and other answers since the last."""
    gaps = [np.maximum(now // TICK - last // TICK - 1, 0) * (last > 0) for last in (last_on_notion, last_on_any)]
    return torch.from_numpy(np.log1p(np.stack([*gaps, repeats, between], axis=1))).float()


@dataclass(frozen=True, eq=False)
class EmbeddedItems:
    """Some items, embedded. A "touch" is one (item, notion) pair, and `owner` is the index of its item."""

    owner: Tensor  # (touches,)
    notion_rows: Tensor  # (touches,)
    weights: Tensor  # (touches, 1), which sum to 1 over an item's notions
    topic: Tensor  # (items, WIDTH): its notions' keys, weighted
    embedding: Tensor  # (items, WIDTH)
    difficulty: Tensor  # (items, 1)

    @property
    def described(self) -> Tensor:
        return torch.cat([self.topic, self.embedding, self.difficulty], dim=1)


class ForgettingLayer(nn.Module):
    """Equations 9 to 11. The initial weights forget nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(2 * WIDTH, WIDTH + _CAUSES))
        self.bias = nn.Parameter(torch.tensor([-2.0, 0.136]).repeat_interleave(WIDTH))

    def forward(self, memory: Tensor, why: Tensor) -> Tensor:
        erase, update = nn.functional.linear(torch.cat([memory, why], dim=1), self.weight, self.bias).chunk(2, dim=1)
        return memory * torch.sigmoid(-erase) * (1 + torch.tanh(update))


class ForgettingNetwork(nn.Module):
    """`forgets=False` is the ablation: no forgetting layer, but the same other layers and initial weights."""

    def __init__(self, vocabulary: Vocabulary, *, forgets: bool) -> None:
        super().__init__()
        items, notions = len(vocabulary.items), len(vocabulary.notions)
        self.embeddings = nn.Parameter(torch.zeros(items + 1, WIDTH))
        self.difficulties = nn.Parameter(torch.zeros(items + 1, 1))
        self.keys = nn.Parameter(0.1 * torch.randn(notions + 1, WIDTH))
        self.first_memories = nn.Parameter(torch.zeros(notions + 1, WIDTH))
        self.answer = nn.Linear(2 * (2 * WIDTH + 2), WIDTH, bias=False)
        self.forgetting = ForgettingLayer() if forgets else None
        self.learning = nn.LSTMCell(WIDTH, WIDTH)
        self.overall = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.hidden = nn.Linear(4 * WIDTH + 1, 2 * WIDTH)
        self.output = nn.Linear(2 * WIDTH, 1)
        with torch.no_grad():
            # Start with the gates open, so that an answer's effect outlasts the next few from the first epoch on.
            self.learning.bias_ih.view(4, WIDTH)[[1, 3]] += 2
            self.get_parameter("overall.bias_ih_l0").view(4, WIDTH)[1] += torch.linspace(0, 4, WIDTH)
            self.answer.weight.view(WIDTH, 2, -1)[:, :, -1] = 0.5 * torch.randn(WIDTH, 1) * torch.tensor([1, -1])

    def attend(self, item_rows: Ints, owner: Ints, notion_rows: Ints) -> EmbeddedItems:
        """Equation 8: a softmax over each item's own notions. An unknown item is the zero vector of equation 17."""
        items, owners = hiding(item_rows, _UNKNOWN_ITEMS * self.training), torch.from_numpy(owner)
        notions, known = hiding(notion_rows, _UNKNOWN_NOTIONS * self.training), (items != UNKNOWN)[:, None]
        embedding, keys = self.embeddings.index_select(0, items) * known, self.keys.index_select(0, notions)
        scores = (embedding[owners] * keys).sum(dim=1, keepdim=True).clamp(-30, 30).exp()
        weights = scores / summed(scores, owners, len(items))[owners]
        difficulty = _DIFFICULTY_PACE * self.difficulties[items] * known
        return EmbeddedItems(
            owners, notions, weights, summed(weights * keys, owners, len(items)), embedding, difficulty
        )

    def answered(self, asked: EmbeddedItems, correct: Tensor) -> Tensor:
        """The embedding of an answer: one linear map of its item if it was right, and another if it was wrong."""
        item, right = nn.functional.pad(asked.described, (0, 1), value=1), correct[:, None]
        embedded: Tensor = self.answer(torch.cat([item * right, item * ~right], dim=1))
        return embedded

    def forget(self, memory: Tensor, why: Tensor) -> Tensor:
        return memory if self.forgetting is None else self.forgetting.forward(memory, why)

    def learn(self, memory: Tensor, answer: Tensor, weights: Tensor) -> Tensor:
        """Equation 12."""
        return self.learning.forward(answer, (weights * memory, memory))[0]

    def predict(self, asked: EmbeddedItems, memories: Tensor, overall: Tensor) -> Tensor:
        """Equations 13 to 15, as a logit."""
        known = summed(asked.weights * memories, asked.owner, len(overall))
        hidden = torch.tanh(self.hidden(torch.cat([known, overall, asked.described], dim=1)))
        logits: Tensor = self.output(nn.functional.dropout(hidden, _DROPOUT, self.training)) - asked.difficulty
        return logits[:, 0]

    def prior_cost(self) -> Tensor:
        difficulties = _DIFFICULTY_PACE / _DIFFICULTY_SPREAD * self.difficulties
        return (difficulties.square().sum() + self.embeddings.square().sum() / _EMBEDDING_SPREAD**2) / 2

    def forward(self, tagging: Tagging, answers: Answers, batch: Batch) -> Tensor:
        """Each cell's logit from the cells before it."""
        answers, (run, step) = answers[batch.rows[batch.real]], np.nonzero(batch.real)
        owner, notion = tagging.touches(answers.item)
        asked = self.attend(tagging.item_rows[answers.item], owner, tagging.notion_rows[notion])
        answer = self.answered(asked, torch.from_numpy(answers.correct))
        earlier = answer.new_zeros(*batch.real.shape, WIDTH)
        earlier[run, step] = answer
        overall = nn.functional.pad(self.overall(earlier)[0], (0, 0, 1, 0))[run, step]
        chains = Runs.of(run[owner] * tagging.notion_count + notion)
        why = _causes_along(chains, owner, answers.time, step)
        logits = self.predict(asked, self._memories(chains, asked, answer, why), overall)
        return logits.new_zeros(batch.real.shape).masked_scatter(torch.from_numpy(batch.real), logits)

    def _memories(self, chains: Runs, asked: EmbeddedItems, answer: Tensor, why: Tensor) -> Tensor:
        """The memory before each touch. A chain is one learner's touches of one notion; chains advance together."""
        steps = list(chains.steps())
        order, sizes = torch.from_numpy(np.concatenate(steps)), [len(touches) for touches in steps]
        inputs = (torch.split(each, sizes) for each in (why[order], answer[asked.owner[order]], asked.weights[order]))
        memory, found = self.first_memories[asked.notion_rows[steps[0]]], []
        for reasons, taught, weights in zip(*inputs, strict=True):
            found.append(self.forget(memory[: len(reasons)], reasons))
            memory = self.learn(found[-1], taught, weights)
        return torch.cat(found).index_select(0, order.argsort())


def _causes_along(chains: Runs, owner: Ints, time: Floats, step: Ints) -> Tensor:
    repeats, previous = np.zeros(len(owner)), np.zeros_like(owner)
    previous[chains.rows[1:]] = owner[chains.rows[:-1]]
    repeats[chains.rows] = places_within(chains.lengths[np.argsort(chains.starts)])
    again, last_on_any = repeats > 0, np.roll(time, 1) * (step > 0)
    between = (owner - previous - 1.0) * again
    return causes(time[owner], time[previous] * again, last_on_any[owner], repeats, between)
