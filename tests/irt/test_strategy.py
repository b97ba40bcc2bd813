import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from irt.ability import Belief, eap_ability, ml_ability, posterior
from irt.items import Items
from irt.strategy import Strategy, chapter_prior, choose_strategy, cut_points, patterns
from tests.irt.strategy_rules import ALLOWED, assert_rules_hold

NEWCOMER = Belief.newcomer(0)


def pool(seed, size=12):
    rng = np.random.default_rng(seed)
    return Items(rng.uniform(0.2, 3, size), rng.normal(0, 1.5, size), rng.choice([0, 0.25, 0.5], size))


@pytest.mark.parametrize("length", [3, 4, 5])
@given(
    seed=st.integers(0, 10_000),
    mean=st.floats(-4, 4),
    variance=st.floats(0.01, 1),
    estimate=st.sampled_from([eap_ability, ml_ability]),
)
def test_no_prior_overrules_what_just_happened(length, seed, mean, variance, estimate):
    items = pool(seed)
    (cuts,) = cut_points(items[None], NEWCOMER, length, 0.65, estimate)
    prior = chapter_prior(Belief(np.array(mean), np.array(variance)), 0)
    abilities = estimate(items[:length], patterns(length), prior)
    chosen = {
        tuple(pattern): choose_strategy(ability, cuts, sum(pattern), length)
        for pattern, ability in zip(patterns(length).tolist(), abilities, strict=True)
    }
    assert_rules_hold(chosen, length)


@pytest.mark.parametrize("length", [3, 4, 5])
def test_ability_decides_wherever_the_rules_leave_a_choice(length):
    for right, allowed in enumerate(ALLOWED[length]):
        assert {choose_strategy(ability, (-0.5, 0.5), right, length) for ability in (-9, 0, 9)} == allowed


def test_cut_points_split_the_range_of_the_32_adaptive_paths_in_three():
    items = pool(1)

    def walk(asked, correct):
        belief = posterior(items[np.array(asked, int)], np.array(correct, bool), NEWCOMER)
        if len(asked) == 5:
            return [float(belief.mean)]
        gaps = abs(items.expected_chance(belief.mean, belief.variance) - 0.65)
        nearest = min(set(range(12)) - set(asked), key=gaps.__getitem__)
        return [end for outcome in (False, True) for end in walk([*asked, nearest], [*correct, outcome])]

    ends = walk([], [])
    (cuts,) = cut_points(items[None], NEWCOMER, 5, 0.65, eap_ability)
    assert cuts == pytest.approx(np.linspace(min(ends), max(ends), 4)[1:3])


def test_a_chapter_of_three_questions_is_cut_on_its_eight_patterns():
    items = pool(2, size=3)
    low, high = eap_ability(items, np.array([[False] * 3, [True] * 3]), NEWCOMER)
    (cuts,) = cut_points(items[None], NEWCOMER, 5, 0.65, eap_ability)
    assert cuts == pytest.approx(np.linspace(low, high, 4)[1:3])


@pytest.mark.parametrize(("right", "asked"), [(0, 1), (1, 1), (0, 2), (1, 2), (2, 2)])
@pytest.mark.parametrize("ability", [-5, 5])
def test_under_three_questions_are_too_few_to_judge(ability, right, asked):
    assert choose_strategy(ability, (-0.5, 0.5), right, asked) is Strategy.CONTINUATION


def test_five_answers_still_move_a_student_who_is_known_very_well():
    items = Items(np.ones(5), np.zeros(5), np.zeros(5))
    prior = chapter_prior(Belief(np.array(0.0), np.array(0.0001)), 0)
    worst, best = eap_ability(items, patterns(5)[[0, -1]], prior)
    assert best - worst > 1
