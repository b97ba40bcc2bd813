"""Calibration finds the maximum that a general optimiser finds, and recovers simulated items."""

import tracemalloc

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit, logsumexp

from irt.fitting.analysis.item_fit import item_fit
from irt.fitting.calibration.fit import Groups, Priors, calibrate
from irt.fitting.calibration.item_optimum import item_optimum
from irt.fitting.calibration.marginal import Marginal
from irt.fitting.calibration.standard_errors import standard_errors
from irt.items import Items

MODELS = ["1pl", "2pl", "3pl"]


def bank(count, c=0.2, seed=0):
    rng = np.random.default_rng(seed)
    return Items(rng.lognormal(0.1, 0.25, count), rng.normal(0, 0.9, count), np.full(count, c))


def simulate(items, people, share=1.0, mean=0.0, seed=1):
    """Rows of (person, item, correct). `share` is the chance that a person meets an item."""
    rng = np.random.default_rng(seed)
    ability = rng.normal(mean, 1, people)
    person, item = np.nonzero(rng.random((people, len(items))) < share)
    return person, item, rng.random(len(item)) < items[item].chance(ability[person])


def plain_likelihood(person, item, correct, nodes=61):
    """The marginal log-likelihood as a function of a, b and c, as a textbook writes it."""
    grid = np.linspace(-6, 6, nodes)
    weights = stats.norm.logpdf(grid) + np.log(grid[1] - grid[0])
    table = np.zeros((person.max() + 1, item.max() + 1))
    table[person, item] = np.where(correct, 1, -1)
    patterns, people = np.unique(table, axis=0, return_counts=True)

    def log_likelihood(a, b, c):
        p = (c + (1 - c) * expit(a * (grid[:, None] - b))).T
        given_ability = (patterns > 0) @ np.log(p) + (patterns < 0) @ np.log1p(-p)
        return people @ logsumexp(given_ability + weights, axis=1)

    return log_likelihood


def maximise(objective, start):
    return optimize.minimize(lambda x: -objective(x), start, method="BFGS", options={"gtol": 1e-4}).x


def errors_from_curvature(objective, peak, step=1e-3):
    def second(u, v):
        corners = [i * j * objective(peak + i * u + j * v) for i in (1, -1) for j in (1, -1)]
        return sum(corners) / (2 * step) ** 2

    nudges = step * np.eye(len(peak))
    return np.sqrt(np.diag(np.linalg.inv([[-second(u, v) for u in nudges] for v in nudges])))


def values(items):
    return np.concatenate([items.a, items.b, items.c])


def rmse(estimate, truth):
    return np.sqrt(np.mean((estimate - truth) ** 2))


@pytest.mark.parametrize(("model", "slopes"), [("1pl", 1), ("2pl", 5)])
def test_without_priors_the_fit_and_its_errors_are_those_of_the_plain_likelihood(model, slopes):
    answers = simulate(bank(5, c=0), 800, share=0.8)
    likelihood = plain_likelihood(*answers)

    def objective(x):
        return likelihood(x[:slopes], x[slopes:], 0)

    peak = maximise(objective, np.r_[np.ones(slopes), np.zeros(5)])
    expected_errors = errors_from_curvature(objective, peak)
    fit = calibrate(*answers, 5, model=model, priors=None)
    errors = standard_errors(*answers, fit, model=model, priors=None)

    assert fit.converged
    assert fit.log_likelihood == pytest.approx(objective(peak), abs=1e-3)
    for items, expected in [(fit.items, peak), (errors, expected_errors)]:
        assert values(items) == pytest.approx(
            np.r_[np.resize(expected[:slopes], 5), expected[slopes:], np.zeros(5)], abs=1e-3
        )


def test_with_priors_the_fit_and_its_errors_are_those_of_the_plain_posterior():
    answers = simulate(bank(4), 800)
    likelihood = plain_likelihood(*answers)

    def objective(x):
        a, b, floor = x.reshape(3, -1)
        prior = stats.lognorm.logpdf(a, 0.5) - 0.5 * ((b - 0.3) / 2) ** 2 - 0.5 * ((floor + 1.3) / 0.4) ** 2
        return likelihood(a, b, expit(floor)) + prior.sum()

    peak = maximise(objective, np.repeat([1, 0, -1.3], 4))
    a, b, c = peak[:4], peak[4:8], expit(peak[8:])
    priors = Priors(a=np.exp(-0.25), b=0.3, c=expit(-1.3), a_spread=0.5, b_spread=2, c_spread=0.4)
    fit = calibrate(*answers, 4, priors=priors)

    assert values(fit.items) == pytest.approx(np.r_[a, b, c], abs=1e-3)
    assert fit.log_likelihood == pytest.approx(likelihood(a, b, c), abs=0.01)
    assert values(standard_errors(*answers, fit, priors=priors)) == pytest.approx(
        errors_from_curvature(objective, peak) * np.r_[np.ones(8), c * (1 - c)], rel=0.03
    )


