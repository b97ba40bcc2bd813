"""A student as their phone knows them: the same replay, carried on from a stored snapshot."""

import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from zipfile import BadZipFile

from django.db import transaction

from notions.course.release import Release
from notions.learner import snapshot
from notions.learner.records import Answer, Regrade
from notions.learner.regrades import regraded
from notions.learner.state import Learner, after_each
from notions.plain import fingerprint
from server.courses.models import Course
from server.courses.parts import Parts
from server.infra.sql import rows
from server.releases.models import Release as Published
from server.traces import log, models
from server.traces.histories import MOST_READ, History
from server.traces.models import BLANK, EXPIRY, Derived, Records, Snapshot

_START = float("-inf")
_RELEASES_KEPT = 32  # one for each of a school's courses
_FEW = 300  # new answers, which are quicker to take in alone than to replay a whole log with others
_MOST_ARRIVALS = 5000  # since a snapshot, which are all read before any is taken in
_KEPT_AT_ONCE = 32
_UNDISTURBED = """
    SELECT 1 FROM accounts_user WHERE id = %s
    AND NOT EXISTS (SELECT 1 FROM traces_record WHERE student_id = %s AND number > %s AND kind = %s)
"""
_opening = threading.Lock()


@dataclass(frozen=True)
class Replay:
    learner: Learner
    number: int  # of the last record of the log that it covers
    reached: float | None = None  # while it is unfinished, the time up to which it has taken those records in
    unsaved: int = 0  # records taken in since the snapshot


def opened(course: str, digest: str) -> Release:
    """A release never changes, so a process reads each once, even if a whole class asks for it in the same instant."""
    with _opening:
        return _release(course, digest)


@lru_cache(maxsize=_RELEASES_KEPT)
def _release(course: str, digest: str) -> Release:
    return Release(digest, Parts(course).read)


def live(course: Course, *, sealed: bool = False) -> Release | None:
    """With `sealed`, the release of its sealed questions alone."""
    digests = Published.objects.filter(course=course, live=True).values_list(
        "sealed" if sealed else "digest", flat=True
    )
    return next((opened(course.slug, digest) for digest in digests if digest), None)


def basis_of(release: Release, grade: int | None) -> str:
    """Names what a snapshot or report was worked out from. One with another basis must be worked out again."""
    return f"{snapshot.VERSION} {_models_and_tags(release)} {release.outline.grade_or_first(grade)}"


@lru_cache(maxsize=_RELEASES_KEPT)
def _models_and_tags(release: Release) -> str:
    """It is the same for a release that changes only words."""
    outline, manifest = release.outline, release.manifest
    chapters = [replace(each, title="") for each in outline.chapters]
    tags = outline.listings, [each.id for each in outline.notions], chapters, outline.settings
    return fingerprint(repr((manifest.tuning.digest, sorted(manifest.networks.items()), tags)), 32)


def replayed(student: int, release: Release, grade: int | None, most: int | None = None) -> Replay:
    """With `most`, it stops after about that many records, and the next call goes on from there."""
    last = log.last_number(student)  # first, so that `may_keep` notices an expiry that the snapshot has not seen
    at = _resumed(student, release, grade, last) or Replay(_new(release, grade), last, _START)
    at = _further(student, at, most)
    if at.unsaved >= snapshot.WORTH_KEEPING or at.reached is not None:
        keep([_frozen(student, at)])
    return at


def replayed_together(histories: Sequence[History], grades: Sequence[int | None], release: Release) -> list[Learner]:
    """As `replayed`, and many times quicker for those who have no snapshot to go on from."""
    done, anew = dict[History, Replay](), dict[History, Learner]()
    for history, grade in zip(histories, grades, strict=True):
        at = _resumed(history.student, release, grade, history.number)
        if at and sum(answer.time > at.learner.latest for answer in history.answers[-_FEW:]) < _FEW:
            done[history] = _further(history.student, at, None)
        else:
            anew[history] = _new(release, grade)
    if anew:
        learners = after_each([*anew.values()], [each.answers for each in anew], [each.others() for each in anew])
        done |= {
            each: Replay(own, each.number, None, len(each.answers)) for each, own in zip(anew, learners, strict=True)
        }
    keep([_frozen(each.student, at) for each, at in done.items() if at.unsaved >= snapshot.WORTH_KEEPING])
    return [done[each].learner for each in histories]


