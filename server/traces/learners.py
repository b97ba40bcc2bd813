"""A student as their phone knows them: the same replay, carried on from a stored snapshot."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from zipfile import BadZipFile

from notions.course.release import Release
from notions.learner import snapshot
from notions.learner.records import Answer, Regrade
from notions.learner.regrades import regraded
from notions.learner.state import Learner
from server.accounts.models import User
from server.courses.models import Course
from server.courses.parts import Parts
from server.releases.models import Release as Published
from server.traces import log, models
from server.traces.models import BLANK, EXPIRY, Records, Snapshot

_START = float("-inf")
_RELEASES_KEPT = 32  # one for each of a school's courses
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
    return f"{snapshot.VERSION} {release.id} {release.outline.grade_or_first(grade)}"


def release_in(basis: str) -> str:
    return basis.split()[1]


def replayed(student: int, release: Release, grade: int | None, most: int | None = None) -> Replay:
    """With `most`, it stops after about that many records, and the next call goes on from there."""
    last = log.last_number(student)  # first, so that `may_keep` notices an expiry that the snapshot has not seen
    at = _thawed(student, release, grade)
    last = max(last, at.number) if at else last
    rows = models.Record.objects.filter(student=student, course=release.manifest.course, number__lte=last)
    rows = rows.exclude(kind=BLANK)
    at = at and _with_arrivals(at, rows, last)
    at = at or Replay(Learner.new(release, release.outline.grade_or_first(grade)), last, _START)
    if at.reached is not None:
        at = _further(at, rows.filter(time__gt=at.reached) if at.reached > _START else rows, rows, most)
    if at.unsaved >= snapshot.WORTH_KEEPING or at.reached is not None:
        _keep(student, at)
    return at


@contextmanager
def may_keep(student: int, number: int) -> Iterator[bool]:
    """Whether what was worked out from the log up to `number` may be stored: no erasure or expiry came meanwhile."""
    with log.locked(student):
        kinds = models.Record.objects.filter(student=student, number__gt=number).values_list("kind", flat=True)
        yield User.objects.filter(pk=student).exists() and EXPIRY not in kinds


def _with_arrivals(at: Replay, rows: Records, last: int) -> Replay | None:
    """Takes in the records stored since `at`. None if one is dated before it, so that the replay must start over."""
    arrivals = rows.filter(number__gt=at.number).read()
    if not at.learner.can_take_in(arrivals):
        return None
    if at.reached is None and len(arrivals) < snapshot.WORTH_KEEPING:
        return Replay(at.learner.after(arrivals), last, None, len(arrivals))
    reached = at.learner.latest if at.reached is None else at.reached
    return Replay(at.learner, last, reached) if all(each.time > reached for each in arrivals) else None


def _further(at: Replay, waiting: Records, rows: Records, most: int | None) -> Replay:
    """Replays about `most` of `waiting`. Records with one time stay together, since time alone cannot order them."""
    cut = waiting.order_by("time").values_list("time", flat=True)[most : most + 1].first() if most else None
    records = (waiting if cut is None else waiting.filter(time__lte=cut)).read()
    ids = {record.id for record in records}
    # A regrade changes its sitting's score, and the sitting's end may come a step later than its answer.
    regrades = [each for each in rows.filter(kind=Regrade.kind).read() if isinstance(each, Regrade)]
    earlier = [each for each in regrades if each.id not in ids]
    answers = rows.filter(kind=Answer.kind, uid__in=[each.answer for each in earlier]).read() if earlier else []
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


def _keep(student: int, at: Replay) -> None:
    release = at.learner.release
    fields = {
        "basis": basis_of(release, at.learner.grade),
        "number": at.number,
        "reached": at.reached,
        "learner": zlib.compress(snapshot.freeze(at.learner), 1),  # mostly zeros, in a large course
    }
    with may_keep(student, at.number) as allowed:
        if allowed:
            Snapshot.objects.update_or_create(student_id=student, course=release.manifest.course, defaults=fields)