@pytest.fixture(scope="module")
def sparse_course():
    truth = bank(250)
    answers = simulate(truth, 5000, share=0.1)
    return truth, answers, calibrate(*answers, 250)


def test_sparse_answers_recover_the_items_in_few_passes(sparse_course):
    truth, _, fit = sparse_course
    assert fit.converged
    assert fit.cycles <= 25
    assert rmse(fit.items.a, truth.a) < 0.25
    assert rmse(fit.items.b, truth.b) < 0.2


def test_converged_means_that_going_on_changes_nothing(sparse_course):
    _, answers, fit = sparse_course
    further = calibrate(*answers, 250, tolerance=1e-7)
    assert further.converged
    assert values(fit.items) == pytest.approx(values(further.items), abs=5e-4)


def test_a_fit_cut_short_says_so(sparse_course):
    fit = calibrate(*sparse_course[1], 250, max_cycles=3)
    assert (fit.converged, fit.cycles) == (False, 3)


def test_a_warm_start_shortens_the_way(sparse_course):
    _, answers, fit = sparse_course
    assert calibrate(*answers, 250, start=fit.items).cycles <= 2


def test_a_poor_start_ends_in_the_same_place(sparse_course):
    _, answers, fit = sparse_course
    again = calibrate(*answers, 250, start=bank(250, c=0, seed=9))
    assert values(again.items) == pytest.approx(values(fit.items), abs=1e-3)


def test_the_order_of_rows_and_people_without_rows_change_nothing(sparse_course):
    _, (person, item, correct), fit = sparse_course
    order = np.random.default_rng(0).permutation(len(item))
    again = calibrate(3 * person[order] + 1, item[order], correct[order], 250)
    assert values(again.items) == pytest.approx(values(fit.items), abs=1e-6)
    assert again.log_likelihood == pytest.approx(fit.log_likelihood)


