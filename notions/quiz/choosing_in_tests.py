"""Which question comes next in a test: the same first one for everyone, then the nearest to the course's target."""

import math
import random
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from irt.arrays import Ints
from notions.course.outline import Outline
from notions.course.release import Release
from notions.learner.brief import Brief
from notions.learner.state import Learner
from notions.quiz.choosing import Pick

_MOST_WEIGHED = 256  # questions; among that many, one is as good as at the target
_HEAD_START = 0.15  # in chance of a right answer


def pools_of(outline: Outline, chapters: Sequence[str]) -> list[Ints]:
    """The questions of each chapter that has any, the reserved ones too."""
    return [outline.test_pools[chapter] for chapter in dict.fromkeys(chapters) if chapter in outline.test_pools]


def question_at(outline: Outline, place: int) -> str:
    return outline.listings[place].question


def openers(release: Release, pools: Sequence[Ints], seed: str) -> list[int]:
    """Places in the bank, from the best opening question to the worst. They are the same for every student.

    The best is nearest the target for a newcomer. Reserved ones are favoured, since nobody has practised them.
    """
    outline, places = release.outline, np.concatenate(pools)
    newcomer = Learner.new(release, max(outline.item_grades[place] for place in places.tolist()))
    # Rounded, so that machines which differ in the last digit agree.
    distances = np.abs(newcomer.chances(places, 0.0) - outline.settings.test_target).round(2)
    ranks = {
        place: (
            distance - _HEAD_START * outline.listings[place].reserved,
            crc32(f"{seed}/{question_at(outline, place)}".encode()),
        )
        for place, distance in zip(places.tolist(), distances.tolist(), strict=True)
        if place not in outline.part_before
    }
    return sorted(ranks, key=ranks.__getitem__)


def first_place(question: str, test: str, release: Release, pools: Sequence[Ints]) -> int:
    """The opening question's place. If it has been retired, everyone on this release gets the same substitute."""
    named = [place for pool in pools for place in pool.tolist() if question_at(release.outline, place) == question]
    return int((named or openers(release, pools, test))[0])


def first_pick(brief: Brief, learner: Learner, pools: Sequence[Ints], now: float) -> Pick:
    return _nearest(learner, [first_place(brief.first, brief.assignment, learner.release, pools)], now)


def next_pick(
    brief: Brief, learner: Learner, pools: Sequence[Ints], used: Sequence[int], rng: random.Random, now: float
) -> Pick:
    """Prefers, in order: not in the paired pre- or post-test; from the least-asked chapter; unseen; on target."""
    outline, taken = learner.release.outline, set(used)
    avoided = learner.past.tested.get(brief.follows, frozenset()).union(brief.spared)
    ranks = {}
    for pool in pools:
        places = pool.tolist()
        given = len(taken.intersection(places))
        for place in places:
            if place not in taken:
                ranks[place] = question_at(outline, place) in avoided, given, _wear(learner, place)
    best = min(ranks.values())
    places = [place for place, rank in ranks.items() if rank == best]
    # Shuffled, since before any fit all questions of one label tie.
    return _nearest(learner, rng.sample(places, min(len(places), _MOST_WEIGHED)), now)


def _nearest(learner: Learner, places: list[int], now: float) -> Pick:
    chances = learner.chances(np.array(places), now)
    nearest = int(np.abs(chances - learner.release.outline.settings.test_target).argmin())
    return Pick(places[nearest], float(chances[nearest]), seen_before=not learner.can_be_fresh(places[nearest]))


def _wear(learner: Learner, place: int) -> float:
    """Nought for a question never met. One with variants wears slowly."""
    return len(learner.variants[place]) if place in learner.variants else math.inf if place in learner.tries else 0
