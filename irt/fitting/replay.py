"""Plays many learners' answers through a tracer, in step with one another."""

from collections.abc import Iterator

import numpy as np

from irt.arrays import Floats, Ints, sigmoid
from irt.fitting.answers import Answers
from irt.tracer import State, Tracer

_BATCH = 1024  # learners in one state


def replay(tracer: Tracer, answers: Answers) -> Iterator[tuple[State, Ints]]:
    """Yields a state and the rows that its first learners are about to answer, one row each."""
    grades, grade_of_row = np.unique(answers.grade, return_inverse=True)
    grade_mean = np.array([tracer.parameters.grade_mean(grade) for grade in grades.tolist()])[grade_of_row]
    for runs in answers.runs.batches(_BATCH):
        state = tracer.start(grade_mean[runs.rows[runs.starts]])
        for rows in runs.steps():
            state.grade_mean[: len(rows)] = grade_mean[rows]
            yield state, rows
            tracer.observe(state, answers.item[rows], answers.correct[rows], answers.time[rows])


def next_logits(tracer: Tracer, answers: Answers) -> dict[str, Floats]:
    """After each layer, the logit of every row given only the same learner's earlier rows."""
    logits: dict[str, Floats] = {}
    for state, rows in replay(tracer, answers):
        layers = tracer.layers(state, np.arange(len(rows)), answers.item[rows], answers.time[rows])
        for name, values in layers.items():
            if name not in logits:
                logits[name] = np.empty(len(answers))
            logits[name][rows] = values
    return logits


def next_chances(tracer: Tracer, answers: Answers) -> Floats:
    *_, top = next_logits(tracer, answers).values()
    return sigmoid(top)
