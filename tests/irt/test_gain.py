"""Simulated classes take two adaptive tests, on items whose true curves stray from the ones that the fit is given."""

import numpy as np
import pytest
from scipy.special import expit

from irt.fitting.analysis.gain import ItemPool, PairedAnswers, gains
from irt.items import Items


def simulate(seed, learned, students=30, length=10, ability=0.0):
    """`learned` is by notion. Returns the pool, the answers, and each notion's true change of level."""
    rng, notions = np.random.default_rng(seed), len(learned)
    notion, label = np.repeat(np.arange(notions), 12), np.tile([-1.0, 0.0, 1.0], 4 * notions)
    slope, difficulty = rng.lognormal(0.2, 0.3, len(label)), label + rng.normal(0, 0.7, len(label))
    skill = ability + rng.normal(0, 0.9, (students, 1)) + rng.normal(0, 0.6, (students, notions))
    known = [expit(slope * ((skill + gain)[:, notion] - difficulty)) for gain in (0, np.array(learned))]
    everyone, belief, asked, rows = np.arange(students), np.zeros(students), np.zeros(known[0].shape, bool), []
    for turn in range(2 * length):
        after, topic = turn >= length, (turn + everyone[:, None]) % notions
        distance = np.abs(label - belief[:, None] - 0.7) + 9 * (notion != topic) + 99 * asked
        item = (distance + rng.random(len(label)) / 4).argmin(axis=1)
        right = rng.random(students) < 0.25 + 0.75 * known[after][everyone, item]
        belief += (right - 0.25 - 0.75 * expit(belief - label[item])) * 4 / (4 + turn)
        asked[everyone, item] = True
        rows.append([everyone, item, np.full(students, after), right])
    student, item, after, right = np.array(rows).transpose(1, 2, 0).reshape(4, -1)
    items = Items(np.ones(len(label)), label, np.full(len(label), 0.25))
    pool = ItemPool(items, np.zeros(len(label), int), notion[:, None] == np.arange(notions))
    truth = (known[1] - known[0]).reshape(students, notions, -1).mean(axis=(0, 2))
    return pool, PairedAnswers(student, item, after == 1, right.astype(float)), truth


def estimates(classes, learned, **options):
    for seed in range(classes):
        pool, answers, truth = simulate(seed, learned, **options)
        yield *gains(pool, answers, 0.0), truth


@pytest.mark.parametrize("ability", [-1.5, 1.5])
def test_a_weak_or_a_strong_class_that_learned_nothing_is_rarely_told_that_it_did(ability):
    found = list(estimates(60, [0] * 5, ability=ability))
    told = [any(each.clear and each.change > 0 for each in [overall, *notions]) for overall, notions, _ in found]
    assert np.mean(told) <= 0.1
    assert np.mean([overall.change for overall, _, _ in found]) == pytest.approx(0, abs=0.03)


def test_the_ranges_hold_the_true_changes_and_a_large_gain_is_seen():
    found = list(estimates(60, [2.0, 1.0, 1.0, 0.0]))
    held = [
        each.low <= true <= each.high for _, notions, truth in found for each, true in zip(notions, truth, strict=True)
    ]
    assert np.mean(held) >= 0.92
    assert np.mean([overall.low <= truth.mean() <= overall.high for overall, _, truth in found]) >= 0.9
    assert np.mean([overall.clear for overall, _, _ in found]) >= 0.7
    assert np.mean([notions[3].clear for _, notions, _ in found]) <= 0.1


def test_swapping_the_tests_turns_a_gain_into_the_same_loss():
    pool, answers, _ = simulate(0, [1.5, 0.0])
    forth, _ = gains(pool, answers, 0.0)
    back, _ = gains(pool, PairedAnswers(answers.student, answers.item, ~answers.after, answers.credit), 0.0)
    assert (back.before, back.after, back.low) == pytest.approx((forth.after, forth.before, -forth.high))


def test_a_notion_that_one_test_left_out_has_no_gain():
    pool, answers, _ = simulate(0, [0.0, 0.0])
    kept = ~(answers.after & pool.tags[answers.item, 1])
    _, notions = gains(pool, PairedAnswers(*(each[kept] for each in vars(answers).values())), 0.0)
    assert [each is None for each in notions] == [False, True]


def test_all_wrong_and_then_all_right_gives_a_finite_range():
    pool, answers, _ = simulate(0, [0.0, 0.0], students=5)
    overall, _ = gains(pool, PairedAnswers(answers.student, answers.item, answers.after, answers.after * 1.0), 0.0)
    assert overall.clear
    assert 0 < overall.low < overall.change < overall.high < 1
