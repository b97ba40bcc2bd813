import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from irt.arrays import logit
from irt.fitting.answers import Answers
from irt.fitting.evaluation.protocols import adaptive_ten, random_ten
from irt.fitting.scores import score
from tests.irt.cohort import BANK

CHANCES = np.linspace(0.02, 0.9, 60)


class Spy:
    """Predicts a fixed chance for each item, and fails if asked about one whose answer it was shown."""

    bank = BANK

    def start(self, grades):
        self.shown = np.zeros((len(grades), 60), dtype=int)
        return self.shown

    def observe(self, state, item, correct, time):
        state[np.arange(len(item)), item] += 1

    def layers(self, state, learner, item, now):
        assert not state[learner, item].any()
        return {"spy": logit(CHANCES[item])}


def answers():
    """Learners with 60, 14 and 10 first answers, all right, and then a wrong retry of each."""
    learner, item = np.repeat([0, 1, 2], [60, 14, 10]), np.r_[0:60, 0:14, 0:10]
    return Answers(np.tile(learner, 2), np.tile(item, 2), np.arange(168) < 84, np.zeros(168), np.zeros(168, int))


def test_random_shows_ten_first_answers_and_scores_the_others_twenty_times():
    spy = Spy()
    correct, chances = random_ten(spy, answers(), np.random.default_rng(0))
    assert len(correct) == 20 * (50 + 4)
    assert correct.all()
    assert spy.shown.sum(axis=1).tolist() == [10, 10]
    assert len(np.unique(chances.round(6))) == 60


def test_adaptive_shows_the_ten_nearest_a_half():
    spy = Spy()
    correct, _ = adaptive_ten(spy, answers(), np.random.default_rng(0))
    assert set(np.flatnonzero(spy.shown[0])) == set(np.argsort(abs(CHANCES - 0.5))[:10])
    assert set(np.flatnonzero(spy.shown[1])) == set(range(4, 14))
    assert len(correct) == 50 + 4


def test_scores_match_a_case_worked_by_hand():
    scores = score(np.array([True, False, True, False]), np.array([0.85, 0.85, 0.65, 0.25]))
    assert (scores.auc, scores.accuracy) == (0.625, 0.75)
    assert scores.log_loss == pytest.approx(-np.log(0.85 * 0.15 * 0.65 * 0.75) / 4)
    assert scores.calibration_error == pytest.approx((0.7 + 0.35 + 0.25) / 4)


def test_the_area_under_the_curve_is_scikit_learns_with_ties():
    rng = np.random.default_rng(0)
    chance = rng.random(500).round(1)
    correct = rng.random(500) < chance
    assert score(correct, chance).auc == pytest.approx(roc_auc_score(correct, chance))
