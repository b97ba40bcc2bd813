"""The learned planner. Its learners and histories are simulated."""

import io
import random
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

torch = pytest.importorskip("torch", reason="the extra deep is not installed")
pytest.importorskip("sb3_contrib", reason="the extra deep is not installed")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from irt.deep import next_chapter, weights  # noqa: E402
from irt.deep.paths import learners, policy  # noqa: E402
from irt.deep.paths.env import SLOTS, PathEnv, episodes  # noqa: E402
from irt.deep.paths.features import features  # noqa: E402
from irt.deep.paths.graph import ChapterGraph  # noqa: E402
from irt.deep.paths.network import Scorer  # noqa: E402
from irt.deep.paths.policy import Student  # noqa: E402
from irt.fitting.answers import Answers  # noqa: E402
from notions.advice.planning.ways import Ways  # noqa: E402
from notions.course.content import Chapter, Course  # noqa: E402
from notions.course.outline import Listing, Outline  # noqa: E402

ROOTS = tuple("abcdef")
FAN = {**dict.fromkeys(ROOTS, ()), "goal": ROOTS}
CHAIN = {"a": (), "b": ("a",), "c": ("b",), "d": ("a", "c")}


def visits(*histories):
    """Each history is the places of chapters, with one right answer to each."""
    learner = np.repeat(np.arange(len(histories)), [len(history) for history in histories])
    chapter = np.array([chapter for history in histories for chapter in history], dtype=np.intp)
    return Answers(learner, chapter, np.ones(len(chapter), bool), np.zeros(len(chapter)), np.zeros_like(chapter))


NOBODY = visits(())


def train():
    return policy.train(FAN, visits((0, 3, 1, 6)), 0, lambda _: None, 8000)


trained = cache(train)


def wayward(needs, seed):
    """A planner with large random weights, which wants any order at all."""
    planner = policy.load(trained(), needs)
    rng = np.random.default_rng(seed)
    for tensor in planner.scorer.parameters():
        tensor.copy_(torch.from_numpy(rng.normal(size=tensor.shape)))
    return planner


def reached(needs, chapters, stop=()):
    found = set(chapters) - set(stop)
    while more := {need for chapter in found for need in needs[chapter]} - found - set(stop):
        found |= more
    return found


def assert_prerequisites_first(needs, order):
    assert not [(early, late) for early, late in combinations(order, 2) if late in reached(needs, [early])]


@st.composite
def tangled_needs(draw):
    """Of a course with cycles, notions that nothing teaches, and chapters with no questions."""
    tags = st.lists(st.sampled_from("pqrstuvw"), max_size=3, unique=True).map(tuple)
    chapters = [Chapter(f"c{n}", "", draw(st.integers(6, 7)), draw(tags), draw(tags)) for n in range(10)]
    bare = draw(st.sets(st.sampled_from(chapters), max_size=2))
    listings = tuple(Listing(each.id, each.id, each.expected) for each in chapters if each not in bare)
    return Ways(Outline.listing(Course("Tangle", chapters=tuple(chapters)), listings)).needs


@settings(max_examples=30)
@given(tangled_needs(), st.data(), st.integers(0, 99))
def test_whatever_the_weights_a_plan_is_the_whole_way_with_prerequisites_first(needs, data, seed):
    some = st.sets(st.sampled_from(list(needs)), max_size=4)
    students = [Student(list(needs)), *(Student(data.draw(some), data.draw(some)) for _ in range(3))]
    for student, order in zip(students, wayward(needs, seed).plans(students, NOBODY), strict=True):
        assert sorted(order) == sorted(reached(needs, student.goal, student.met))
        assert_prerequisites_first(needs, order)


@settings(max_examples=15)
@given(tangled_needs(), st.integers(0, 99))
def test_no_action_masked_or_not_takes_a_chapter_before_its_prerequisite(needs, seed):
    planner, rng = policy.load(trained(), needs), np.random.default_rng(seed)
    environment = PathEnv(planner.graph, episodes(planner.graph, planner.next_chapter, 1, rng))
    over = False
    while not over:
        action, mask, before = rng.integers(SLOTS), environment.action_masks(), len(environment.walk.order)
        over = environment.step(action)[2]
        assert len(environment.walk.order) == before + mask[action]
    assert sorted(environment.walk.order) == environment.episode.learner.way
    assert_prerequisites_first(needs, [planner.graph.chapters[chapter] for chapter in environment.walk.order])


def test_a_prerequisite_comes_first_even_across_a_chapter_that_is_met():
    student = Student(["d"], met=["b"], mastery={"a": 0, "c": 1})
    assert {wayward(CHAIN, seed).plans([student], NOBODY)[0] for seed in range(8)} == {("a", "c", "d")}


@pytest.mark.filterwarnings("error")
def test_the_environment_passes_gymnasiums_checker():
    planner = policy.load(trained(), FAN)
    practice = episodes(planner.graph, planner.next_chapter, 20, np.random.default_rng(0))
    check_env(PathEnv(planner.graph, practice), skip_render_check=True)