@contextmanager
def may_keep(student: int, number: int) -> Iterator[bool]:
    """Whether what was worked out from the log up to `number` may be stored: no erasure or expiry came meanwhile."""
    with log.locked(student):
        yield bool(rows(_UNDISTURBED, student, student, number, EXPIRY))


def keep(derived: Sequence[Derived]) -> None:
    """Stores rows of one model in place of any earlier ones, a few to a commit, so that syncs go on between."""
    waiting = sorted(derived, key=lambda row: row.student_id)
    for first in range(0, len(waiting), _KEPT_AT_ONCE):
        model: Any = type(waiting[0])
        fields = [each.name for each in model._meta.fields if each.name not in ("id", "student", "course")]
        with transaction.atomic(), ExitStack() as locks:
            some = waiting[first : first + _KEPT_AT_ONCE]
            allowed = [row for row in some if locks.enter_context(may_keep(row.student_id, row.number))]
            model.objects.bulk_create(
                allowed, update_conflicts=True, update_fields=fields, unique_fields=["student", "course"]
            )


def replayable(student: int, course: str, last: int) -> Records:
    """The log up to that number, without the answers that the server could not grade."""
    own = models.Record.objects.filter(student=student, course=course, number__range=(last - MOST_READ + 1, last))
    return own.exclude(kind=BLANK).exclude(kind=Answer.kind, graded_by=None)


def _new(release: Release, grade: int | None) -> Learner:
    return Learner.new(release, release.outline.grade_or_first(grade))


def _resumed(student: int, release: Release, grade: int | None, last: int) -> Replay | None:
    if not (at := _thawed(student, release, grade)):
        return None
    return _with_arrivals(at, replayable(student, release.manifest.course, last := max(last, at.number)), last)


def _with_arrivals(at: Replay, own: Records, last: int) -> Replay | None:
    """Takes in the records stored since `at`. None if one is dated before it, so that the replay must start over."""
    if last - at.number > _MOST_ARRIVALS:
        return None
    arrivals = own.filter(number__gt=at.number).read() if last > at.number else []
    if not at.learner.can_take_in(arrivals):
        return None
    if at.reached is None and len(arrivals) < snapshot.WORTH_KEEPING:
        return Replay(at.learner.after(arrivals), last, None, len(arrivals))
    reached = at.learner.latest if at.reached is None else at.reached
    return Replay(at.learner, last, reached) if all(each.time > reached for each in arrivals) else None


def _further(student: int, at: Replay, most: int | None) -> Replay:
    """Replays about `most` more records. Those with one time stay together, since time alone cannot order them."""
    if at.reached is None:
        return at
    own = replayable(student, at.learner.release.manifest.course, at.number)
    waiting = own.filter(time__gt=at.reached) if at.reached > _START else own
    cut = waiting.order_by("time").values_list("time", flat=True)[most : most + 1].first() if most else None
    records = (waiting if cut is None else waiting.filter(time__lte=cut)).read()
    ids = {record.id for record in records}
    # A regrade changes its sitting's score, and the sitting's end may come a step later than its answer.
    regrades = [each for each in own.filter(kind=Regrade.kind).read() if isinstance(each, Regrade)]
    earlier = [each for each in regrades if each.id not in ids]
    answers = own.filter(kind=Answer.kind, uid__in=[each.answer for each in earlier]).read() if earlier else []
    folded = regraded([*records, *earlier, *answers], at.learner.release.outline.bank.index)
    learner = at.learner.after(record for record in folded if record.id in ids)
    return replace(at, learner=learner, reached=cut, unsaved=len(records))


def _thawed(student: int, release: Release, grade: int | None) -> Replay | None:
    kept = Snapshot.objects.filter(student=student, course=release.manifest.course, basis=basis_of(release, grade))
    for row in kept:
        with suppress(zlib.error, BadZipFile, KeyError, ValueError):
            learner = snapshot.thaw(zlib.decompress(row.learner), release, release.outline.grade_or_first(grade))
            return Replay(learner, row.number, row.reached)
    return None


def _frozen(student: int, at: Replay) -> Snapshot:
    release = at.learner.release
    return Snapshot(
        student_id=student,
        course=release.manifest.course,
        basis=basis_of(release, at.learner.grade),
        number=at.number,
        reached=at.reached,
        learner=zlib.compress(snapshot.freeze(at.learner), 1),  # mostly zeros, in a large course
    )
