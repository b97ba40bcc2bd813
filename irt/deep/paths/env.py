"""The Gymnasium environment: an episode orders one simulated learner's chapters, one chapter a step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from irt.arrays import Bools, Floats
from irt.deep.next_chapter import NextChapter
from irt.deep.paths.features import FEATURES, features, freshness
from irt.deep.paths.graph import ChapterGraph, Walk
from irt.deep.paths.learners import SimulatedLearner, drawn, histories, outcome

SLOTS = 12  # open chapters on offer at a step, the earliest in the course first
FRESHNESS, OFFERED = FEATURES, FEATURES + 1  # the columns that follow a chapter's features
_BOUND = 10.0


@dataclass(frozen=True, eq=False)
class Episode:
    learner: SimulatedLearner
    features: dict[int, Floats]
    par: float  # the outcome of the course's order


def episodes(graph: ChapterGraph, next_chapter: NextChapter, count: int, rng: np.random.Generator) -> list[Episode]:
    learners = [drawn(graph, rng) for _ in range(count)]
    chances = next_chapter.chances(histories(learners, rng), count)
    rows = iter(features(graph, [each.way for each in learners], [each.mastery for each in learners], chances))
    return [Episode(each, {c: next(rows) for c in each.way}, outcome(graph, each, each.way)) for each in learners]


class PathEnv(gymnasium.Env[Floats, np.int64]):
    """An action picks a slot. Slots hold the open chapters, and picking an empty one changes nothing.

    The reward comes at the end: the outcome, less that of the course's order for the same learner, times the length
    of the way. The subtraction moves no optimum, and takes out the luck of drawing a quick learner.
    """

    def __init__(self, graph: ChapterGraph, episodes: Sequence[Episode]) -> None:
        self.observation_space = Box(-_BOUND, _BOUND, (SLOTS, OFFERED + 1), np.float32)
        self.action_space = Discrete(SLOTS)
        self._graph, self._episodes = graph, episodes
        self._begin(episodes[0])

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._begin(self._episodes[int(self.np_random.integers(len(self._episodes)))])
        return self._observation(), {}

    def step(self, action: np.int64) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        learner, reward = self.episode.learner, 0.0
        if 0 <= action < len(offered := self._offered()):
            self.walk.take(offered[action])
            if not self.walk.open:
                reward = (outcome(self._graph, learner, self.walk.order) - self.episode.par) * len(learner.way)
        return self._observation(), reward, not self.walk.open, False, {}

    def action_masks(self) -> Bools:
        return np.arange(SLOTS) < len(self.walk.open)

    def _begin(self, episode: Episode) -> None:
        self.episode, self.walk = episode, Walk(self._graph, episode.learner.way)

    def _offered(self) -> list[int]:
        return sorted(self.walk.open)[:SLOTS]

    def _observation(self) -> Floats:
        seen, fresh = np.zeros((SLOTS, OFFERED + 1), np.float32), freshness(self.walk)
        for slot, chapter in enumerate(self._offered()):
            seen[slot, :FEATURES] = self.episode.features[chapter]
            seen[slot, FRESHNESS], seen[slot, OFFERED] = fresh[chapter], 1
        return seen
