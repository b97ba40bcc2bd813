"""A post-test beside its pre-test, for the students who took both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from django.core.cache import cache
from django.utils.translation import gettext_noop

from irt.arrays import Ints
from notions.course.release import Release
from notions.plain import fingerprint
from notions.quiz.choosing_in_tests import pools_of
from server.insights.outcomes.sittings import GradedAnswer

if TYPE_CHECKING:
    from irt.fitting.analysis.gain import Gain

Replies = Mapping[int, Sequence[GradedAnswer]]  # by student


class _Evidence(NamedTuple):
    student: int  # counted from 0
    place: int
    after: bool
    correct: bool
    skipped: bool


@dataclass(frozen=True)
class NotionGain:
    title: str
    answers: tuple[int, int]  # before and after
    gain: "Gain | None"  # None unless both tests asked about it
    notion: str = ""


@dataclass(frozen=True)
class PrePostComparison:
    students: int
    overall: NotionGain | None = None
    notions: tuple[NotionGain, ...] = ()  # the weakest after the post-test first
    repeats: int = 0  # answers left out
    retired: int = 0


def compare(
    before: Replies, after: Replies, chapters: Sequence[str], release: Release, grade: int
) -> PrePostComparison:
    """A question that a student met in both tests counts only in the first, after which they saw its answer."""
    index, evidence = release.outline.bank.index, list[_Evidence]()
    students = repeats = retired = 0
    for student in sorted(before.keys() & after.keys()):
        if before[student][0].time > after[student][0].time:
            continue
        met = {_question(reply) for reply in before[student]}
        fresh = [reply for reply in after[student] if _question(reply) not in met]
        own = [
            _Evidence(students, index[reply.item], is_after, reply.correct, reply.skipped)
            for is_after, replies in ((False, before[student]), (True, fresh))
            for reply in replies
            if reply.item and reply.item in index
        ]
        repeats += len(after[student]) - len(fresh)
        retired += len(before[student]) + len(fresh) - len(own)
        if own and own[0].after != own[-1].after:
            evidence += own
            students += 1
    if not students:
        return PrePostComparison(0, repeats=repeats, retired=retired)
    table = np.array(evidence)
    key = fingerprint(["gain", release.id, sorted(chapters), grade, table.tobytes().hex()], 32)
    if not (changes := cache.get(key)):
        cache.set(key, changes := _changes(table, chapters, release, grade), timeout=None)
    overall, notions = changes
    return PrePostComparison(students, overall, notions, repeats, retired)


def _question(reply: GradedAnswer) -> str:
    return (reply.item or "").rpartition("@")[0]


def _changes(
    table: Ints, chapters: Sequence[str], release: Release, grade: int
) -> tuple[NotionGain, tuple[NotionGain, ...]]:
    """`table` has an `_Evidence` in each row."""
    from irt.fitting.analysis.gain import ItemPool, PairedAnswers, gains

    outline, parameters = release.outline, release.tuning.parameters
    student, place, (after, correct, skipped) = table[:, 0], table[:, 1], table[:, 2:].T.astype(bool)
    places = np.unique(np.concatenate([place, *pools_of(outline, chapters)]))
    notions = sorted({notion for each in set(place.tolist()) for notion in outline.bank.notions[each]})
    tags = np.array([[notion in outline.bank.notions[each] for notion in notions] for each in places.tolist()], bool)
    pool = ItemPool(parameters.curves()[places], np.array(parameters.answered)[places], tags)
    item = np.searchsorted(places, place)
    answers = PairedAnswers(student, item, after, np.where(skipped, pool.items.c[item], correct))
    overall, by_notion = gains(pool, answers, parameters.grade_mean(grade))
    counts = zip(tags[item[~after]].sum(axis=0).tolist(), tags[item[after]].sum(axis=0).tolist(), strict=True)
    changes = [
        NotionGain(outline.notion_titles.get(notion, notion), count, gain, notion)
        for notion, count, gain in zip(notions, counts, by_notion, strict=True)
    ]
    changes.sort(key=lambda change: change.gain.after if change.gain else np.inf)
    return NotionGain(gettext_noop("All together"), (int((~after).sum()), int(after.sum())), overall), tuple(changes)
