"""`deep-irt`, and the parts that every deep model shares. The answers are simulated."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="the extra deep is not installed")

from irt import deep  # noqa: E402
from irt.bank import Bank  # noqa: E402
from irt.deep import deep_irt, memory, models, sequences, training, weights  # noqa: E402
from irt.fitting.answers import Answers  # noqa: E402
from irt.fitting.evaluation.baselines import QuestionMean  # noqa: E402
from irt.fitting.replay import next_logits, top_chances  # noqa: E402
from irt.fitting.scores import score  # noqa: E402
from tests.irt.cohort import BANK, cohort  # noqa: E402

TRAINING, STRANGERS = cohort(150), cohort(40, seed=1)


def train(bank, answers):
    return deep_irt.train(bank, answers, 0, lambda _: None)


@cache
def trained():
    return train(BANK, TRAINING)


@cache
def traced():
    return deep_irt.load(trained(), BANK).trace(STRANGERS)


@pytest.fixture
def one_epoch(monkeypatch):
    monkeypatch.setattr(deep_irt, "SCHEDULE", replace(deep_irt.SCHEDULE, epochs=1))


def test_a_write_erases_and_then_adds_where_the_attention_is():
    before, attention = torch.tensor([[2.0, 4.0], [6.0, 8.0]]), torch.tensor([0.75, 0.25])
    after = memory.written(before, attention, erase=torch.tensor([1.0, 0.0]), add=torch.tensor([0.0, -4.0]))
    assert after.tolist() == [[0.5, 1.0], [4.5, 7.0]]
    assert memory.read(after, attention).tolist() == [1.5, 2.5]


@pytest.mark.parametrize("steps", [1, 2, 6])
def test_a_windows_gradient_matches_finite_differences(steps):
    rng = np.random.default_rng(0)
    inputs = [torch.tensor(rng.random((steps, 2, width)), requires_grad=True) for width in (3, 4, 4)]
    assert torch.autograd.gradcheck(memory.reads, inputs)


def test_answer_by_answer_equals_the_form_that_was_trained():
    model = deep_irt.load(trained(), BANK)
    item, correct = (torch.tensor(each.reshape(40, 40).T.astype(int)) for each in (STRANGERS.item, STRANGERS.correct))
    stepwise = next_logits(model, STRANGERS)
    for member in model.members:
        np.testing.assert_allclose(stepwise[member.head], member(model.rows, item, correct).T.flatten(), atol=1e-4)


def test_it_beats_the_question_mean_and_finds_the_hard_questions():
    baseline = top_chances(next_logits(QuestionMean(BANK, TRAINING), STRANGERS))
    assert score(STRANGERS.correct, traced().chance).auc > score(STRANGERS.correct, baseline).auc + 0.03
    true_difficulty = np.random.default_rng(99).normal(0, 1, 60)[STRANGERS.item]
    assert np.corrcoef(traced().difficulty, true_difficulty)[0, 1] > 0.85


def test_each_head_is_its_curve_of_the_ability_and_difficulty_that_it_reports():
    gaps, logits = traced().abilities - traced().difficulties, traced().logits
    np.testing.assert_allclose(logits[[0, 2]], gaps[[0, 2]], atol=1e-5)
    slopes = [(logits[1] / gaps[1])[STRANGERS.item == item] for item in range(60)]
    assert max(np.ptp(each) for each in slopes) < 0.01 < np.ptp([each[0] for each in slopes])
    assert np.abs(traced().abilities[2]).max() <= 3


def test_ability_starts_at_zero_and_follows_the_answers():
    ability = traced().ability.reshape(40, 40)
    np.testing.assert_allclose(ability[:, 0], 0, atol=1e-6)
    assert np.corrcoef(ability[:, 20:].mean(axis=1), STRANGERS.correct.reshape(40, 40).mean(axis=1))[0, 1] > 0.7


def test_the_vote_counts_members_where_the_mean_weighs_them():
    chances = np.array([[0.6, 0.4], [0.6, 0.4], [0.06, 0.97]])
    reading = deep_irt.EnsembleOutput(chances, chances, np.log(chances / (1 - chances)))
    assert reading.vote.tolist() == [True, False]
    np.testing.assert_allclose(reading.chance, [0.42, 0.59])


def test_bags_differ_and_hold_no_validation_learner():
    rng, aside = np.random.default_rng(0), training.validating(TRAINING, 0)
    first, second = (deep_irt.bag(TRAINING, 0, rng) for _ in range(2))
    assert len(set(TRAINING.learner[aside])) == 15
    assert (first != second).any()
    assert not set(TRAINING.learner[first | second]) & set(TRAINING.learner[aside])


def test_a_reordered_bank_with_a_new_notion_on_old_questions_predicts_the_same():
    bank = Bank(BANK.items[::-1], tuple(("a new one", *notions) for notions in BANK.notions[::-1]))
    reading = deep_irt.load(trained(), bank).trace(replace(STRANGERS, item=59 - STRANGERS.item))
    np.testing.assert_allclose(reading.logits, traced().logits, atol=1e-5)


def test_a_new_question_follows_what_is_known_of_its_notion():
    model = deep_irt.load(trained(), Bank((*BANK.items, "new"), (*BANK.notions, ("n2",))))
    state = model.start(np.zeros(2, int))
    for item in range(2, 60, 6):
        model.observe(state, np.array([item, item]), np.array([True, False]), np.zeros(2))
    strong, weak = model.reading(state, np.arange(2), np.array([60, 60])).chance
    assert strong > weak + 0.2


def test_a_bank_without_notions_still_traces_its_learners():
    bank = Bank(BANK.items, ((),) * 60)
    reading = deep_irt.load(train(bank, TRAINING[:2400]), bank).trace(STRANGERS)
    assert np.corrcoef(STRANGERS.correct, reading.ability)[0, 1] > 0.12


def test_thirty_thousand_questions_make_a_small_file(one_epoch):
    bank = Bank(tuple(map(str, range(30_000))), tuple((f"n{n % 300}",) for n in range(30_000)))
    rows, rng = np.arange(30_000), np.random.default_rng(0)
    data = train(bank, Answers(rows // 50, rng.permutation(rows), rng.random(30_000) < 0.6, rows * 0.0, rows * 0))
    model = deep_irt.load(data, bank)
    chance = model.reading(model.start(np.zeros(1, int)), rows * 0, rows).chance
    assert len(data) < 1_000_000
    assert np.all((chance > 0) & (chance < 1))


@pytest.mark.parametrize("rows", [1, 41])
def test_one_or_two_learners_are_enough_to_train_on(rows, one_epoch):
    assert np.isfinite(deep_irt.load(train(BANK, TRAINING[:rows]), BANK).trace(STRANGERS[:5]).logits).all()


def test_training_on_no_answers_is_refused():
    with pytest.raises(ValueError, match="no answers"):
        train(BANK, TRAINING[:0])


def test_training_leaves_torchs_threads_and_generator_alone(one_epoch):
    threads, generator = torch.get_num_threads(), torch.get_rng_state()
    deep_irt.load(train(BANK, TRAINING[:80]), BANK)
    assert torch.get_num_threads() == threads
    assert torch.equal(torch.get_rng_state(), generator)


@pytest.mark.parametrize("averaged", [False, True])
def test_training_stops_and_goes_back_when_validation_learners_disagree(averaged):
    answers, network, said = replace(TRAINING, correct=~training.validating(TRAINING, 0)), torch.nn.Linear(1, 1), []
    torch.nn.init.zeros_(network.bias)
    schedule = training.Schedule(averaged=averaged)
    loss = training.fit(network, lambda batch: network.bias.expand(batch.rows.shape), answers, schedule, 0, said.append)
    assert len(said) == 3
    assert said[0].endswith(f"{loss:.4f}")
    assert loss == pytest.approx(np.log1p(np.exp(network.bias.item())), abs=1e-5)


def test_batches_hold_every_answer_once_and_each_window_one_learner_in_order():
    rng = np.random.default_rng(0)
    answers = replace(TRAINING, learner=rng.geometric(0.05, len(TRAINING)))
    made = sequences.batches(sequences.windows(answers, 30), 256, rng)
    runs = [rows[real] for batch in made for rows, real in zip(batch.rows, batch.real, strict=True)]
    assert sorted(np.concatenate(runs)) == list(range(len(answers)))
    assert all(len(run) <= 30 and len(set(answers.learner[run])) == 1 and (np.diff(run) > 0).all() for run in runs)


def test_damaged_pickled_or_foreign_weights_are_refused():
    pickled = io.BytesIO()
    np.savez(pickled, **dict(np.load(io.BytesIO(trained()))) | {"1pl.curves": np.array([{}])})
    foreign = weights.saved(torch.nn.Linear(1, 1), sequences.Vocabulary((), ()), keyed=0)
    for data in (b"", b"words", trained()[:-50], trained()[:900] + bytes(9) + trained()[909:], foreign):
        with pytest.raises(weights.Unreadable):
            deep_irt.load(data, BANK)
    with pytest.raises(weights.Unreadable, match="allow_pickle"):
        deep_irt.load(pickled.getvalue(), BANK)


def test_the_names_known_without_torch_are_those_of_the_models():
    assert set(deep.NAMES) == set(models.MODELS)
