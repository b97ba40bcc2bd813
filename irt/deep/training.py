"""The training loop of every deep model. It stops early, by the loss of some training learners that it sets aside."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from irt.arrays import Bools
from irt.deep.sequences import Batch, batches, windows
from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import Progress

_VALIDATION_SHARE = 0.1
_FEWEST_BATCHES = 8  # in an epoch, so that a small course still gets enough steps

Forward = Callable[[Batch], Tensor]  # the logit of each cell, from the earlier cells of its window alone


@dataclass(frozen=True)
class Schedule:
    epochs: int = 30  # at most
    patience: int = 2  # epochs without a better validation loss; each of them halves the rate
    rate: float = 0.01
    decay: float = 0.0  # AdamW's
    window: int = 200  # answers
    cells: int = 4096  # answers in a batch
    averaged: bool = False  # whether to judge and keep a moving average of the weights, over about half an epoch


@contextmanager
def one_thread() -> Iterator[None]:
    """The tensors are too small to gain from more, and a server's other core is for syncs."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Build and train a network in here, and the same seed gives the same weights."""
    with one_thread(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed % 2**63)
        yield


def validating(answers: Answers, seed: int) -> Bools:
    """The rows of a tenth of the learners, the same for every model. A single learner is never set aside."""
    learners = np.random.default_rng(seed).permutation(np.unique(answers.learner))
    return np.isin(answers.learner, learners[: min(int(np.ceil(_VALIDATION_SHARE * len(learners))), len(learners) - 1)])


def fit(
    network: nn.Module,
    forward: Forward,
    answers: Answers,
    schedule: Schedule,
    seed: int,
    progress: Progress,
    *,
    penalty: Callable[[], Tensor] | None = None,
    bag: Bools | None = None,
    loss: Callable[[Tensor, Batch], Tensor] | None = None,
) -> float:
    """Leaves `network` at its best epoch, in evaluation mode, and returns that epoch's validation loss.

    `penalty` is minus the log of a prior on the weights: it is weighed against the loss of all the answers together.
    `bag` narrows the rows that are learned from, by whole learners.
    `loss` sums over a batch's real cells, for a `forward` that predicts something other than a right answer.
    """
    if not len(answers):
        raise ValueError("there are no answers to train on")
    rng, aside = np.random.default_rng(seed), validating(answers, seed)
    runs = windows(answers, schedule.window)
    learning = [run for run in runs if not aside[run[0]] and (bag is None or bag[run[0]])]
    checks = batches([run for run in runs if aside[run[0]]] or learning, schedule.cells, rng)
    count, correct = sum(map(len, learning)), torch.from_numpy(answers.correct.astype(np.float32))
    cells = min(schedule.cells, max(1, count // _FEWEST_BATCHES))
    optimiser = torch.optim.AdamW(network.parameters(), schedule.rate, weight_decay=schedule.decay, fused=True)

    def surprise(batch: Batch) -> Tensor:
        if loss:
            return loss(forward(batch), batch)
        real = torch.from_numpy(batch.real).float()
        return binary_cross_entropy_with_logits(forward(batch), correct[batch.rows], real, reduction="sum")

    best, best_weights, waited = np.inf, deepcopy(network.state_dict()), 0
    average = deepcopy(network.state_dict()) if schedule.averaged else None
    for epoch in range(1, schedule.epochs + 1):
        network.train()
        for batch in batches(learning, cells, rng):
            optimiser.zero_grad()
            torch.autograd.backward(surprise(batch) / cells + (penalty() / count if penalty else 0))
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            if average:
                _update_average(average, network, 2 * cells / count)
        network.eval()
        with torch.no_grad(), _with_weights(network, average):
            mean = sum(float(surprise(batch)) for batch in checks) / sum(int(batch.real.sum()) for batch in checks)
        progress(f"Epoch {epoch}: validation loss {mean:.4f}")
        if mean < best:
            best, best_weights, waited = mean, deepcopy(average or network.state_dict()), 0
        elif (waited := waited + 1) >= schedule.patience:
            break
        else:
            optimiser.param_groups[0]["lr"] /= 2
    network.load_state_dict(best_weights)
    return best


def _update_average(average: dict[str, Tensor], network: nn.Module, share: float) -> None:
    for name, weights in network.named_parameters():
        average[name].lerp_(weights.detach(), min(share, 1.0))


@contextmanager
def _with_weights(network: nn.Module, weights: dict[str, Tensor] | None) -> Iterator[None]:
    own = deepcopy(network.state_dict())
    network.load_state_dict(weights or own)
    yield
    network.load_state_dict(own)
