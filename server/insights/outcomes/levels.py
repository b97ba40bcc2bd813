"""What one sitting of an adaptive test says of a student, once the difficulty of their questions is allowed for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from irt.ability import Belief, posterior
from irt.arrays import Ints
from irt.bank import padded
from irt.items import Items
from notions.course.outline import Outline
from notions.course.release import Release
from notions.quiz.choosing_in_tests import pools_of
from server.assignments.models import Assignment
from server.insights.outcomes.sittings import StoredSitting
from server.traces.learners import opened

_FEWEST_ANSWERS = 3
_PRIOR_VARIANCE = 1.5  # wider than a grade's spread, since a student is better at some chapters than at others
_REACH = 1.96  # standard deviations
_MOST_QUESTIONS = 200  # an even spread of a larger pool gives the same mean


class SittingLevel(NamedTuple):
    """Percent of the chapters' questions that they would get right without guessing, and its 95% range."""

    likely: int
    low: int
    high: int


def questions_of(outline: Outline, chapters: Sequence[str]) -> Ints:
    """The places of the questions that a level in these chapters is measured on."""
    places = np.concatenate(pools_of(outline, chapters) or [np.empty(0, int)])
    return places[:: 1 + len(places) // _MOST_QUESTIONS]


def levels_in(test: Assignment, sittings: Sequence[StoredSitting], grade: int) -> list[SittingLevel | None]:
    """Each by the release that it was taken on, so that no later refit or edit changes it. A regrade does."""
    known = {digest for pair in test.course.releases.values_list("digest", "sealed") for digest in pair if digest}
    groups: dict[tuple[str, int], list[int]] = {}
    for place, each in enumerate(sittings):
        groups.setdefault((each.release, grade if each.grade is None else each.grade), []).append(place)
    found: dict[int, SittingLevel | None] = {}
    for (digest, own), places in groups.items():
        release = opened(test.course.slug, digest) if digest in known else test.live_release()
        found |= zip(places, levels([sittings[place] for place in places], test.chapters, release, own), strict=True)
    return [found[place] for place in range(len(sittings))]


def levels(
    sittings: Sequence[StoredSitting], chapters: Sequence[str], release: Release | None, grade: int
) -> list[SittingLevel | None]:
    """Each sitting's level, from its own answers alone. None for a sitting with too few."""
    if not (sittings and release and len(pool := questions_of(release.outline, chapters))):
        return [None] * len(sittings)
    parameters, index = release.tuning.parameters, release.outline.bank.index
    curves = parameters.curves()
    known = [
        [
            (index[item], each.correct)
            for each in sitting.replies
            if each.item and (item := each.asked or each.item) in index
        ]
        for sitting in sittings
    ]
    places = padded([[place for place, _ in own] for own in known], -1)
    right = padded([[correct for _, correct in own] for own in known], 0).astype(bool)
    asked = Items(curves.a[places] * (places >= 0), curves.b[places], curves.c[places])  # a flat curve says nothing
    prior = Belief(np.full(len(sittings), parameters.grade_mean(grade)), np.full(len(sittings), _PRIOR_VARIANCE))
    belief = posterior(asked, right, prior)
    abilities = belief.mean[:, None] + np.sqrt(belief.variance)[:, None] * [0, -_REACH, _REACH]
    shares = Items(curves.a[pool], curves.b[pool], np.zeros(len(pool))).chance(abilities[..., None]).mean(axis=-1)
    percents = np.rint(100 * shares).astype(int).tolist()
    return [
        SittingLevel(*row) if len(own) >= _FEWEST_ANSWERS else None for row, own in zip(percents, known, strict=True)
    ]
