"""Reads students' logs as statements, for a store or a file. A statement depends only on earlier records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from pydantic_core import to_json

from notions.learner.records import Answer, Regrade, SittingEnd
from server.accounts.models import Origin, Role, User
from server.infra.private_files import new_private_file
from server.integrations.xapi.names import Plain
from server.integrations.xapi.statements import Actor, Scope, Writer
from server.traces.log import last_numbers
from server.traces.models import Record, Records

_PAGE = 1000  # rows
_KINDS = (Answer.kind, SittingEnd.kind, Regrade.kind)
_TELL_EVERY = 100_000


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
    return User.objects.filter(role=Role.STUDENT, origin__in=origins).annotate(last=last_numbers()).order_by("pk")


def read(writer: Writer, stretch: Stretch, **only: object) -> Iterator[tuple[int, list[Plain]]]:
    """Each record's number and statements. `only` narrows the rows."""
    actor = Actor(writer.names.pseudonym(stretch.public_id), stretch.origin)
    log = Record.objects.filter(student=stretch.student, number__lte=stretch.last)
    flips, verdicts = _flips(log), dict[str, list[bool]]()  # by sitting
    for number, record in _records(log.filter(kind__in=_KINDS, **only), stretch.after):
        earlier = [flip for flip in flips.get(record.sitting, ()) if flip.number <= number]
        if isinstance(record, Regrade):
            if earlier and earlier[-1].number == number and writer.wants(earlier[-1].answer):
                yield number, _corrections(writer, actor, log, earlier)
        elif not writer.wants(record):
            continue
        elif isinstance(record, Answer):
            verdicts.setdefault(record.sitting, []).append(record.correct)
            yield number, [writer.answered(actor, record)]
        else:
            if not _are_all(given := verdicts.pop(record.sitting, []), record):
                given = _verdicts(log, record.sitting, number)
            yield number, [writer.completed(actor, _scored(record, given, earlier), len(earlier))]


def _corrections(writer: Writer, actor: Actor, log: Records, flips: list[_Flip]) -> list[Plain]:
    """For the last of a sitting's flips. A statement cannot change, so it is voided and another takes its place."""
    flip = flips[-1]
    answer = flip.answer
    said = [writer.voided(actor, answer, flip.edition - 1), writer.answered(actor, answer, flip.edition)]
    for end in _of_sitting(log, answer.sitting, flip.number):
        if isinstance(end, SittingEnd):
            scored = _scored(end, _verdicts(log, end.sitting, flip.number), flips)
            said += [writer.voided(actor, end, len(flips) - 1), writer.completed(actor, scored, len(flips))]
    return said


def _scored(end: SittingEnd, verdicts: list[bool], flips: list[_Flip]) -> SittingEnd:
    """By the server's verdicts. The device's count serves only where some answers are missing."""
    right = sum(verdicts) if _are_all(verdicts, end) else end.right
    return replace(end, right=right + sum(1 if flip.answer.correct else -1 for flip in flips))


def _are_all(verdicts: list[bool], end: SittingEnd) -> bool:
    return len(verdicts) >= end.asked - end.unanswered


def _verdicts(log: Records, sitting: str, before: int) -> list[bool]:
    return [record.correct for record in _of_sitting(log, sitting, before) if isinstance(record, Answer)]


def _of_sitting(log: Records, sitting: str, before: int) -> list[Answer | SittingEnd | Regrade]:
    return [record for _, record in _records(log.filter(kind__in=_KINDS, number__lt=before, sitting=sitting))]


def _flips(log: Records) -> dict[str, list[_Flip]]:
    """By sitting, oldest first."""
    flips: dict[str, list[_Flip]] = {}
    for number, regrade in _records(log.filter(kind=Regrade.kind)):
        assert isinstance(regrade, Regrade)
        own = [flip.answer for flip in flips.get(regrade.sitting, ()) if flip.answer.id == regrade.answer]
        stored = (first for _, first in _records(log.filter(kind=Answer.kind, uid=regrade.answer)))
        answer = own[-1] if own else next(stored, None)
        if isinstance(answer, Answer) and answer.correct != regrade.correct:
            now = replace(answer, version=regrade.version, correct=regrade.correct)
            flips.setdefault(regrade.sitting, []).append(_Flip(number, now, len(own) + 1))
    return flips


def _records(rows: Records, after: int = 0) -> Iterator[tuple[int, Answer | SittingEnd | Regrade]]:
    """In short queries, so that no read stays open while a store is waited for."""
    while True:
        page = list(rows.filter(number__gt=after).order_by("number")[:_PAGE].read_with("number"))
        yield from ((number, record) for record, number in page)
        if len(page) < _PAGE:
            return
        after = page[-1][1]


def statements(scope: Scope, course: str | None = None) -> Iterator[Plain]:
    writer, only = Writer(scope), {"course": course} if course else {}
    for pk, public_id, origin, last in logs(scope).filter(last__gt=0).values_list("pk", "public_id", "origin", "last"):
        for _, said in read(writer, Stretch(pk, public_id, origin, 0, last), **only):
            yield from said


def write_file(path: Path, scope: Scope, course: str | None, progress: Callable[[str], None]) -> int:
    """Writes the statements to a new file, one to a line, and returns how many there are."""
    count = 0
    with new_private_file(path) as file:
        for count, statement in enumerate(statements(scope, course), 1):
            file.write(to_json(statement) + b"\n")
            if count % _TELL_EVERY == 0:
                progress(f"Wrote {count:,} statements")
    return count
