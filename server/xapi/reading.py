"""Reads students' logs as statements, a page at a time. What a record says depends only on the records before it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery
from pydantic_core import from_json

from notions import records
from notions.records import Answer, Regrade, SittingEnd
from server.accounts.models import Origin, Role, User
from server.traces.models import Record
from server.xapi.names import Plain
from server.xapi.statements import Actor, Scope, Writer

_PAGE = 1000  # rows
_KINDS = (Answer.kind, SittingEnd.kind, Regrade.kind)


class Stretch(NamedTuple):
    """The part of one student's log that is past `after`, up to and including `last`."""

    student: int
    public_id: UUID
    origin: str
    after: int
    last: int


@dataclass(frozen=True)
class _Flip:
    """A regrade that changed a verdict."""

    number: int
    answer: Answer  # as it now stands
    edition: int


def logs(scope: Scope) -> "QuerySet[Any]":
    """The students in scope, each with the `last` number of their log."""
    origins = [Origin.PERSON] + [Origin.IMPORTED] * scope.imported + [Origin.SIMULATED] * scope.simulated
    last = Record.objects.filter(student=OuterRef("pk")).order_by("-number").values("number")[:1]
    return User.objects.filter(role=Role.STUDENT, origin__in=origins).annotate(last=Subquery(last)).order_by("pk")


def read(writer: Writer, stretch: Stretch, **only: object) -> Iterator[tuple[int, list[Plain]]]:
    """Each record's number and statements. `only` narrows the rows."""
    actor = Actor(writer.names.pseudonym(stretch.public_id), stretch.origin)
    log = Record.objects.filter(student=stretch.student, number__lte=stretch.last)
    flips = _flips(log)
    for number, record in _records(log.filter(kind__in=_KINDS, **only), stretch.after):
        earlier = [flip for flip in flips.get(record.sitting, ()) if flip.number <= number]
        if isinstance(record, Regrade):
            if earlier and earlier[-1].number == number and writer.wants(earlier[-1].answer):
                yield number, _corrections(writer, actor, log, earlier)
        elif writer.wants(record):
            if isinstance(record, Answer):
                yield number, [writer.answered(actor, record)]
            else:
                yield number, [writer.completed(actor, _rescored(record, earlier), len(earlier))]


def _corrections(writer: Writer, actor: Actor, log: QuerySet[Record], flips: list[_Flip]) -> list[Plain]:
    """For the last of a sitting's flips. A statement cannot change, so it is voided and another takes its place."""
    flip = flips[-1]
    answer = flip.answer
    said = [writer.voided(actor, answer, flip.edition - 1), writer.answered(actor, answer, flip.edition)]
    ends = log.filter(kind=SittingEnd.kind, course=answer.course, number__lt=flip.number)
    for _, end in _records(ends):
        if isinstance(end, SittingEnd) and end.sitting == answer.sitting:
            said.append(writer.voided(actor, end, len(flips) - 1))
            said.append(writer.completed(actor, _rescored(end, flips), len(flips)))
    return said


def _rescored(end: SittingEnd, flips: list[_Flip]) -> SittingEnd:
    return replace(end, right=end.right + sum(1 if flip.answer.correct else -1 for flip in flips)) if flips else end


def _flips(log: QuerySet[Record]) -> dict[str, list[_Flip]]:
    """By sitting, oldest first."""
    flips: dict[str, list[_Flip]] = {}
    for number, regrade in _records(log.filter(kind=Regrade.kind)):
        assert isinstance(regrade, Regrade)
        own = [flip.answer for flip in flips.get(regrade.sitting, ()) if flip.answer.id == regrade.answer]
        for answer in own[-1:] or [first for _, first in _records(log.filter(kind=Answer.kind, uid=regrade.answer))]:
            if isinstance(answer, Answer) and answer.correct != regrade.correct:
                now = replace(answer, version=regrade.version, correct=regrade.correct)
                flips.setdefault(regrade.sitting, []).append(_Flip(number, now, len(own) + 1))
    return flips


def _records(rows: QuerySet[Record], after: int = 0) -> Iterator[tuple[int, Answer | SittingEnd | Regrade]]:
    """In short queries, so that no read stays open while a store is waited for."""
    while True:
        page = list(rows.filter(number__gt=after).order_by("number").values_list("number", "body")[:_PAGE])
        for (number, _), record in zip(page, records.from_plain(from_json(body) for _, body in page), strict=True):
            assert isinstance(record, Answer | SittingEnd | Regrade)
            yield number, record
        if len(page) < _PAGE:
            return
        after = page[-1][0]
