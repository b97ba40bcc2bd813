"""What the policy sees of a chapter on a student's way. None of it names a chapter, so it suits any course."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from irt.arrays import Floats
from irt.deep.path_graph import Graph, Walk

FEATURES = 10
UNKNOWN_MASTERY = 0.3
_FRESH_AFTER_A_STEP = 0.6
_LEAST_CHANCE = 1e-6


def features(graph: Graph, way: Sequence[int], mastery: Mapping[int, float], next_chances: Floats) -> Floats:
    """(way, FEATURES), each of about the size of 1. `next_chances` are the next-chapter model's, for every chapter."""
    pupils, height = dict.fromkeys(way, 0), dict.fromkeys(way, 0)
    rows = []
    for rank, chapter in reversed(list(enumerate(way))):
        needs = graph.needs[chapter]
        ahead = [need for need in needs if need in pupils]
        for need in ahead:
            pupils[need] += 1
            height[need] = max(height[need], height[chapter] + 1)
        behind = [mastery.get(need, UNKNOWN_MASTERY) for need in needs if need not in pupils]
        rows.append(
            (
                4 * mastery.get(chapter, UNKNOWN_MASTERY) - 2,
                2 - 2 * sum(behind) / len(behind) if behind else 0,
                len(ahead) / (len(needs) or 1),
                math.log1p(len(needs)),
                math.log1p(pupils[chapter]),
                math.log1p(height[chapter]),
                2 * rank / len(way) - 1,
                2 * chapter / len(graph.needs) - 1,
                math.log(len(way)) / 3,
            )
        )
    found = np.empty((len(way), FEATURES), np.float32)
    if rows:
        found[:, :-1] = rows[::-1]
        chances = next_chances[way] + _LEAST_CHANCE
        found[:, -1] = np.log(chances / chances.mean()) / 3
    return found


def freshness(walk: Walk) -> dict[int, float]:
    """Of each open chapter: 1 straight after its last prerequisite, fading with each step; 0 if it waited for none."""
    now = len(walk.order)
    return {chapter: 0 if step is None else _FRESH_AFTER_A_STEP ** (now - step) for chapter, step in walk.open.items()}
