"""That each layer finds what it is there for, and that a refit ships only what helps."""

from dataclasses import replace

import numpy as np
import pytest

from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.evaluation.baselines import QuestionMean
from irt.fitting.evaluation.comparison import Predictions, compare, predict, up_to
from irt.fitting.replay import next_logits, top_chances
from irt.fitting.tracer import pbbow_training, stack
from irt.fitting.tracer.item_layer import blind_guess, fit_items
from irt.fitting.tracer.pbbow_training import choose_columns
from irt.fitting.tracer.perceptron import Perceptron
from irt.fitting.tracer.stack import fit_stack
from irt.parameters import Layer, Models
from irt.pbbow import paired_bipolar
from irt.tracer import Tracer
from tests.irt.cohort import BANK, DAY, cohort, state_after, train_briefly

TRAINING, STRANGERS = cohort(400), cohort(150, seed=1)
GUESS = blind_guess(BANK, TRAINING)


def fit(answers):
    return fit_stack(BANK, answers, GUESS, None, 0, lambda _: None)


def judged(candidate, live):
    return compare(predict(Tracer(BANK, candidate), Tracer(BANK, live), QuestionMean(BANK, TRAINING), STRANGERS))


@pytest.fixture(scope="module")
def models():
    return fit(TRAINING)


def after(tracer, items, correct):
    return state_after(
        tracer, tracer.start(np.array([7])), items, np.full(len(items), correct), 1e9 + np.arange(len(items))
    )


def test_each_layer_gains_on_students_that_it_has_not_seen(models):
    scores = judged(models, Models(GUESS))
    losses = [each.log_loss for each in (scores.baseline, *scores.layers.values())]
    assert np.all(np.diff(losses) < -0.005)
    assert (scores.kept, scores.better) == ("history", True)
    assert scores.layers["history"].calibration_error < 0.03


def test_pbbow_learns_which_notions_go_together(models):
    tracer = Tracer(BANK, models.without("history"))
    n2, its_pair, another = (np.arange(10) * 6 + notion for notion in (2, 3, 5))
    strong, weak = after(tracer, n2, True), after(tracer, n2, False)
    lift = [
        (tracer.chances(strong, each, 1e9) - tracer.chances(weak, each, 1e9)).mean() for each in (its_pair, another)
    ]
    assert lift[0] > lift[1] + 0.1


def test_the_history_layer_learns_forgetting_from_time_gaps(models):
    tracer, unasked = Tracer(BANK, models), np.arange(5, 10) * 6 + 1
    state = after(tracer, np.arange(5) * 6 + 1, True)
    tomorrow, much_later = (tracer.chances(state, unasked, 1e9 + days * DAY).mean() for days in (1, 60))
    assert tomorrow > much_later + 0.1


def test_how_long_a_student_thinks_never_reaches_a_prediction(models):
    tracer, items = Tracer(BANK, models), np.arange(60)
    state = after(tracer, np.arange(5), True)
    np.testing.assert_allclose(
        tracer.chances(state, items, 1e9 + 5), tracer.chances(state, items, 1e9 + 590), atol=1e-4
    )


def test_a_fit_on_undated_answers_makes_nothing_of_a_phones_time_gaps(monkeypatch):
    train_briefly(monkeypatch, 100)
    tracer = Tracer(BANK, fit(replace(TRAINING, time=np.zeros(len(TRAINING)))[TRAINING.learner < 80]))
    dated, undated = (next_logits(tracer, replace(STRANGERS, time=STRANGERS.time * scale)) for scale in (1, 0))
    corrections = [logits["history"] - logits["pbbow"] for logits in (dated, undated)]
    assert np.corrcoef(corrections)[0, 1] > 0.95


def test_the_phone_one_answer_at_a_time_predicts_what_the_refit_scored(models):
    tracer, own = Tracer(BANK, models), STRANGERS[STRANGERS.learner == 3]
    state, on_the_phone = tracer.start(np.array([7])), []
    for row in range(len(own)):
        on_the_phone.append(tracer.chances(state, np.arange(60), own.time[row])[own.item[row]])
        state = state_after(tracer, state, own.item[[row]], own.correct[[row]], own.time[[row]])
    in_the_refit = top_chances(next_logits(tracer, STRANGERS))[STRANGERS.learner == 3]
    np.testing.assert_allclose(on_the_phone, in_the_refit, atol=1e-5)


