"""The policy's features for a chapter on a student's path. None identifies it, so they suit any course."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from irt.arrays import Floats, Ints
from irt.deep.paths.graph import ChapterGraph, Walk

FEATURES = 10
UNKNOWN_MASTERY = 0.3
_FRESH_AFTER_A_STEP = 0.6
_LEAST_CHANCE = 1e-6


def features(
    graph: ChapterGraph, ways: Sequence[Sequence[int]], masteries: Sequence[Mapping[int, float]], next_chances: Floats
) -> Floats:
    """(chapters of all the ways in turn, FEATURES), each of about the size of 1.

    `next_chances` are the next-chapter model's: (students, chapters).
    """
    lengths = np.array([len(way) for way in ways])
    student, chapter = np.repeat(np.arange(len(ways)), lengths), np.fromiter(chain(*ways), np.intp)
    rows, length = len(chapter), lengths[student]
    mastery, row_of = np.full(next_chances.shape, UNKNOWN_MASTERY), np.full(next_chances.shape, -1)
    row_of[student, chapter] = np.arange(rows)
    for levels, told in zip(mastery, masteries, strict=True):
        levels[list(told)] = list(told.values())
    own_needs = [graph.needs[each] for each in chain(*ways)]
    need_count = np.fromiter(map(len, own_needs), np.intp)
    # These have one entry for each direct prerequisite of each row.
    above, need = np.repeat(np.arange(rows), need_count), np.fromiter(chain.from_iterable(own_needs), np.intp)
    need_row, need_mastery = row_of[student[above], need], mastery[student[above], need]
    ahead = need_row >= 0
    met_count = np.bincount(above[~ahead], minlength=rows)
    chances = next_chances[student, chapter] + _LEAST_CHANCE
    columns = [
        4 * mastery[student, chapter] - 2,
        2 * np.bincount(above[~ahead], 1 - need_mastery[~ahead], rows) / np.maximum(met_count, 1),
        (need_count - met_count) / np.maximum(need_count, 1),
        np.log1p(need_count),
        np.log1p(np.bincount(need_row[ahead], minlength=rows)),
        np.log1p(_heights(rows, need_row[ahead], above[ahead])),
        2 * (np.arange(rows) - np.searchsorted(student, student)) / length - 1,
        2 * chapter / len(graph.chapters) - 1,
        np.log(length) / 3,
        np.log(chances * length / np.bincount(student, chances)[student]) / 3,
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def _heights(rows: int, needs: Ints, rows_above: Ints) -> list[int]:
    """The longest chain of chapters that wait on each row. The links are sorted by the row above."""
    heights = [0] * rows
    for need, above in zip(needs[::-1].tolist(), rows_above[::-1].tolist(), strict=True):
        if heights[need] <= heights[above]:
            heights[need] = heights[above] + 1
    return heights


def freshness(walk: Walk) -> dict[int, float]:
    """For each open chapter: 1 just after its last prerequisite, fading with each step; 0 if it had none left."""
    now = len(walk.order)
    return {chapter: 0 if step is None else _FRESH_AFTER_A_STEP ** (now - step) for chapter, step in walk.open.items()}
