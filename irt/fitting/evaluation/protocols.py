"""The evaluation protocols for held-out learners. Each returns the verdicts and their predicted chances."""

from typing import Any

import numpy as np

from irt.arrays import Bools, Floats, Ints
from irt.fitting.answers import Answers, Runs
from irt.fitting.replay import Predictor, learners_at_once, next_logits, top_chances

SEEN = 10
_DRAWS = 20
_ROWS_AT_ONCE = 200_000

Trial = tuple[Bools, Floats]
Scored = tuple[Ints, Floats]  # rows, and their chances


def next_answer(model: Predictor, answers: Answers, rng: np.random.Generator) -> Trial:
    """Predicts every row from the same learner's earlier rows."""
    return answers.correct, top_chances(next_logits(model, answers))


def random_ten(model: Predictor, answers: Answers, rng: np.random.Generator) -> Trial:
    """Predicts a learner's other first answers from ten drawn at random, twenty times over."""
    firsts = long_records(answers)
    rows, chances = random_ten_by_row(model, firsts, rng)
    return firsts.correct[rows], chances


def random_ten_by_row(model: Predictor, firsts: Answers, rng: np.random.Generator) -> Scored:
    """As `random_ten`, but returns rows in place of verdicts. `firsts` comes from `long_records`."""
    return _joined([_from_ten(model, firsts, rng) for _ in range(_DRAWS)])


def adaptive_ten(model: Predictor, answers: Answers, rng: np.random.Generator) -> Trial:
    """Predicts a learner's other first answers from ten picked adaptively, each nearest a chance of 0.5."""
    firsts = long_records(answers)
    rows, chances = _from_ten(model, firsts, None)
    return firsts.correct[rows], chances


def long_records(answers: Answers) -> Answers:
    """The first answers of the learners who have more than ten."""
    firsts = answers.firsts()
    return firsts[np.bincount(firsts.learner)[firsts.learner] > SEEN]


def _from_ten(model: Predictor, firsts: Answers, rng: np.random.Generator | None) -> Scored:
    size = min(learners_at_once(model.bank), max(1, _ROWS_AT_ONCE // int(firsts.runs.lengths[0])))
    return _joined([_ask_ten(model, firsts, runs, rng) for runs in firsts.runs.batches(size)])


def _ask_ten(model: Predictor, firsts: Answers, runs: Runs, rng: np.random.Generator | None) -> Scored:
    # (learners, longest record): each learner's rows, and which of them are still unasked.
    places = np.arange(runs.lengths[0])
    unasked = places < runs.lengths[:, None]
    rows = runs.rows[runs.starts[:, None] + places * unasked]
    everyone, state = np.arange(len(rows)), model.start(firsts.grade[rows[:, 0]])
    for _ in range(SEEN):
        distance = np.full(rows.shape, np.inf)
        if rng:
            distance[unasked] = rng.random(unasked.sum())
        else:
            distance[unasked] = np.abs(_chances(model, state, firsts.item[rows], unasked) - 0.5)
        picked = distance.argmin(axis=1)
        unasked[everyone, picked] = False
        asked = rows[everyone, picked]
        model.observe(state, firsts.item[asked], firsts.correct[asked], np.zeros(len(asked)))
    return rows[unasked], _chances(model, state, firsts.item[rows], unasked)


def _chances(model: Predictor, state: Any, items: Ints, wanted: Bools) -> Floats:
    return top_chances(model.layers(state, np.nonzero(wanted)[0], items[wanted], 0.0))


def _joined(parts: list[Scored]) -> Scored:
    rows, chance = zip(*parts, strict=True)
    return np.concatenate(rows), np.concatenate(chance)


PROTOCOLS = {"next": next_answer, "random": random_ten, "adaptive": adaptive_ten}