def test_each_chapter_is_described_by_its_place_on_its_own_students_way():
    chances = np.array([[0.25] * 4, [0.4, 0.0, 0.45, 0.15]])
    seen = features(ChapterGraph(CHAIN), [[0, 1, 2, 3], [2, 3]], [{}, {0: 0.9, 1: 0.75, 2: 0.5, 3: 0.25}], chances)
    assert np.expm1(seen[:4, 4:6]) == pytest.approx(np.array([[2, 3], [1, 2], [1, 1], [0, 0]]), abs=1e-5)
    assert seen[4:, :3] == pytest.approx(np.array([[0, 0.5, 0], [-1, 0.2, 0.5]]))
    assert np.exp(3 * seen[:, -1]) == pytest.approx([1, 1, 1, 1, 1.5, 0.5], abs=1e-4)


def test_the_reward_follows_the_stated_rules():
    learner = learners.SimulatedLearner([0], [], 0.0, {0: 0.0}, {})
    quizzes = 1 + np.log(4) / (1.6 * 0.8)
    expected = np.exp(-quizzes / 6) * (0.7 + 0.3 * (0.8 - 0.5))
    assert learners.outcome(ChapterGraph(CHAIN), learner, [0]) == pytest.approx(expected)


def test_a_simulated_learner_is_quicker_while_the_prerequisite_is_fresh():
    graph = ChapterGraph({"a": (), "b": (), "on a": ("a",)})
    fresh, faded = (
        learners.SimulatedLearner([2], history, 0.0, {0: 1.4, 1: 1.4, 2: -1.0}, {}) for history in ([1, 0], [0, 1])
    )
    assert learners.outcome(graph, fresh, [2]) > learners.outcome(graph, faded, [2])


def test_ppo_learns_that_quick_wins_first_complete_more_of_the_way():
    planner = policy.load(trained(), FAN)
    students = [Student(["goal"], mastery=dict.fromkeys(ROOTS, 0.1) | {nearly: 0.7}) for nearly in ROOTS]
    assert tuple(order[0] for order in planner.plans(students, NOBODY)) == ROOTS


def test_the_policy_reads_what_the_next_chapter_model_makes_of_a_history(monkeypatch):
    monkeypatch.setattr(policy, "_AT_ONCE", 2)
    needs = {"a": (), "b": (), "on a": ("a",), "on b": ("b",)}
    untrained = next_chapter.train(list(needs), ChapterGraph(needs).links, NOBODY, 0, lambda _: None)
    predictor, scorer = (
        next_chapter.load(untrained, list(needs), ChapterGraph(needs).links),
        Scorer().requires_grad_(False),
    )
    scorer.hidden.weight.zero_()[0, -1] = scorer.last.weight[0, 0] = 1
    students = [Student(["on a", "on b"], met=["a", "b"])] * 5
    plans = policy.PathPolicy(ChapterGraph(needs), predictor, scorer).plans(students, visits([0], [1], [1], [0], [1]))
    assert [order[0] for order in plans] == ["on a", "on b", "on b", "on a", "on b"]


def test_the_same_seed_gives_the_same_plain_arrays_and_leaves_the_global_generators_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    first, second = (dict(np.load(io.BytesIO(data), allow_pickle=False)) for data in (train(), trained()))
    assert first["scorer.last.weight"].any()
    assert all(np.array_equal(first[name], second[name]) for name in first if name.startswith("scorer"))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_a_planner_serves_a_course_that_has_grown_long():
    needs = {f"c{n}": (f"c{n - 1}",) if n else () for n in range(1600)}
    assert policy.load(trained(), needs).plans([Student(["c1599"])], NOBODY) == [tuple(needs)]


def test_a_course_of_one_chapter_with_no_history_can_be_trained_for():
    planner = policy.load(policy.train({"a": ()}, NOBODY, 0, lambda _: None, 1), {"a": ()})
    assert planner.plans([Student(["a"]), Student(["a"], met=["a"]), Student([])], NOBODY) == [("a",), (), ()]
    assert planner.plans([], NOBODY) == []


@pytest.mark.parametrize(
    ("student", "histories", "words"),
    [
        (Student(["z"]), NOBODY, "no chapter 'z'"),
        (Student(["a"], mastery={"a": float("nan")}), NOBODY, "mastery of 'a' is nan"),
        (Student(["a"]), visits([0], [0]), "no student 1"),
        (Student(["a"]), visits([9]), "no chapter 9"),
    ],
)
def test_bad_input_is_refused_with_its_cause(student, histories, words):
    with pytest.raises(ValueError, match=words):
        policy.load(trained(), FAN).plans([student], histories)


def test_links_with_a_cycle_left_in_them_are_refused():
    with pytest.raises(ValueError, match="'a' needs 'b', which is not listed before it"):
        ChapterGraph({"a": ("b",), "b": ("a",)})


def test_damaged_weights_are_refused():
    with pytest.raises(weights.Unreadable):
        policy.load(trained()[:-50], FAN)
