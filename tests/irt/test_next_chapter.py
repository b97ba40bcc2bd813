"""Next-chapter prediction, and the measures of its benchmark. The histories are simulated."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score, ndcg_score, top_k_accuracy_score

torch = pytest.importorskip("torch", reason="the extra deep is not installed")

from irt.deep import next_chapter, weights  # noqa: E402
from irt.deep.next_chapter_network import WINDOW  # noqa: E402
from irt.deep.next_chapter_scores import Ranking, changes, moves  # noqa: E402
from irt.deep.visits import Visits  # noqa: E402
from irt.fitting.answers import Answers  # noqa: E402

CHAPTERS = ["sums", "shapes", "quiz", "ratios", "angles", "help"]
SUMS, SHAPES, QUIZ, RATIOS, ANGLES, HELP = range(6)
LINKS = np.array([[SUMS, QUIZ], [SHAPES, QUIZ], [QUIZ, RATIOS], [QUIZ, ANGLES]])


def histories(*chapters, correct=None):
    item = np.array([chapter for history in chapters for chapter in history], dtype=int)
    learner = np.repeat(np.arange(len(chapters)), [len(history) for history in chapters])
    right = np.ones(len(item), bool) if correct is None else np.array(correct, bool)
    return Answers(learner, item, right, np.zeros(len(item)), np.zeros(len(item), int))


def wandering(learners, answers, chapters=6):
    rng = np.random.default_rng(0)
    made = histories(*rng.integers(chapters, size=(learners, answers)), correct=rng.random(learners * answers) < 0.6)
    return replace(made, time=np.cumsum(rng.exponential(600, len(made))))


def train(answers, chapters=CHAPTERS, links=LINKS, seed=0):
    return next_chapter.train(chapters, links, answers, seed, lambda _: None)


def model_of(answers, chapters=CHAPTERS, links=LINKS):
    return next_chapter.load(train(answers, chapters, links), chapters, links)


@cache
def trained():
    """After the quiz, who failed it gets help; the others go on with the strand that they came from."""
    passed = [[SUMS, QUIZ, RATIOS], [SHAPES, QUIZ, ANGLES]]
    failed = [[SUMS, QUIZ, HELP], [SHAPES, QUIZ, HELP]]
    return train(histories(*(passed + failed) * 40, correct=([1, 1, 1] * 2 + [1, 0, 1] * 2) * 40))


@pytest.fixture
def model():
    return next_chapter.load(trained(), CHAPTERS, LINKS)


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("planning_topics")


def test_a_run_of_answers_on_one_chapter_is_one_visit_even_when_learners_are_interleaved():
    answers = histories([3, 3, 3, 1, 3], [3, 3], correct=[0, 1, 1, 1, 0, 0, 0])[np.array([0, 5, 1, 2, 6, 3, 4])]
    visits = Visits.of(answers)
    assert (visits.chapter.tolist(), visits.place.tolist()) == ([3, 1, 3, 3], [0, 1, 2, 0])
    assert visits.features[:, 0] == pytest.approx([1 / 3, 1, -1, -1])
    assert visits.latest(3).tolist() == [2, 3, -1]


def test_it_learns_what_the_present_chapter_alone_cannot_tell(model):
    asked = histories([SUMS, QUIZ], [SHAPES, QUIZ], [SUMS, QUIZ], correct=[1, 1, 1, 1, 1, 0])
    chances = model.chances(asked, 3)
    assert (chances[[0, 1, 2], [RATIOS, ANGLES, HELP]] > 0.7).all()
    assert (chances[:, QUIZ] == 0).all()
    assert chances.sum(axis=1) == pytest.approx(1)


def test_no_prediction_sees_later_answers_or_other_learners(model):
    answers = wandering(3, 90)
    visits = Visits.of(answers)
    rows = np.flatnonzero(visits.openings.learner == 1)
    assert len(rows) > WINDOW
    together = model.after(visits, rows)
    for place, row in enumerate(rows[:-1]):
        alone = model.chances(answers[(answers.learner == 1) & (answers.time < visits.openings.time[row + 1])], 2)
        assert together[place] == pytest.approx(alone[1], abs=1e-4)


def test_in_training_no_step_sees_a_later_one(model):
    rng, steps = np.random.default_rng(0), torch.arange(20)[None]
    chapter, features = torch.tensor(rng.integers(6, size=(2, 1, 20))), torch.tensor(rng.normal(size=(2, 1, 20, 9)))
    chapter[1, :, :12], features[1, :, :12] = chapter[0, :, :12], features[0, :, :12]
    one, other = (model.network(model.layout, chapter[n], features[n].float(), steps)[0] for n in range(2))
    assert torch.allclose(one[:12], other[:12], atol=1e-5)
    assert not torch.allclose(one[12], other[12], atol=1e-2)


def test_histories_without_a_pattern_cannot_be_predicted_in_training():
    said = []
    next_chapter.train(CHAPTERS, LINKS, wandering(60, 30), 0, said.append)
    assert min(float(line.split()[-1]) for line in said) > np.log(5) - 0.05


def test_with_no_history_at_all_it_follows_the_graph():
    chances = model_of(histories()).chances(histories([], [SUMS], [SUMS, QUIZ]), 3)
    assert [set(np.flatnonzero(row > 1 / 6)) for row in chances] == [{SUMS, SHAPES, HELP}, {QUIZ}, {RATIOS, ANGLES}]


def test_one_short_history_already_counts():
    chances = model_of(histories([SHAPES, HELP])).chances(histories([], [SHAPES]), 2)
    assert chances.argmax(axis=1).tolist() == [SHAPES, HELP]


def test_chapters_go_by_name_so_the_course_may_be_reordered_cut_and_extended():
    chapters, links = ["new", "ratios", "quiz", "sums", "shapes", "newer"], np.array([[3, 2], [4, 2], [2, 1], [0, 5]])
    chances = next_chapter.load(trained(), chapters, links).chances(histories([3, 2], [3], [0]), 3)
    assert chances[:2].argmax(axis=1).tolist() == [1, 2]
    assert chances.sum(axis=1) == pytest.approx(1)
    unlinked = next_chapter.load(trained(), chapters, links[:3]).chances(histories([0]), 1)
    assert chances[2, 5] > 2 * unlinked[0, 5]


def test_a_course_of_1600_chapters_with_cycles_and_few_histories():
    chapters, places = [f"chapter {n}" for n in range(1600)], np.arange(1600)
    ring = np.column_stack([places, np.roll(places, -1)])
    links = np.concatenate([ring, ring[:5], [[7, 7], [21, 20]]])
    model = model_of(histories(*(range(first, first + 8) for first in range(0, 50, 10))), chapters, links)
    chances = model.chances(histories(*([n] for n in range(1400, 1600))), 200)
    assert chances.argmax(axis=1).tolist() == [*range(1401, 1600), 0]


def test_a_course_of_one_chapter_and_a_call_for_no_learner():
    model = model_of(histories([0, 0], [0]), ["only"], [])
    assert model.chances(histories([0]), 2).tolist() == [[1], [1]]
    assert model.chances(histories(), 0).shape == (0, 1)


def test_a_clock_set_back_does_no_harm(model):
    answers = wandering(1, 10)
    assert np.isfinite(model.chances(replace(answers, time=answers.time[::-1]), 1)).all()


def test_the_same_seed_gives_the_same_model():
    answers = wandering(4, 10)
    one, same, other = (
        next_chapter.load(train(answers, seed=seed), CHAPTERS, LINKS).chances(answers, 4) for seed in (1, 1, 2)
    )
    assert np.array_equal(one, same)
    assert not np.allclose(one, other)


def test_bad_input_is_refused_with_its_cause(model):
    with pytest.raises(ValueError, match="no chapter 6: there are 6"):
        model.chances(histories([6]), 1)
    with pytest.raises(ValueError, match="no learner 1: there are 1"):
        model.chances(histories([0], [0]), 1)
    with pytest.raises(ValueError, match="no chapter -1"):
        train(histories(), links=[[0, -1]])
    with pytest.raises(ValueError, match="no chapter to predict"):
        train(histories(), [], [])
    with pytest.raises(weights.Unreadable):
        next_chapter.load(trained()[:-200], CHAPTERS, LINKS)


def test_the_measures_agree_with_scikit_learn_and_rule_out_the_present_chapter():
    visits = Visits.of(wandering(5, 40))
    left, rng = changes(visits), np.random.default_rng(1)
    true, scores, weight = visits.chapter[left + 1], rng.random((len(left), 6)), rng.integers(1, 4, len(left)) * 1.0
    assert len(left) == len(visits) - 5
    measured = {name: measure(weight) for name, measure in Ranking.of(scores, visits, left).measures().items()}
    scores[np.arange(len(left)), visits.chapter[left]] = -1
    assert measured == pytest.approx(
        {
            "HITS@3": top_k_accuracy_score(true, scores, k=3, sample_weight=weight),
            "NDCG": ndcg_score(np.eye(6)[true], scores, sample_weight=weight),
            "F1": f1_score(true, scores.argmax(axis=1), average="macro", sample_weight=weight),
            "HITS@1": f1_score(true, scores.argmax(axis=1), average="micro", sample_weight=weight),
        }
    )


def test_the_baselines_and_the_derived_graph_count_only_one_students_changes(benchmark):
    counts = moves(Visits.of(histories(*[[0, 0, 1]] * 3, [0, 2], *[[3, 2]] * 4)), 4)
    assert benchmark.derived_links(counts).tolist() == [[0, 1], [3, 2]]
    visits = Visits.of(histories([3, 0, 1], [0, 3]))
    chosen = {name: each.chosen.tolist() for name, each in benchmark.rivals_of(counts, visits).items()}
    assert chosen == {"popularity": [2, 2, 2], "Markov": [2, 1, 1], "recency": [2, 3, 1]}
