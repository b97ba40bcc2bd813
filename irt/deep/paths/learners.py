"""The simulated learners that the policy is trained on. Their rules are assumptions, fitted to no real student."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from irt.arrays import Floats, sigmoid
from irt.deep.paths.graph import ChapterGraph
from irt.fitting.answers import Answers

COMPLETION_WEIGHT, GAIN_WEIGHT = 0.7, 0.3
LONGEST_WAY = 40  # chapters; of a longer path, the earliest ones are taken as known
_PASS = math.log(4)  # the skill that gets four in five right
_LEARNED_IN_A_QUIZ = 1.6  # logits, for an average learner who has every prerequisite at hand
_LEAST_READINESS = 0.2
_FADES, _HALF_LIFE = 1.5, 6.0  # logits; quizzes
_PATIENCE = 6.0  # quizzes for each chapter of the way, on average
_REMEMBERED = 8  # chapters in a history
_QUIZ, _QUIZ_SECONDS = 5, 300.0


@dataclass(frozen=True, eq=False)
class SimulatedLearner:
    way: list[int]
    history: list[int]  # the chapters studied last, the latest at the end
    ability: float
    skills: dict[int, float]  # logits, for the way, its direct prerequisites and the history
    mastery: dict[int, float]  # the skills as a planner sees them, with noise


def drawn(graph: ChapterGraph, rng: np.random.Generator) -> SimulatedLearner:
    count = len(graph.chapters)
    goal = rng.choice(count, min(count, int(rng.integers(1, 4))), replace=False).tolist()
    whole, ability = graph.way(goal, ()), rng.normal()
    known = rng.random(len(whole)) < rng.uniform(0, 0.6)
    met = {chapter for chapter, knows in zip(whole, known.tolist(), strict=True) if knows} - set(goal)
    way = graph.way(goal, met)[-LONGEST_WAY:]
    history = sorted(rng.permutation(sorted(set(whole) - set(way)))[:_REMEMBERED].tolist())
    chapters = sorted({*way, *history, *(need for chapter in way for need in graph.needs[chapter])})
    to_learn = np.minimum(0.5 * ability - 0.5 - np.array(chapters) / count + rng.normal(size=len(chapters)), 1)
    skills = np.where(np.isin(chapters, way), to_learn, _PASS + rng.normal(0, 0.7, len(chapters)))
    told = sigmoid(skills + rng.normal(0, 0.5, len(chapters)))
    return SimulatedLearner(way, history, ability, _by_chapter(chapters, skills), _by_chapter(chapters, told))


def histories(learners: Iterable[SimulatedLearner], rng: np.random.Generator) -> Answers:
    """One quiz on each chapter of each history. The items are chapters."""
    quizzes = [(n, chapter, each.skills[chapter]) for n, each in enumerate(learners) for chapter in each.history]
    learner, chapter, skill = np.repeat(np.reshape(quizzes, (-1, 3)), _QUIZ, axis=0).T
    correct, time = rng.random(len(skill)) < sigmoid(skill), np.arange(len(skill)) * _QUIZ_SECONDS / _QUIZ
    return Answers(learner.astype(np.intp), chapter.astype(np.intp), correct, time, np.zeros(len(skill), np.intp))


def outcome(graph: ChapterGraph, learner: SimulatedLearner, order: Iterable[int]) -> float:
    """A weighted sum of the share of the path completed and the gain in score, allowing for drop-out."""
    total = 0.0
    for quizzes, gain in _studied(graph, learner, order):
        still_there = math.exp(-quizzes / (_PATIENCE * len(learner.way)))
        total += still_there * (COMPLETION_WEIGHT + GAIN_WEIGHT * gain)
    return total / len(learner.way)


def _studied(graph: ChapterGraph, learner: SimulatedLearner, order: Iterable[int]) -> Iterator[tuple[float, float]]:
    """After each chapter: the quizzes taken so far, and how much the chance of a right answer to it has risen."""
    skills, now = dict(learner.skills), 0.0
    passed_at = {chapter: -2.0 * ago for ago, chapter in enumerate(reversed(learner.history))}
    for chapter in order:
        at_hand = [
            _chance(skills[need] - _faded(now - passed_at.get(need, -math.inf))) for need in graph.needs[chapter]
        ]
        readiness = max(sum(at_hand) / len(at_hand), _LEAST_READINESS) if at_hand else _chance(_PASS)
        pace = _LEARNED_IN_A_QUIZ * math.exp(0.3 * learner.ability) * readiness
        now += 1 + max(_PASS - skills[chapter], 0) / pace
        yield now, _chance(_PASS) - _chance(skills[chapter])
        skills[chapter], passed_at[chapter] = _PASS, now


def _faded(quizzes: float) -> float:
    return _FADES * (1 - math.exp2(-quizzes / _HALF_LIFE))


def _chance(skill: float) -> float:
    return 1 / (1 + math.exp(-skill))


def _by_chapter(chapters: list[int], values: Floats) -> dict[int, float]:
    return dict(zip(chapters, values.tolist(), strict=True))
