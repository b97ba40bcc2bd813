"""Finding out cheaply what a student knows: which chapter to try before those under it.

Many students are simulated, each knowing a different part of the path, and weighted by how well they explain
this student's quizzes. A chapter is tried early if the quizzes that it would save outweigh those that it might waste.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from irt.arrays import Floats
from notions.advice.planning.standing import STUCK_AFTER, Survey, misses
from notions.advice.planning.ways import Ways, ways_of
from notions.course.content import QUIZ_LENGTH
from notions.learner.state import Learner, Score

_RIGHT_IF_KNOWN, _RIGHT_IF_NEW, _RIGHT_IF_LOST = 0.85, 0.45, 0.35  # lost: a prerequisite is missing too
_LEARNED_A_QUIZ = 0.4
_SURPRISE = 0.05  # nobody knows exactly a part of the way, so no one quiz rules an imagined student out
_HEAD_START = 0.06  # share of the way that each grade below the student's is worth
_MOST_GRADES = 3
_GOAL_IS_NEW = 0.25  # people pick goals that they have not reached
_UNEVEN = 0.35
_WASTE = 1.5  # quizzes that it takes to find that a chapter was tried too soon
_FOLLOWED_THROUGH = 0.6  # how often a chapter that is new, with nothing missing, is learned without turning back
_IMAGINED = 1024
_NO_QUIZ = {True: Score(0, 3, 3), False: Score(0, 1, 3)}  # what answers in other sittings are worth, if passed or not
_MOST_CELLS = 200_000  # chapters times imagined students


def route(learner: Learner, found: Survey, targets: Sequence[str]) -> dict[str, int]:
    """The chapters to take in order, each with the number of untried ones that it would vouch for."""
    ways = ways_of(learner.release)
    left, weak = ways.listed(found.left), found.left & (found.unmet | found.doubted)
    blocking = weak | found.left & ways.set_of(targets)  # nothing vouches for a chapter of the goal itself
    allowed = [c for c in left if not ways.under[c] & blocking and c in learner.release.outline.pools]
    skips = {c: count for c in allowed if (count := (ways.under[c] & found.left).bit_count())}
    gains = _gains(learner, found, targets, skips) if skips else {}
    if gains and gains[best := max(gains, key=gains.__getitem__)] > 0:
        return {best: skips[best]} | dict.fromkeys(ways.listed(found.left & ~ways.with_all_under([best])), 0)
    begun = [chapter for chapter in allowed if chapter not in skips and ways.bit[chapter] & weak]
    return dict.fromkeys([*begun[:1], *left], 0)


def _gains(learner: Learner, found: Survey, targets: Sequence[str], skips: dict[str, int]) -> dict[str, float]:
    """The quizzes that going straight to each chapter is expected to save."""
    ways, scores = ways_of(learner.release), learner.past.scores
    count, knows = _imagined(ways, tuple(targets), learner.grade)
    weights = _weights(learner, found, count, knows)
    ready = []
    for chapter in skips:
        ready.append((1 << count) - 1)
        for need in ways.needs[chapter]:
            ready[-1] &= knows[need] if ways.bit[need] & found.left else -1
    known = _table((knows[chapter] for chapter in skips), count) @ weights
    readiness = _table(ready, count) @ weights
    gains = {}
    for (chapter, saved), is_known, is_ready in zip(skips.items(), known.tolist(), readiness.tolist(), strict=True):
        if chapter in scores:
            is_ready, is_known = _ready_after(is_ready, misses(learner, chapter), scores[chapter][0]), 0.0
        gains[chapter] = (is_known + _FOLLOWED_THROUGH * (is_ready - is_known)) * saved - _WASTE * (1 - is_ready)
    return gains


def _weights(learner: Learner, found: Survey, count: int, knows: dict[str, int]) -> Floats:
    """Each simulated student's weight. Only first quizzes count, since later ones show what was learned since."""
    ways, scores = ways_of(learner.release), learner.past.scores
    tried = ways.listed(found.passed | found.unmet)
    shown = [_evidence(scores[c][0] if c in scores else _NO_QUIZ[bool(ways.bit[c] & found.passed)]) for c in tried]
    logs = np.array(shown) @ _table((knows[chapter] for chapter in tried), count)
    weights: Floats = np.exp(logs - logs.max())
    return weights / float(weights.sum())


@lru_cache(maxsize=64)
def _odds(right: int, asked: int) -> float:
    known, new = _likelihood(right, asked, _RIGHT_IF_KNOWN), _likelihood(right, asked, _RIGHT_IF_NEW)
    return float(np.log((known + _SURPRISE * new) / (new + _SURPRISE * known)))


def _evidence(score: Score) -> float:
    """The log odds that this score gives for the chapter being known."""
    return _odds(*_out_of_five(score))


def _out_of_five(score: Score) -> tuple[int, int]:
    asked = min(score.asked, QUIZ_LENGTH)
    return min(max(asked * score.right // score.asked, 0), asked), asked


def _likelihood(right: int, asked: int, chance: float) -> float:
    return chance**right * (1 - chance) ** (asked - right)


def _ready_after(ready: float, missed: list[Score], first: Score) -> float:
    """The chance that nothing under a chapter is missing, once it has gone badly that often."""
    for score in missed:
        shown = _out_of_five(score)
        new, lost, known = (_likelihood(*shown, p) for p in (_RIGHT_IF_NEW, _RIGHT_IF_LOST, _RIGHT_IF_KNOWN))
        if score != first:
            new += _LEARNED_A_QUIZ * (known - new)
        ready = ready * new / (ready * new + max(1 - ready, _SURPRISE) * lost)
    return ready * (len(missed) < STUCK_AFTER)


@lru_cache(maxsize=16)
def _imagined(ways: Ways, targets: tuple[str, ...], grade: int) -> tuple[int, dict[str, int]]:
    """How many students are imagined, and for each chapter one bit for each of them that knows it."""
    way = ways.listed(ways.with_all_under(targets))
    count = 8 * max(min(_IMAGINED, _MOST_CELLS // len(way)) // 8, 16)
    under = np.array([ways.under[chapter].bit_count() for chapter in way])
    above = dict.fromkeys(way, 0)
    for chapter in reversed(way):
        for need in ways.needs[chapter]:
            above[need] |= above[chapter] | ways.bit[chapter]
    along = (under + 1) / (under + np.array([each.bit_count() for each in above.values()]) + 2)
    along += _HEAD_START * np.clip([ways.chapters[id].grade - grade for id in way], -_MOST_GRADES, _MOST_GRADES)
    along += _GOAL_IS_NEW * np.array([not each for each in above.values()])
    luck = np.random.default_rng(0).uniform(-_UNEVEN, _UNEVEN, (len(way), count))
    rows = np.packbits(along[:, None] + luck < np.linspace(-0.1, 1.1, count), axis=1, bitorder="little")
    knows: dict[str, int] = {}
    for chapter, row in zip(way, rows, strict=True):
        knows[chapter] = int.from_bytes(row.tobytes(), "little")
        for need in ways.needs[chapter]:
            knows[chapter] &= knows[need]
    return count, knows


def _table(rows: Iterable[int], count: int) -> Floats:
    """(chapters, imagined students) of 0 and 1."""
    packed = np.frombuffer(b"".join(row.to_bytes(count // 8, "little") for row in rows), np.uint8)
    return np.unpackbits(packed, bitorder="little").reshape(-1, count).astype(float)