def test_memory_follows_the_answers_and_not_people_times_items():
    rng = np.random.default_rng(0)
    person, item = np.repeat(np.arange(20_000), 5), rng.integers(0, 2000, 100_000)
    tracemalloc.start()
    calibrate(person, item, rng.random(100_000) < 0.6, 2000, max_cycles=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 2000


def test_records_of_thousands_of_answers_are_integrated_exactly_and_converge():
    answers = simulate(bank(2000), 60, share=np.geomspace(0.003, 1, 60)[:, None])
    fit = calibrate(*answers, 2000)
    on_a_fine_grid = plain_likelihood(*answers, nodes=801)(fit.items.a, fit.items.b, fit.items.c)
    assert fit.converged
    assert fit.cycles <= 40
    assert fit.log_likelihood == pytest.approx(on_a_fine_grid, abs=0.01)


def test_grades_that_mostly_answer_their_own_items_get_their_own_means():
    means, grade, home = np.array([-0.8, 0.1, 0.7]), np.arange(3000) % 3, np.arange(90) % 3
    plain = bank(90)
    truth = Items(plain.a, plain.b + means[home], plain.c)
    answers = simulate(truth, 3000, share=np.where(grade[:, None] == home, 0.7, 0.05), mean=means[grade])
    fit = calibrate(*answers, 90, groups=Groups(grade, np.array([-0.4, 0, 0.4, 0.8])))

    assert fit.converged
    assert fit.cycles <= 30
    assert fit.group_means[:3] == pytest.approx(means, abs=0.1)
    assert fit.group_means[:3].mean() == pytest.approx(0, abs=1e-9)
    assert fit.group_means[3] == pytest.approx(0.8)
    assert rmse(fit.items.b, truth.b) < 0.2


def test_expected_means_set_the_origin():
    answers = simulate(bank(10), 300)
    at_zero = calibrate(*answers, 10)
    at_three = calibrate(*answers, 10, groups=Groups(np.zeros(300, int), np.array([3.0])))
    assert at_three.items.b == pytest.approx(at_zero.items.b + 3, abs=1e-3)


def test_an_unanswered_item_is_its_guess_and_a_typed_answer_keeps_no_floor():
    guess = Items(np.full(12, 1.1), np.linspace(-1, 1, 12), np.tile([0, 0.25], 6))
    answers = simulate(bank(10), 300)
    fit = calibrate(*answers, 12, priors=Priors.around(guess), start=bank(12))
    errors = standard_errors(*answers, fit, priors=Priors.around(guess))

    assert np.array_equal(values(fit.items[10:]), values(guess[10:]))
    assert np.all(fit.items.c[::2] == 0)
    assert np.all(fit.items.c[1::2] > 0)
    assert np.all(errors.c[::2] == 0)
    assert errors.b[10:] == pytest.approx(Priors().b_spread, rel=1e-3)


def test_a_course_with_no_answers_is_its_guess():
    nothing, guess = np.empty(0, int), bank(3)
    fit = calibrate(nothing, nothing, nothing > 0, 3, priors=Priors.around(guess))
    assert fit.converged
    assert np.array_equal(values(fit.items), values(guess))


@pytest.fixture(scope="module")
def awkward_answers():
    """Item 0 is always right, 1 never, 2 has three answers, 3 is wrongly keyed and 20 has no answers."""
    person, item, correct = simulate(bank(20), 500)
    correct = np.select([item == 0, item == 1, item == 3], [True, False, ~correct], correct)
    kept = (item != 2) | (person < 3)
    return person[kept], item[kept], correct[kept]


def farthest(fit, model):
    """A sensible difficulty. 1PL's prior counts in logits, since its slope is not the item's to choose."""
    return 6 / fit.items.a[0] if model == "1pl" else 8


@pytest.mark.parametrize("model", MODELS)
def test_awkward_items_are_sensible_under_priors(awkward_answers, model):
    fit = calibrate(*awkward_answers, 21, model=model)
    average_student = fit.items.chance(0)
    assert fit.converged
    assert np.all((fit.items.a >= 0.2) & (fit.items.a < 4) & (np.abs(fit.items.b) < farthest(fit, model)))
    assert average_student[0] > 0.95
    assert average_student[1] < 0.1
    assert abs(fit.items.b[2]) < 2
    assert np.isfinite(values(standard_errors(*awkward_answers, fit, model=model))).all()


@pytest.mark.parametrize("model", MODELS)
def test_awkward_items_are_steadied_without_priors(awkward_answers, model):
    fit = calibrate(*awkward_answers, 21, model=model, priors=None)
    errors = standard_errors(*awkward_answers, fit, model=model, priors=None)
    assert np.isfinite([*values(fit.items), *values(errors), fit.log_likelihood]).all()
    assert fit.steadied[[0, 1, 2, 20]].all()
    assert fit.steadied.sum() == 4 or model == "3pl"
    assert np.all((fit.items.a[:3] < 4) & (np.abs(fit.items.b[:3]) < farthest(fit, model)))
    assert fit.items.chance(0)[0] > 0.95
    assert fit.items.chance(0)[1] < 0.1


def test_without_priors_a_level_item_is_steadied_and_a_falling_one_is_left_alone():
    person, item, correct = simulate(bank(10, c=0), 500)
    # Everyone has a twin who differs only on item 0, so it is exactly unrelated to ability.
    person, item = np.concatenate([person + 500 * twin for twin in range(3)]), np.tile(item, 3)
    correct = np.where(item == 0, person >= 500, np.tile(correct, 3) ^ (item == 1))
    fit = calibrate(person, item, correct, 10, model="2pl", priors=None)
    assert fit.converged
    assert np.flatnonzero(fit.steadied).tolist() == [0]
    assert abs(fit.items.b[0]) < 5
    assert fit.items.chance(0)[0] == pytest.approx(2 / 3, abs=0.02)
    assert fit.items.a[1] < -0.5


def test_very_sparse_answers_converge_to_bounded_values_without_priors():
    fit = calibrate(*simulate(bank(200, c=0), 400, share=0.05), 200, model="2pl", priors=None)
    assert fit.converged
    assert np.all((np.abs(fit.items.a) < 6) & (np.abs(fit.items.b) <= 15))


def test_wrong_keys_do_not_hold_up_the_fit(sparse_course):
    _, (person, item, correct), _ = sparse_course
    answers = person, item, correct ^ (item < 12)
    fit = calibrate(*answers, 250)
    assert fit.converged
    assert fit.cycles <= 25
    assert values(fit.items) == pytest.approx(values(calibrate(*answers, 250, tolerance=1e-7).items), abs=2e-3)
    assert np.flatnonzero(item_fit(*answers, fit).likely_wrong_key).tolist() == list(range(12))


def test_an_items_own_peak_is_that_of_the_plain_likelihood_with_the_other_items_held():
    held = bank(5, c=0)
    answers = simulate(held, 800, share=0.8)
    marginal, likelihood = Marginal(*answers, 5, "2pl", None, None), plain_likelihood(*answers)
    at, second = marginal.evaluate(marginal.join(held, np.zeros(1))), np.arange(5) == 1
    a, b = maximise(lambda x: likelihood(np.where(second, x[0], held.a), np.where(second, x[1], held.b), 0), [1, 0])
    _, answerers = marginal.answerers(at.point, np.array([3, 1]))
    start, low, high = (marginal.split(each)[0][1] for each in (at.point, *marginal.bounds()))
    peak = item_optimum(at.complete_data[np.array([1])], start, *answerers, low, high)
    assert peak[:2] == pytest.approx([a, -a * b], abs=1e-3)


def test_taking_the_last_few_items_alone_ends_in_the_same_place_sooner(sparse_course, monkeypatch):
    _, answers, fit = sparse_course
    monkeypatch.setattr("irt.fitting.calibration.optimiser.ANSWERS_PER_OWN_PEAK", 1)
    monkeypatch.setattr("irt.fitting.calibration.optimiser.SHARE_FOR_OWN_PEAKS", 0.05)
    alone = calibrate(*answers, 250)
    assert alone.converged
    assert alone.cycles < fit.cycles
    assert values(alone.items) == pytest.approx(values(fit.items), abs=5e-4)


def test_errors_taken_item_by_item_are_near_those_of_the_whole_matrix(monkeypatch):
    answers = simulate(bank(40), 1500, share=0.6)
    fit = calibrate(*answers, 40)
    whole = standard_errors(*answers, fit)
    monkeypatch.setattr("irt.fitting.calibration.standard_errors.LARGEST_JOINT", 0)
    assert values(standard_errors(*answers, fit)) == pytest.approx(values(whole), rel=0.05)


def test_1pl_shares_one_slope_even_with_unanswered_items(awkward_answers):
    fit = calibrate(*awkward_answers, 21, model="1pl", start=bank(21))
    assert np.ptp(fit.items.a) == 0
    assert not fit.items.c.any()


@pytest.mark.parametrize("slope", [0.7, 1.5])
def test_1pl_finds_its_slope_when_items_outnumber_students(slope):
    truth = Items(np.full(800, slope), bank(800).b, np.zeros(800))
    fit = calibrate(*simulate(truth, 300, share=0.1), 800, model="1pl")
    assert fit.items.a[0] == pytest.approx(slope, rel=0.15)


def test_errors_in_a_large_bank_match_the_scatter_of_the_estimates():
    truth = bank(250, c=0)
    answers = simulate(truth, 3000, share=0.15)
    fit = calibrate(*answers, 250, model="2pl", priors=None)
    errors = standard_errors(*answers, fit, model="2pl", priors=None)
    assert np.std((fit.items.a - truth.a) / errors.a) == pytest.approx(1, abs=0.15)
    assert np.std((fit.items.b - truth.b) / errors.b) == pytest.approx(1, abs=0.15)


def test_only_the_wrongly_keyed_item_is_flagged(awkward_answers):
    report = item_fit(*awkward_answers, calibrate(*awkward_answers, 21))
    assert np.flatnonzero(report.likely_wrong_key).tolist() == [3]
    assert report.answers[[2, 20]].tolist() == [3, 0]
    assert report.p_value[[2, 20]].tolist() == [1, 1]


def test_items_that_follow_the_model_are_rejected_about_one_time_in_twenty(sparse_course):
    _, answers, fit = sparse_course
    report = item_fit(*answers, fit)
    assert 0.01 < np.mean(report.p_value < 0.05) < 0.1
    assert not report.likely_wrong_key.any()


def test_an_item_that_only_middling_students_get_right_fits_worst():
    ability = np.random.default_rng(1).normal(size=2000)
    person, item, correct = simulate(bank(60), 2000, share=0.4, seed=1)
    correct = np.where(item == 0, np.abs(ability[person]) < 0.7, correct)
    report = item_fit(person, item, correct, calibrate(person, item, correct, 60))
    assert report.p_value[0] < 1e-6
    assert report.misfit[0] > 2 * report.misfit[1:].max()


def test_a_short_test_listed_by_score_does_not_look_like_misfit():
    person, item, correct = simulate(bank(5, c=0), 1000)
    place = np.argsort(np.argsort(np.bincount(person, correct)))
    answers = place[person], item, correct
    assert item_fit(*answers, calibrate(*answers, 5, model="2pl")).p_value.min() > 0.001


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"item_count": 1}, "item ids"),
        ({"person": np.array([0, -1])}, "person ids"),
        ({"groups": Groups(np.array([0]), np.array([0.0]))}, "have a group"),
        ({"correct": np.array([True])}, "equally long"),
        ({"model": "4pl"}, "1pl, 2pl, 3pl"),
        ({"start": bank(3)}, "start must hold 2 items"),
        ({"priors": Priors.around(bank(3))}, "priors must"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(change, fault):
    good = {"person": np.arange(2), "item": np.arange(2), "correct": np.ones(2, bool), "item_count": 2}
    with pytest.raises(ValueError, match=fault):
        calibrate(**good | change)


def test_bad_priors_list_every_fault():
    with pytest.raises(ValueError, match=r"a must be positive.*c must be at least 0.*spreads"):
        Priors(a=0, c=1, b_spread=0)
