from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, softmax

from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.dina import higher_order as dina_levels
from irt.fitting.dina.diagnosis import diagnose, priors_from_curves
from irt.fitting.dina.evidence import CannotDiagnose, DinaEvidence, ItemPriors, QMatrix
from irt.fitting.dina.exact import ExactFit
from irt.fitting.dina.fit import NO_PRIORS, calibrate_dina, train_dina
from irt.fitting.replay import next_logits, top_chances
from irt.fitting.scores import calibration_error
from irt.items import Items

TAGS = ["a", "b", "c", "ab", "bc", "abc"] * 2  # a letter is a notion


def simulate(tags, people, seed=0, answered=0.7):
    """Who has each notion, the slips and guesses, and the answers."""
    rng, names = np.random.default_rng(seed), sorted({name for each in tags for name in each})
    has = rng.normal(size=(people, 1)) + rng.normal(size=(people, len(names))) > rng.normal(0, 0.5, len(names))
    able = np.column_stack([has[:, [names.index(name) for name in each]].all(axis=1) for each in tags])
    slip, guess = rng.uniform(0.05, 0.3, (2, len(tags)))
    right = rng.random(able.shape) < np.where(able, 1 - slip, guess)
    person, item = np.nonzero(rng.random(able.shape) < answered)
    return has, slip, guess, (person, item, right[person, item])


def likelihoods(tags, slip, guess, person, item, correct):
    """(people, all 8 sets of a, b and c), straight from the model's definition."""
    sets = [{name for name, had in zip("abc", bits, strict=True) if had} for bits in product((0, 1), repeat=3)]
    right = np.where([[set(each) <= had for had in sets] for each in tags], 1 - slip[:, None], guess[:, None])[item]
    table = np.ones((person.max() + 1, 8))
    np.multiply.at(table, person, np.where(correct[:, None], right, 1 - right))
    return table


def test_the_fit_is_the_maximum_that_a_general_optimiser_finds():
    *_, answers = simulate(TAGS, 300)

    def surprise(x):
        return -np.log(likelihoods(TAGS, expit(x[:12]), expit(x[12:24]), *answers) @ softmax(x[24:])).sum()

    best = minimize(surprise, np.append(np.full(24, -1.4), np.zeros(8)), method="L-BFGS-B")
    fit = calibrate_dina(QMatrix.of(TAGS), *answers, NO_PRIORS)
    assert fit.converged
    assert fit.log_likelihood == pytest.approx(-best.fun, abs=0.01)
    assert np.append(fit.slip, fit.guess) == pytest.approx(expit(best.x[:24]), abs=0.003)


def test_priors_keep_an_item_that_nobody_missed_from_certainty():
    *_, (person, item, correct) = simulate(TAGS, 30)
    answers, q = (person, item, correct | (item == 0)), QMatrix.of(TAGS)
    assert calibrate_dina(q, *answers, NO_PRIORS).slip[0] < 1e-6 < 0.005 < calibrate_dina(q, *answers).slip[0]


def test_notions_that_the_same_items_need_are_merged():
    assert QMatrix.of(["ab", "bac", "cd", "c"]).attributes == (("a", "b"), ("c",), ("d",))


def test_forty_chained_notions_are_fitted_without_being_enumerated():
    tags = [(f"n{n:02}", f"n{(n + step) % 40:02}") for n in range(40) for step in (0, 0, 1)]
    _, slip, guess, answers = simulate(tags, 600)
    fit = calibrate_dina(QMatrix.of(tags), *answers)
    assert fit.converged
    assert not isinstance(fit, ExactFit)
    assert np.abs(np.append(fit.slip - slip, fit.guess - guess)).mean() < 0.035
    with pytest.raises(CannotDiagnose, match="at most 12 notions"):
        train_dina(Bank(tuple(map(str, tags)), tuple(tags)), *answers)


def test_too_much_to_hold_in_memory_is_refused():
    tags = [[str(n) for n in range(size)] for size in range(1, 101)]
    person, item = np.divmod(np.arange(30_000), 100)
    with pytest.raises(CannotDiagnose, match="100 notions and 300 students are too many"):
        calibrate_dina(QMatrix.of(tags), person, item, item % 2 == 0)


