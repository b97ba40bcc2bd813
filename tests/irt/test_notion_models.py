"""The two deep models that give mastery per notion: the forgetting tracer and neural diagnosis. Data is simulated."""

import tracemalloc
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="the extra deep is not installed")

from benchmarks.reasonable import Margins, margins  # noqa: E402
from irt.bank import Bank  # noqa: E402
from irt.deep import forgetting, neural_cd  # noqa: E402
from irt.deep.forgetting_network import ForgettingNetwork  # noqa: E402
from irt.deep.sequences import Vocabulary, batches, windows  # noqa: E402
from irt.deep.training import one_thread, seeded  # noqa: E402
from irt.deep.weights import Unreadable  # noqa: E402
from irt.fitting.replay import next_logits, top_chances  # noqa: E402
from irt.fitting.scores import log_loss  # noqa: E402
from tests.irt.cohort import BANK, DAY, cohort, state_after  # noqa: E402

TRAINING, STRANGERS = cohort(150), cohort(40, seed=1)
GROWN = Bank(
    (*BANK.items, "new", "newer", "bare", "wide"),
    (*BANK.notions, ("n1",), ("a new notion",), (), ("n2", "a new notion", "z", "n3")),
)
ONE = np.zeros(1, int)
both = pytest.mark.parametrize("module", [forgetting, neural_cd], ids=["forgetting", "neural-cd"])


def quietly(_):
    pass


@cache
def weights_of(module, **options):
    return module.train(BANK, TRAINING, 0, quietly, **options)


def trained(module, bank=BANK, **options):
    return module.load(weights_of(module, **options), bank)


def chances(model, answers=STRANGERS):
    return top_chances(next_logits(model, answers))


def undated(answers):
    return replace(answers, time=np.zeros(len(answers)))


def mastery_after(model, items, correct, days_later=0):
    state = state_after(model, model.start(ONE), np.array(items), np.array(correct), np.full(len(items), 1e9))
    names = model.bank.notion_names
    levels = model.mastery(state, np.zeros(len(names), int), np.arange(len(names)), 1e9 + days_later * DAY)
    return dict(zip(names, levels, strict=True))


@both
@pytest.mark.parametrize("dated_share", [1, 0.5, 0])
def test_one_answer_at_a_time_gives_what_the_trained_batch_does(module, dated_share):
    model, rng = trained(module, GROWN), np.random.default_rng(0)
    answers = STRANGERS[rng.random(len(STRANGERS)) < 0.7]
    answers = replace(
        answers,
        item=np.where(rng.random(len(answers)) < 0.2, rng.integers(60, 64, len(answers)), answers.item),
        time=answers.time * (rng.random(len(answers)) < dated_share),
    )
    (stepwise,) = next_logits(model, answers).values()
    for batch in batches(windows(answers, 40), 400, rng):
        with one_thread():
            together = model.network(model.tagging, answers, batch).numpy()
        np.testing.assert_allclose(together[batch.real], stepwise[batch.rows[batch.real]], atol=2e-5)


@both
def test_mastery_follows_the_answers_on_its_own_notion(module):
    # Items 1, 13 and 19 are on n1; 4, 10 and 16 on n4.
    items, model = [1, 4, 13, 10, 19, 16], trained(module)
    good_at_one, good_at_four = (mastery_after(model, items, [first, not first] * 3) for first in (True, False))
    assert good_at_one["n1"] > good_at_four["n1"] + 0.1
    assert good_at_four["n4"] > good_at_one["n4"] + 0.1


@both
def test_a_notion_added_after_training_has_a_mastery_of_its_own(module):
    model = trained(module, GROWN)
    good, bad = (mastery_after(model, [61] * 4, [outcome] * 4) for outcome in (True, False))
    assert 0 < bad["a new notion"] < bad["z"] < good["z"] < good["a new notion"] < 1


@both
def test_a_bank_with_no_notions_and_no_dates_is_still_learned(module):
    bare = Bank(BANK.items, ((),) * len(BANK))
    model = module.load(module.train(bare, undated(TRAINING[:2400]), 0, quietly), bare)
    rates = np.bincount(TRAINING.item[:2400], TRAINING.correct[:2400]) / np.bincount(TRAINING.item[:2400])
    by_question_alone = log_loss(STRANGERS.correct, rates[STRANGERS.item])
    assert log_loss(STRANGERS.correct, chances(model, undated(STRANGERS))) < by_question_alone - 0.02


