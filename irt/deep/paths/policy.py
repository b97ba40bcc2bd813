"""The learned planner: train it for a course, load it, and put many students' ways in order at once.

`needs` are the graph planner's links, `Ways.needs`, in which cycles are opened and untaught notions left out. In the
`Answers` that this module takes, an item is a chapter: its place in `needs`.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import nn

from irt.deep import next_chapter, weights
from irt.deep.paths.features import features, freshness
from irt.deep.paths.graph import ChapterGraph, Needs, Walk
from irt.deep.paths.network import Scorer
from irt.deep.sequences import Vocabulary
from irt.deep.training import one_thread, seeded
from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import Progress

STEPS = 300_000
_STEPS_A_LEARNER = 60  # so that each simulated learner is met a few times at most
_AT_ONCE = 512  # students
_NO_NAMES = Vocabulary((), ())


@dataclass(frozen=True)
class Student:
    goal: Collection[str]  # chapters
    met: Collection[str] = ()  # passed or vouched for: the way back from the goal stops at these
    mastery: Mapping[str, float] = field(default_factory=dict)  # 0 to 1; read for the way and what it directly needs


class PathPolicy:
    def __init__(self, graph: ChapterGraph, next_chapter: next_chapter.NextChapter, scorer: Scorer) -> None:
        self.graph, self.next_chapter, self.scorer = graph, next_chapter, scorer

    @one_thread()
    def plans(self, students: Sequence[Student], histories: Answers) -> list[tuple[str, ...]]:
        """Each student's whole way, prerequisites first. A learner in `histories` is a place in `students`."""
        if len(strangers := histories.learner[(histories.learner < 0) | (histories.learner >= len(students))]):
            raise ValueError(f"there is no student {strangers[0]}: there are {len(students)}, numbered from 0")
        made: list[tuple[str, ...]] = []
        for first in range(0, len(students), _AT_ONCE):
            own = histories[(histories.learner >= first) & (histories.learner < first + _AT_ONCE)]
            renumbered = Answers(own.learner - first, own.item, own.correct, own.time, own.grade)
            made += self._plans(students[first : first + _AT_ONCE], renumbered)
        return made

    def _plans(self, students: Sequence[Student], histories: Answers) -> Iterator[tuple[str, ...]]:
        graph, chances = self.graph, self.next_chapter.chances(histories, len(students))
        ways = [graph.way(graph.places(each.goal), set(graph.places(each.met))) for each in students]
        seen = features(graph, ways, [self._mastery(each) for each in students], chances)
        terms = iter(self.scorer(torch.from_numpy(seen)).tolist())
        for way in ways:
            yield tuple(graph.chapters[chapter] for chapter in best_order(graph, {c: next(terms) for c in way}))

    def _mastery(self, student: Student) -> dict[int, float]:
        for chapter, level in student.mastery.items():
            if not 0 <= level <= 1:
                raise ValueError(f"the mastery of {chapter!r} is {level}, and must be from 0 to 1")
        return dict(zip(self.graph.places(student.mastery), student.mastery.values(), strict=True))


def best_order(graph: ChapterGraph, terms: Mapping[int, Sequence[float]]) -> list[int]:
    """Always the open chapter with the highest score, by the scorer's terms for the way. Ties go to the earliest."""
    walk = Walk(graph, list(terms))
    while walk.open:
        if len(walk.open) == 1:
            walk.take(*walk.open)
        else:
            walk.take(-max([(terms[c][0] + terms[c][1] * fresh, -c) for c, fresh in freshness(walk).items()])[1])
    return walk.order


def train(needs: Needs, histories: Answers, seed: int, progress: Progress, steps: int = STEPS) -> bytes:
    """The next-chapter model learns from `histories`, which may be empty; PPO takes `steps` on simulated learners."""
    # Imported here, so that planning alone does not load gymnasium and stable-baselines.
    from irt.deep.paths.env import episodes
    from irt.deep.paths.ppo import tuned

    graph = ChapterGraph(needs)
    predictor = next_chapter.train(graph.chapters, graph.links, histories, seed, progress)
    model = next_chapter.load(predictor, graph.chapters, graph.links)
    practice = episodes(graph, model, 1 + steps // _STEPS_A_LEARNER, np.random.default_rng(seed))
    with seeded(seed):
        scorer = tuned(graph, practice, steps, seed, progress)
    whole = _SavedPolicy(_NO_NAMES, len(predictor))
    whole.scorer = scorer
    whole.predictor.numpy()[:] = np.frombuffer(predictor, np.uint8)
    return weights.saved(whole, _NO_NAMES, size=len(predictor))


def load(data: bytes, needs: Needs) -> PathPolicy:
    """The course may have changed since the training. Raises `weights.Unreadable` for any but `train`'s bytes."""
    graph, (whole, _) = ChapterGraph(needs), weights.loaded(data, _SavedPolicy)
    predictor = next_chapter.load(whole.predictor.numpy().tobytes(), graph.chapters, graph.links)
    return PathPolicy(graph, predictor, whole.scorer)


class _SavedPolicy(nn.Module):
    """What is saved of a policy: the scorer, and the next-chapter model's file as a byte array."""

    def __init__(self, _: Vocabulary, size: int) -> None:
        super().__init__()
        self.scorer, self.predictor = Scorer(), nn.Buffer(torch.empty(size, dtype=torch.uint8))