def test_a_layer_that_harms_held_out_students_is_not_shipped(models):
    harmful = models.reweighted("history", -1.0)
    scores = judged(harmful, Models(GUESS))
    assert scores.kept == "pbbow"
    assert list(up_to(scores.kept, harmful).networks) == ["pbbow"]

    shipped = up_to(judged(harmful.reweighted("pbbow", -1.0), Models(GUESS)).kept, harmful)
    assert [(name, layer.weight) for name, layer in shipped.parameters.layers.items()] == [("pbbow", 0.0)]


def test_models_that_are_worse_or_the_same_do_not_replace_the_live_ones(models):
    assert not judged(models.without("history"), models).better
    assert not judged(models, models).better


@pytest.mark.parametrize(("helped", "better"), [(1, False), (20, True)])
def test_a_gain_that_rests_on_one_student_could_be_luck(helped, better):
    learner, correct, even = np.arange(400) // 20, np.arange(400) % 2 == 0, np.full(400, 0.5)
    candidate = np.where(learner < helped, np.where(correct, 0.9, 0.1), np.where(correct, 0.499, 0.501))
    scores = compare(Predictions(correct, learner, even, even, {"3pl": candidate}))
    assert scores.gain > 0.02
    assert scores.better == better


def test_answers_given_after_seeing_the_solution_move_no_curve():
    firsts = STRANGERS.firsts()
    twice = firsts[np.tile(np.arange(len(firsts)), 2)]
    twice.correct[len(firsts) :] = True
    assert fit_items(BANK, twice, GUESS) == fit_items(BANK, firsts, GUESS)


def test_what_is_known_of_an_ability_halves_in_a_year():
    state = after(Tracer(BANK, Models(GUESS)), np.arange(10), True)
    now, later = (state.belief(np.array([0]), 1e9 + days * DAY).mean - state.grade_mean for days in (0, 365))
    assert now > 0.5
    assert later == pytest.approx(now / 2, rel=1e-3)


def test_the_history_layer_learns_from_lower_layers_that_never_saw_the_student(monkeypatch):
    trained_on, folds = [], []

    def gather(parts, count):
        folds.extend((set(part.learner), trained_on[-1]) for _, part in parts)
        raise InterruptedError

    monkeypatch.setattr(stack, "with_pbbow", lambda _, below, rows, rng: trained_on.append(set(rows.learner)) or below)
    monkeypatch.setattr(stack.history_training, "gather", gather)
    with pytest.raises(InterruptedError):
        fit(STRANGERS)
    assert len(folds) == 4
    assert all(others == set(range(150)) - own for own, others in folds)


def test_too_few_answers_give_the_item_layer_alone():
    assert fit(TRAINING[TRAINING.learner < 30]).networks == {}


def test_a_large_bank_runs_pbbow_over_notions():
    bank = Bank(tuple(map(str, range(900))), tuple((f"n{n % 9}",) for n in range(900)))
    rows = np.arange(900 * 40)
    layer = choose_columns(bank, Answers(rows // 900, rows % 900, rows % 2 == 0, rows * 0.0, rows * 0))
    assert (len(layer.items), len(layer.notions)) == (0, 9)


def test_a_wide_pbbow_takes_fewer_steps_however_many_answers(monkeypatch):
    taken = []
    monkeypatch.setattr(pbbow_training, "schedule", lambda steps: taken.append(steps) or [])
    rows = np.arange(400_000)
    for width in (50, 500):
        bank = Bank(tuple(map(str, range(width))), ((),) * width)
        answers = Answers(rows // width, rows % width, rows % 2 == 0, rows * 0.0, rows * 0)
        models = Models(blind_guess(bank, answers[:1000])).with_layer("pbbow", Layer(bank.items, ()))
        pbbow_training.train(Tracer(bank, models), answers, np.random.default_rng(0), in_order=True)
    assert taken == [1500, 1000]


def test_answers_are_encoded_as_in_the_paper():
    assert paired_bipolar(np.array([-1.0, 1.0, 0.0])).tolist() == [1, -1, -1, 1, 0, 0]


def test_the_perceptrons_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    network, inputs, slope = Perceptron([4, 5, 3, 2], rng), rng.normal(size=(6, 4)), rng.normal(size=(6, 2))
    network.biases = [rng.normal(size=len(biases)) for biases in network.biases]
    network.weights = [weights.astype(float) for weights in network.weights]
    aside = rng.normal(size=(6, 3))

    def loss():
        *_, hidden, outputs = network.activations(inputs)
        return (outputs * slope).sum() + (hidden * aside).sum()

    gradients, _ = network.gradients(network.activations(inputs), slope, aside)
    for parameter, gradient in zip(network.parameters, gradients, strict=True):
        nudge, before = rng.normal(size=parameter.shape) * 1e-7, loss()
        parameter += nudge
        assert loss() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)
