"""When a problem's parts are asked: in order and one after another, each only once the one before is answered.

Outside a test, an answer from an earlier quiz will do, so a problem that a quiz cut short opens the next one.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from irt.arrays import Ints
from notions.course.content import QUIZ_LENGTH
from notions.course.outline import Outline


def with_earlier_parts(outline: Outline, pool: Ints) -> Ints:
    if not outline.part_before:
        return pool
    places = pool.tolist()
    return np.array(
        list(dict.fromkeys([*places, *(each for place in places for each in _before(outline, place))])), int
    )


def later_parts(outline: Outline, place: int, pools: Sequence[Ints]) -> list[int]:
    """Those in the pools that depend on the question at that place."""
    return [each for each in _parts_in(outline, pools) if place in _before(outline, each)]


def next_part(outline: Outline, pools: Sequence[Ints], answered: Sequence[int], spent: Collection[int]) -> int | None:
    """The part that goes on from the latest of `answered` that has one left."""
    turns = {place: turn for turn, place in enumerate(answered)}
    ready = [each for each in _parts_in(outline, pools) if each not in spent and outline.part_before[each] in turns]
    return max(ready, key=lambda each: turns[outline.part_before[each]], default=None)


def has_run_long(outline: Outline, answered: Sequence[int]) -> bool:
    """Whether the last few answers were all on one problem, which must not fill a long sitting."""
    run = answered[1 - QUIZ_LENGTH :]
    return len(answered) >= QUIZ_LENGTH and all(place in outline.part_before for place in run)


def first_due(outline: Outline, place: int, answered: Collection[int]) -> int:
    """That place, or the earliest part that must be answered before it."""
    return [place, *(each for each in _before(outline, place) if each not in answered)][-1]


def _before(outline: Outline, place: int) -> Iterator[int]:
    """From the nearest. A draft that is tried out may have a loop."""
    met = {place}
    while (place := outline.part_before.get(place, place)) not in met:
        met.add(place)
        yield place


def _parts_in(outline: Outline, pools: Sequence[Ints]) -> list[int]:
    pooled = {place for pool in pools for place in pool.tolist()} if outline.part_before else set()
    return sorted(pooled & outline.part_before.keys())
