import numpy as np
import pytest

from irt.fitting.analysis.forecast import LevelQuery, expected_level, expected_levels
from irt.fitting.answers import Answers
from tests import builders


def test_a_level_has_guessing_taken_out():
    assert expected_level(np.array([0.625, 0.1, 1.0]), np.array([0.25, 0.25, 0.0])) == pytest.approx(0.5)


def test_each_learner_is_forecast_from_their_own_first_answers_alone():
    tracer, rng = builders.release().tracer, np.random.default_rng(0)
    learner = rng.permutation(np.repeat([7, 3, 5], [4, 12, 9]))
    answers = Answers(learner, rng.integers(60, size=25), rng.random(25) < 0.5, np.arange(1.0, 26), np.full(25, 7))
    pool = np.arange(12, 24)
    asks = [
        LevelQuery(who, seen, pool, tracer.items.c[pool], 100.0)
        for who, seen in ((5, 2), (7, 4), (3, 11), (5, 9), (7, 5))
    ]
    *levels, unanswerable = expected_levels(tracer, answers, asks)
    assert np.isnan(unanswerable)
    for ask, level in zip(asks, levels, strict=False):
        state = tracer.start(np.array([7]))
        for row in np.flatnonzero(learner == ask.learner)[: ask.seen, None]:
            tracer.observe(state, answers.item[row], answers.correct[row], answers.time[row])
        assert level == pytest.approx(((tracer.chances(state, pool, 100.0) - 0.25) / 0.75).clip(0).mean())