@pytest.mark.parametrize(("tags", "mean_gap"), [(["a", "b", "c", "ab", "bc"] * 2, 1e-5), (TAGS, 0.02)])
def test_propagation_matches_enumeration_exactly_on_a_chain_and_closely_on_loops(tags, mean_gap):
    *_, answers = simulate(tags, 80)
    fit = dina_levels.fit_higher_order(DinaEvidence(QMatrix.of(tags), *answers), ItemPriors(weight=20), 1e-7, 500)
    levels, weights = np.polynomial.hermite_e.hermegauss(7)
    sets, chance = np.array(list(product((0, 1), repeat=3))), expit(fit.ease + fit.slope * levels[:, None, None])
    prior = weights @ np.where(sets, chance, 1 - chance).prod(axis=2) / weights.sum()
    joint = likelihoods(tags, fit.slip, fit.guess, *answers) * prior
    assert np.abs(fit.chances() - joint @ sets / joint.sum(axis=1, keepdims=True)).mean() < mean_gap
    assert fit.log_likelihood == pytest.approx(np.log(joint.sum(axis=1)).sum(), rel=mean_gap)


def test_a_prediction_is_bayes_rule_on_earlier_answers_alone():
    bank = Bank(tuple(map(str, range(12))), tuple(map(tuple, TAGS)))
    model = train_dina(bank, *simulate(TAGS, 200)[3])
    rows = Answers(np.zeros(2, int), np.array([0, 3]), np.array([False, True]), np.zeros(2), np.zeros(2, int))
    slip, guess, (a, _, _, ab, _, _), shares = model.fit.slip, model.fit.guess, *vars(model.fit.profiles).values()
    after = shares * np.where(a, slip[0], 1 - guess[0])
    expected = [shares @ np.where(a, 1 - slip[0], guess[0]), after @ np.where(ab, 1 - slip[3], guess[3]) / after.sum()]
    assert top_chances(next_logits(model, rows)) == pytest.approx(expected)


def test_small_classes_get_calibrated_chances_and_mostly_right_groups():
    tags = [*"abcdef", "ab", "bc", "cd", "de", "ef", "ace"] * 5
    priors = priors_from_curves(Items(np.ones(60), np.zeros(60), np.zeros(60)), 0.0)
    truths, chances, members = [], [], []
    for seed in range(60):
        has, _, _, answers = simulate(tags, 30, seed, answered=1 / 6)
        found = diagnose(tags, *answers, priors)
        truths.append(has)
        chances.append(found.chances)
        members += [~has[n, list(group.lacking)] for group in found.groups() for n in group.people]
        assert not (found.lacks | found.has)[found.asked == 0].any()
    assert calibration_error(np.ravel(truths), np.ravel(chances)) < 0.04
    assert len(members) > 600
    assert np.concatenate(members).mean() > 0.85


def test_chances_are_not_much_too_sure_when_knowledge_comes_by_degrees():
    rng, (person, item) = np.random.default_rng(0), np.divmod(np.arange(30 * 18), 18)
    priors = priors_from_curves(Items(np.ones(18), np.zeros(18), np.zeros(18)), 0.0)
    skills = (rng.normal(size=(40, 30, 1)) + rng.normal(size=(40, 30, 6))) / 2**0.5
    rights = rng.random((40, len(item))) < expit(1.7 * skills[:, person, item % 6])
    chances = [diagnose([*"abcdef"] * 3, person, item, right, priors).chances for right in rights]
    assert calibration_error(skills.ravel() > 0, np.ravel(chances)) < 0.065


def test_missing_a_hard_item_says_less_than_missing_an_easy_one():
    priors = priors_from_curves(Items(np.ones(2), np.array([-1.0, 2.0]), np.zeros(2)), 0.0)
    found = diagnose(["a", "a"], np.arange(2), np.arange(2), np.zeros(2, bool), priors)
    assert found.chances[0, 0] + 0.1 < found.chances[1, 0]


@pytest.mark.parametrize("answers", [1, 3000])
@pytest.mark.parametrize("right", [False, True])
def test_one_student_who_is_always_right_or_always_wrong_gets_finite_numbers(answers, right):
    tags, given = (TAGS * 250)[:answers], (np.zeros(answers, int), np.arange(answers), np.full(answers, right))
    fit = calibrate_dina(QMatrix.of(tags), *given, NO_PRIORS)
    assert np.isfinite([*fit.slip, *fit.guess, fit.log_likelihood]).all()
    assert ((diagnose(tags, *given, ItemPriors(weight=20)).chances > 0.5) == right).all()
