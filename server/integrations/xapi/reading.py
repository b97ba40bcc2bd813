"""Reads students' logs as statements, for a store or a file. A statement depends only on earlier records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from pydantic_core import to_json

from notions.learner.records import Answer, Regrade, SittingEnd, from_plain
from server.accounts.models import Origin, Role, User
from server.infra.private_files import new_private_file
from server.insights.outcomes.scoring import COLUMNS, Given, Score, Setting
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
    """A regrade that changed a verdict, or gave an answer its first."""

    number: int
    answer: Answer  # as it now stands
    edition: int


class _Row(NamedTuple):
    number: int
    record: Answer | SittingEnd | Regrade
    given: Given | None  # of an answer, with today's verdict
    was_known: bool  # its version, when it arrived


def logs(scope: Scope) -> "QuerySet[Any]":
    """The students in scope, each with the `last` number of their log."""
    origins = [Origin.PERSON] + [Origin.IMPORTED] * scope.imported + [Origin.SIMULATED] * scope.simulated
    return User.objects.filter(role=Role.STUDENT, origin__in=origins).annotate(last=last_numbers()).order_by("pk")


def read(writer: Writer, stretch: Stretch, **only: object) -> Iterator[tuple[int, list[Plain]]]:
    """Each record's number and statements. `only` narrows the rows."""
    actor = Actor(writer.names.pseudonym(stretch.public_id), stretch.origin)
    log = Record.objects.filter(student=stretch.student, number__lte=stretch.last)
    flips, begun = _flips(log), dict[str, list[Given]]()  # by sitting
    for row in _rows(log.filter(kind__in=_KINDS, **only), stretch.after):
        number, record = row.number, row.record
        own = flips.get(record.sitting, [])
        earlier = [flip for flip in own if flip.number <= number]
        if isinstance(record, Regrade):
            if earlier and earlier[-1].number == number and writer.wants(earlier[-1].answer):
                yield number, _corrections(writer, actor, log, own, earlier)
        elif not writer.wants(record):
            continue
        elif isinstance(record, Answer):
            begun.setdefault(record.sitting, []).append(given := _as_it_arrived(row, own))
            yield number, [writer.answered(actor, record, given.verdict)]
        else:
            answers = begun.pop(record.sitting, [])
            if all(each.position for each in answers):  # it began before the stretch
                answers = _answers(_of_sitting(log, record.sitting, number), own)
            yield number, [writer.completed(actor, record, _score(writer, record, answers, earlier), len(earlier))]


def _corrections(writer: Writer, actor: Actor, log: Records, own: list[_Flip], flips: list[_Flip]) -> list[Plain]:
    """For the last of `flips`, the sitting's `own` so far. A statement cannot change, so it is voided and replaced."""
    flip = flips[-1]
    answer, rows = flip.answer, _of_sitting(log, flip.answer.sitting, flip.number)
    said = [
        writer.voided(actor, answer, flip.edition - 1),
        writer.answered(actor, answer, answer.correct, flip.edition),
    ]
    for end in (row.record for row in rows if isinstance(row.record, SittingEnd)):
        score = _score(writer, end, _answers(rows, own), flips)
        said += [writer.voided(actor, end, len(flips) - 1), writer.completed(actor, end, score, len(flips))]
    return said


def _score(writer: Writer, end: SittingEnd, answers: list[Given], flips: list[_Flip]) -> Score:
    verdicts = {flip.answer.id: flip.answer.correct for flip in flips}
    now = [each._replace(verdict=verdicts[each.id]) if each.id in verdicts else each for each in answers]
    setting = Setting(end.course, end.sitting, end.purpose, end.chapter, end.assignment)
    return writer.scorer.score(setting, now, is_ended=True)


def _as_it_arrived(row: _Row, flips: list[_Flip]) -> Given:
    """The log holds the server's first verdict, unless the answer could not be graded then."""
    answer = row.record
    assert row.given
    assert isinstance(answer, Answer)
    is_late = not row.was_known and any(flip.answer.id == answer.id for flip in flips)
    return row.given._replace(verdict=None if is_late or row.given.verdict is None else answer.correct)


def _answers(rows: list[_Row], flips: list[_Flip]) -> list[Given]:
    return [_as_it_arrived(row, flips) for row in rows if row.given]


def _of_sitting(log: Records, sitting: str, before: int) -> list[_Row]:
    return list(_rows(log.filter(kind__in=_KINDS, number__lt=before, sitting=sitting)))


def _flips(log: Records) -> dict[str, list[_Flip]]:
    """By sitting, oldest first."""
    flips, met = dict[str, list[_Flip]](), set[str]()
    for number, regrade, *_ in _rows(log.filter(kind=Regrade.kind)):
        assert isinstance(regrade, Regrade)
        own = [flip.answer for flip in flips.get(regrade.sitting, ()) if flip.answer.id == regrade.answer]
        stored = (first.record for first in _rows(log.filter(kind=Answer.kind, uid=regrade.answer)))
        answer = own[-1] if own else next(stored, None)
        if not isinstance(answer, Answer):
            continue
        was_ungraded = answer.id not in met and answer.version == regrade.version  # or there would be nothing to say
        met.add(answer.id)
        if answer.correct != regrade.correct or was_ungraded:
            now = replace(answer, version=regrade.version, correct=regrade.correct)
            flips.setdefault(regrade.sitting, []).append(_Flip(number, now, len(own) + 1))
    return flips


def _rows(rows: Records, after: int = 0) -> Iterator[_Row]:
    """In short queries, so that no read stays open while a store is waited for."""
    while True:
        page = list(rows.filter(number__gt=after).order_by("number")[:_PAGE].plain_with("number", "version", *COLUMNS))
        for plain, number, version, *columns in page:
            (record,) = from_plain([plain])
            assert isinstance(record, Answer | SittingEnd | Regrade)
            yield _Row(number, record, Given.of(plain, *columns) if isinstance(record, Answer) else None, bool(version))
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
