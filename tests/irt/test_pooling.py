"""Schools' noisy totals, and the difficulties that are pooled from them."""

import numpy as np
import pytest
from scipy.stats import norm

from irt.fitting.answers import Answers
from irt.fitting.calibration.pooling.noise import BOUND, IN_COUNT, noise_for
from irt.fitting.calibration.pooling.shifts import School, pooled_shifts
from irt.fitting.calibration.pooling.totals import exact_totals
from irt.tracer import Tracer
from notions.course.outline import Outline
from tests import builders

OUTLINE = Outline.of(builders.course())
LABELS = Tracer(OUTLINE.bank, OUTLINE.models(None))
CHAPTER_OF = np.unique([each.chapter for each in OUTLINE.listings], return_inverse=True)[1]
TRUTH = np.random.default_rng(0).normal(0, 0.8, len(OUTLINE.bank))


def simulated(students, seed):
    rng = np.random.default_rng(seed)
    learner = np.repeat(np.arange(students), 20)
    item = np.concatenate([rng.permutation(len(TRUTH))[:20] for _ in range(students)])
    ability = LABELS.parameters.grade_mean(7) + rng.normal(size=students)
    correct = rng.random(len(item)) < LABELS.items[item].chance(ability[learner] - TRUTH[item])
    return Answers(learner, item, correct, np.zeros(len(item)), np.full(len(item), 7))


def flat(answers):
    totals = exact_totals(LABELS, CHAPTER_OF, answers)
    return np.concatenate([totals.chapters, totals.items]).ravel()


def school(seed, noise):
    totals = exact_totals(LABELS, CHAPTER_OF, simulated(200, seed)).blurred(noise)
    return School(*(np.column_stack([each, np.ones(len(each))]) for each in (totals.chapters, totals.items)))


@pytest.mark.parametrize("epsilon", [1, 3])
def test_the_noise_is_enough_by_the_exact_formula_for_a_gaussian(epsilon):
    """Balle and Wang (2018), theorem 8."""
    noise = noise_for(epsilon, 1e-6)
    shift = BOUND / noise.scale
    delta = norm.cdf(shift / 2 - epsilon / shift) - np.exp(epsilon) * norm.cdf(-shift / 2 - epsilon / shift)
    assert 1e-8 < delta <= 1e-6
    assert noise.added_to(np.zeros(4000, int)).std() == pytest.approx(noise.scale, rel=0.08)


@pytest.mark.parametrize(("asked", "right"), [(1, False), (10, True), (len(TRUTH), False), (len(TRUTH), True)])
def test_a_student_adds_a_bounded_share_that_owes_nothing_to_the_others(asked, right):
    others = simulated(30, 1)
    odd = Answers(np.full(asked, 30), np.arange(asked), np.full(asked, right), np.zeros(asked), np.full(asked, 1))
    share = flat(Answers.joined([odd, others])) - flat(others)
    assert np.array_equal(share, flat(odd))
    assert 0.9 * BOUND < np.hypot(np.linalg.norm(share), IN_COUNT) <= BOUND


def test_pooling_finds_the_difficulties_and_one_liar_among_ten_cannot_undo_that():
    noise = noise_for(3, 1e-6)
    honest = [school(seed, noise) for seed in range(9)]
    shifts = pooled_shifts(honest, CHAPTER_OF, noise)
    assert np.corrcoef(shifts, TRUTH)[0, 1] > 0.75
    for lie in [1e9, 1, 1], [-1e9, -1e9, 12], [0, 1e9, 1]:
        liar = School(np.tile(lie, (CHAPTER_OF.max() + 1, 1)), np.tile(lie, (len(TRUTH), 1)))
        assert np.corrcoef(pooled_shifts([*honest, liar], CHAPTER_OF, noise), TRUTH)[0, 1] > 0.6
    aimed = School(honest[0].chapters, honest[0].items.copy())
    aimed.items[0, 0] = 1e9
    assert 0 < pooled_shifts([*honest, aimed], CHAPTER_OF, noise)[0] - shifts[0] < 1.5
