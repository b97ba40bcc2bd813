import numpy as np
import pytest
from scipy import integrate, optimize, stats

from benchmarks.map_estimate import map_ability
from irt.ability import Belief, after_answer, eap_ability, ml_ability, posterior
from irt.items import Items
from irt.strategy import patterns

ITEMS = Items(
    np.array([0.8, 1.3, 2.2, 1.0, 1.6]), np.array([-1.4, -0.2, 0.1, 0.7, 1.5]), np.array([0.2, 0.25, 0, 0.1, 0.3])
)
PRIOR = Belief(np.array(0.4), np.array(0.81))


def likelihood(theta, correct):
    chance = ITEMS.c + (1 - ITEMS.c) / (1 + np.exp(-ITEMS.a * (theta - ITEMS.b)))
    return np.where(correct, chance, 1 - chance).prod()


def density(theta, correct):
    return likelihood(theta, correct) * np.exp(-0.5 * ((theta - 0.4) / 0.9) ** 2)


def peak(function, low, high):
    return optimize.brute(lambda theta: -function(np.clip(theta[0], low, high)), [(low, high)], Ns=80)[0].clip(
        low, high
    )


def test_eap_and_its_variance_match_numerical_integration_for_all_32_patterns():
    belief = posterior(ITEMS, patterns(5), PRIOR)
    for correct, mean, variance in zip(patterns(5), belief.mean, belief.variance, strict=True):
        m0, m1, m2 = (integrate.quad(lambda t, n=n, c=correct: t**n * density(t, c), -9, 9)[0] for n in range(3))
        assert (mean, variance) == pytest.approx((m1 / m0, m2 / m0 - (m1 / m0) ** 2), abs=1e-3)


@pytest.mark.parametrize("correct", [False, True])
def test_one_answer_moves_a_belief_as_the_posterior_does_however_surprising_it_is(correct):
    items = Items(np.array([1.3, 0.4, 6.0, 6.0]), np.array([0.2, -1.0, -30.0, 30.0]), np.array([0.25, 0, 0.2, 0]))
    prior, given = Belief(np.array([0.4, -2, 0, 0]), np.array([0.81, 0.05, 1, 1])), np.full(4, correct)
    quick, full = after_answer(items, given, prior), posterior(items[np.arange(4)[:, None]], given[:, None], prior)
    assert (*quick.mean, *quick.variance) == pytest.approx((*full.mean, *full.variance), abs=1e-9)


def test_map_and_ml_find_the_highest_peak_for_all_32_patterns():
    estimates = map_ability(ITEMS, patterns(5), PRIOR), ml_ability(ITEMS, patterns(5), PRIOR)
    for correct, by_map, by_ml in zip(patterns(5), *estimates, strict=True):
        assert by_map == pytest.approx(peak(lambda t, c=correct: density(t, c), -5, 5), abs=2e-3)
        assert by_ml == pytest.approx(peak(lambda t, c=correct: likelihood(t, c), -3.6, 4.4), abs=2e-3)


def test_no_answers_leave_the_prior_as_it_is():
    assert eap_ability(ITEMS[:0], np.zeros(0, bool), PRIOR) == pytest.approx(0.4)


def test_the_expected_chance_is_the_curve_averaged_over_the_belief():
    abilities = stats.norm(0.4, 0.9).ppf(np.linspace(0.0005, 0.9995, 1000))
    assert ITEMS.expected_chance(0.4, 0.81) == pytest.approx(ITEMS.chance(abilities[:, None]).mean(axis=0), abs=0.01)
