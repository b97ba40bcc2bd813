"""Whose privacy budget is spent. It is kept as files, so that restoring a database cannot give it back.

A student is in one `Count` ever, whatever the course, and a count is in one `Spending`. Each file is whole and on disk
before anything that follows from it can leave, and none is ever changed or deleted.
"""

import hashlib
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.core.files.storage import default_storage

from notions.course.release import pack, unpack
from server.courses.parts import Parts
from server.infra.storage.mirror import mirror
from server.integrations.pooling.messages import SentTotals

T = TypeVar("T")

_FOLDER = "budget.private"  # no course can have a dot in its name
_COUNTS, _SPENDINGS, _TOTALS = (f"{_FOLDER}/{kind}" for kind in ("counts", "spendings", "totals"))


@dataclass(frozen=True)
class Count:
    """Students who were set aside for a course's next totals."""

    course: str
    time: float
    students: tuple[str, ...]  # their marks
    about: float  # how many, with noise


@dataclass(frozen=True)
class Spending:
    course: str
    time: float
    counts: tuple[str, ...]  # their digests
    totals: str  # a digest

    def read(self) -> SentTotals:
        return SentTotals.model_validate_json(Parts(_TOTALS).read(self.totals))


class Budget:
    """As it is now. A damaged file raises an error, since passing over it would count its students again."""

    def __init__(self) -> None:
        self.counts = _all(_COUNTS, Count)
        self.spendings = sorted(_all(_SPENDINGS, Spending).values(), key=lambda each: each.time)
        self.counted = {student for count in self.counts.values() for student in count.students}

    def waiting(self, course: str) -> dict[str, Count]:
        spent = {digest for each in self.spendings for digest in each.counts}
        return {digest: each for digest, each in self.counts.items() if each.course == course and digest not in spent}

    def spent_on(self, course: str) -> list[Spending]:
        return [each for each in self.spendings if each.course == course]


def mark_of(student: UUID) -> str:
    """The files outlive an erasure, so they hold no id."""
    return hashlib.sha256(b"budget" + student.bytes).hexdigest()[:32]


def note_count(count: Count) -> None:
    Parts(_COUNTS).save(pack(count))
    mirror_budget()


def note_spending(course: str, time: float, counts: tuple[str, ...], totals: SentTotals) -> None:
    digest = Parts(_TOTALS).save(totals.model_dump_json().encode()).digest
    Parts(_SPENDINGS).save(pack(Spending(course, time, counts, digest)))
    mirror_budget()


def mirror_budget() -> None:
    mirror(_COUNTS, _TOTALS, _SPENDINGS)  # a spending last, since it names the others


def _all(folder: str, kind: type[T]) -> dict[str, T]:
    try:
        digests = default_storage.listdir(folder)[1]
    except FileNotFoundError:
        return {}
    return {digest: unpack(Parts(folder).read(digest), kind) for digest in digests}
