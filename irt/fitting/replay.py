"""Plays many learners' answers through a model, in step with one another."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

import numpy as np

from irt.arrays import Bools, Floats, Ints, sigmoid
from irt.bank import Bank
from irt.fitting.answers import Answers

_MOST_LEARNERS = 2048  # in one state
_MOST_CELLS = 4_000_000  # learners × items, which a state's memory is proportional to


class Predictor(Protocol):
    """The interface of `irt.tracer.Tracer`, and of every model that it is compared with."""

    bank: Bank

    def start(self, grades: Ints) -> Any: ...

    def observe(self, state: Any, item: Ints, correct: Bools, time: Floats) -> None: ...

    def layers(self, state: Any, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]: ...


def learners_at_once(bank: Bank) -> int:
    return max(1, min(_MOST_LEARNERS, _MOST_CELLS // len(bank)))


def batches(model: Predictor, answers: Answers) -> Iterator[tuple[Any, Iterable[Ints]]]:
    """For each batch of learners, their state before any answer, and the rows of each step.

    As on a phone, a learner's whole history is read in the light of their latest grade.
    """
    for runs in answers.runs.batches(learners_at_once(model.bank)):
        yield model.start(answers.grade[runs.rows[runs.starts + runs.lengths - 1]]), runs.steps()


def replay(model: Predictor, answers: Answers) -> Iterator[tuple[Any, Ints]]:
    """Yields a state and the rows that its first learners are about to answer, one row each."""
    for state, steps in batches(model, answers):
        for rows in steps:
            yield state, rows
            model.observe(state, answers.item[rows], answers.correct[rows], answers.time[rows])


def next_logits(model: Predictor, answers: Answers) -> dict[str, Floats]:
    """After each layer, the logit of every row given only the same learner's earlier rows."""
    logits: dict[str, Floats] = {}
    for state, rows in replay(model, answers):
        for name, values in model.layers(state, np.arange(len(rows)), answers.item[rows], answers.time[rows]).items():
            if name not in logits:
                logits[name] = np.empty(len(answers))
            logits[name][rows] = values
    return logits


def top_chances(layers: dict[str, Floats]) -> Floats:
    *_, top = layers.values()
    return sigmoid(top)
