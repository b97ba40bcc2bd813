"""A sitting, rebuilt from its opening and its records, so that any server process can take the next request."""

import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from notions.course.release import Release
from notions.learner import snapshot
from notions.learner.brief import Brief
from notions.learner.records import Answer, Help, ProblemReport, Record
from notions.learner.state import Learner
from notions.plain import converter
from notions.quiz.sitting import Sitting
from server.sittings.models import Opening
from server.traces import learners, log, models

_KEPT = 300  # steps of sittings, each with a learner: a few for everyone in two computer labs


class Key(NamedTuple):
    """The columns of an opening that say which sitting it is."""

    id: str
    student_id: int
    course: str
    number: int
    secret: str
    basis: str


@dataclass(frozen=True)
class LoggedSitting:
    """A sitting as the log had it when its last record was `number`."""

    key: Key
    own: tuple[Record, ...]  # its records, in the log's order
    number: int

    @cached_property
    def sitting(self) -> Sitting:
        return _step(self.key, self.own)


def find(id: str, student: int, course: str) -> LoggedSitting | None:
    found = Opening.objects.filter(pk=id, student=student, course=course).values_list(*Key._fields)
    return next((read(Key._make(row)) for row in found), None) if id.isalnum() else None


def read(key: Key) -> LoggedSitting:
    last = max(log.last_number(key.student_id), key.number)
    rows = models.Record.objects.filter(student=key.student_id, number__range=(key.number + 1, last), sitting=key.id)
    rows = rows.exclude(kind=Help.kind)  # which moves no sitting on, and may be many
    return LoggedSitting(key, tuple(rows.order_by("number").read()) if last > key.number else (), last)


@lru_cache(maxsize=_KEPT)
def _step(key: Key, own: tuple[Record, ...]) -> Sitting:
    """It is shared between requests, so that no question is chosen twice."""
    if not own:
        opening = Opening.objects.get(pk=key.id)
        return Sitting.start(key.id, _before(opening), converter.loads(opening.brief, Brief), opening.started)
    earlier = _step(key, own[:-1])
    bank = earlier.release.outline.bank.index
    # A device may send any record under the sitting's id.
    records = [record for record in own[-1:] if not isinstance(record, Answer | ProblemReport) or record.item in bank]
    return earlier.resumed(records)


def _before(opening: Opening) -> Learner:
    release = learners.opened(opening.course, opening.release)
    if opening.basis == learners.basis_of(release, opening.grade):
        return snapshot.thaw(zlib.decompress(opening.learner), release, opening.grade)
    return replayed_to(opening.number, opening.student_id, release, opening.grade)


def replayed_to(number: int, student: int, release: Release, grade: int) -> Learner:
    rows = models.Record.objects.filter(student=student, course=release.manifest.course, number__lte=number)
    return Learner.new(release, grade).after(rows.read())