@both
def test_thousands_of_notions_take_room_only_once_answered(module):
    bank = Bank(tuple(f"q{n}" for n in range(5000)), tuple((f"n{n}", f"n{n // 2}") for n in range(5000)))
    answers = replace(TRAINING[:400], item=np.random.default_rng(0).integers(5000, size=400))
    model, everyone = module.load(module.train(bank, answers, 0, quietly), bank), np.arange(2000)
    tracemalloc.start()
    state = model.start(everyone)
    model.observe(state, everyone, everyone % 2 == 0, np.zeros(2000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6  # one float for each learner and notion would be 40 MB
    levels = model.mastery(state, np.zeros(5000, int), np.arange(5000), 0.0)
    assert np.all((levels > 0) & (levels < 1))


@both
def test_a_single_answer_trains_and_asking_about_nothing_gives_nothing(module):
    model, nothing = module.load(module.train(BANK, TRAINING[:1], 0, quietly), BANK), np.empty(0, int)
    assert np.isfinite(chances(model, STRANGERS[:40])).all()
    assert not len(top_chances(model.layers(model.start(ONE), nothing, nothing, 0.0)))


def test_one_model_refuses_the_weights_of_the_other():
    for module, other in ((forgetting, neural_cd), (neural_cd, forgetting)):
        with pytest.raises(Unreadable):
            module.load(weights_of(other), BANK)


def test_the_ablation_starts_from_the_same_weights_and_lacks_only_the_forgetting_layer():
    starts = []
    for forgets in (True, False):
        with seeded(0):
            starts.append(ForgettingNetwork(Vocabulary.of(BANK, TRAINING), forgets=forgets).state_dict())
    whole, ablated = starts
    assert whole.keys() - ablated.keys() == {"forgetting.weight", "forgetting.bias"}
    assert all(torch.equal(whole[name], ablated[name]) for name in ablated)


def test_the_forgetting_layer_finds_simulated_forgetting_and_is_the_only_way_in_for_time():
    whole, ablated = trained(forgetting), trained(forgetting, forgets=False)
    assert log_loss(STRANGERS.correct, chances(whole)) < log_loss(STRANGERS.correct, chances(ablated)) - 0.005
    np.testing.assert_array_equal(chances(ablated), chances(ablated, undated(STRANGERS)))
    soon, late = (mastery_after(whole, [1, 13, 19, 25, 31], [True] * 5, days)["n1"] for days in (1, 60))
    assert late < soon - 0.05


def test_how_long_a_student_thought_is_not_seen():
    model, sitting = trained(forgetting), STRANGERS[:5]
    slow = replace(sitting, time=sitting.time[0] + 590.0 * np.arange(5))
    np.testing.assert_array_equal(chances(model, slow), chances(model, sitting))


def test_attention_is_shared_among_a_questions_own_notions():
    owner, notion, shares = trained(forgetting, GROWN).attention(np.array([1, 7, 63]))
    assert [GROWN.notion_names[place] for place in notion] == ["n1", "n1", "n0", "n2", "a new notion", "z", "n3"]
    np.testing.assert_allclose(np.bincount(owner, shares), 1, atol=1e-6)


def test_the_check_of_a_recommendation_agrees_with_a_sum_by_hand():
    # Margins: 0.6 - 0.4; 0.3 - 0.8; 0.9 - 0.1; then 0.4 - 0.25 × 0.6 with 0.4 - 0.75 × 0.6; and 0.5 - 0.5.
    owner, shares = np.array([0, 1, 2, 3, 3, 4]), np.array([1, 1, 1, 0.25, 0.75, 1])
    found = Margins.of(owner, np.array([0.6, 0.3, 0.9, 0.4, 0.4, 0.5]), shares, np.array([0.6, 0.2, 0.9, 0.4, 0.5]))
    np.testing.assert_allclose([found.least, found.most], [[0.2, -0.5, 0.8, -0.05, 0], [0.2, -0.5, 0.8, 0.25, 0]])
    assert found.reasonable().tolist() == [True, False, False, False, False]
    assert found.too_hard.tolist() == [False, True, False, True, True]
    assert found.too_easy().tolist() == [False, False, True, False, False]
    assert found.reasonable(threshold=0.85)[2]


def test_the_same_question_is_too_hard_after_failures_and_too_easy_after_successes():
    model, items, new_on_n1 = trained(forgetting, GROWN), np.arange(1, 60, 6), np.array([60])
    states = (state_after(model, model.start(ONE), items, np.full(10, ok), np.full(10, 1e9)) for ok in (False, True))
    failing, thriving = (margins(model, state, ONE, new_on_n1, 1e9) for state in states)
    assert failing.too_hard.all()
    assert thriving.too_easy().all()


@pytest.mark.parametrize("scrambled", [False, True])
def test_more_mastery_never_lowers_a_prediction_whatever_the_weights(scrambled):
    model, rng = trained(neural_cd, GROWN), np.random.default_rng(0)
    for weights in model.network.parameters() if scrambled else ():
        weights.copy_(torch.tensor(rng.normal(0, 0.5, weights.shape)))
    items = np.tile(np.arange(len(GROWN)), 100)
    touches = len(model.tagging.touches(items)[0])
    less = rng.random(touches)
    more = less + (1 - less) * rng.random(touches) * (rng.random(touches) < 0.6)
    gains = model.logits_at(items, more) - model.logits_at(items, less)
    assert gains.min() > -1e-5
    assert gains.max() > 0.1


def test_in_diagnosis_turning_a_wrong_answer_right_never_lowers_a_later_prediction():
    model = trained(neural_cd)
    improved = replace(STRANGERS, correct=STRANGERS.correct | (np.arange(len(STRANGERS)) % 7 == 0))
    gains = chances(model, improved) - chances(model)
    assert gains.min() > -1e-6
    assert gains.max() > 0.05


def test_diagnosis_holds_nothing_of_any_student():
    few = neural_cd.load(neural_cd.train(BANK, TRAINING[:1200], 0, quietly), BANK)
    shapes = [[each.shape for each in model.network.parameters()] for model in (few, trained(neural_cd))]
    assert shapes[0] == shapes[1]
