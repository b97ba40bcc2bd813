"""Stores a source's statements. They count only once their actor and their activity are mapped."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from notions.errors import Refused
from server.accounts import ledger
from server.infra import clock
from server.infra.sql import batches
from server.integrations.incoming import counting
from server.integrations.incoming.models import Activity, Actor, Source, Statement
from server.integrations.incoming.statements import Person, Question, Said
from server.integrations.xapi.names import Names

MOST_A_DAY = 100_000  # new statements from one source, at the endpoint
_DAY = 86_400
_FEW = 20  # people, for whom a look-up each is quicker than reading the whole list of the erased


class Fate(StrEnum):
    ANSWER = "answers"
    VOIDING = "voidings"
    OTHER = "others"  # such as a page viewed
    REPEAT = "repeats"
    CONFLICT = "conflicts"  # an id that came before with other content
    DROPPED = "dropped"  # Cinq's own, an erased student's, or older than the retention period


class Conflict(Refused):
    pass


class DayIsFull(Refused):
    def __init__(self, now: float) -> None:
        super().__init__(f"A source may send {MOST_A_DAY:,} new statements a day. Keep the rest, and send it later.")
        self.seconds = _DAY - int(now % _DAY)


@transaction.atomic
def receive(source: Source, batch: Sequence[Said], now: float) -> None:
    """For the endpoint, which takes a batch whole or not at all."""
    fates = store(source, batch, now)
    if Fate.CONFLICT in fates:
        raise Conflict(f"The statement {batch[fates.index(Fate.CONFLICT)].id} came before, with other content.")
    counts, today = Counter(fates), int(now // _DAY)
    taken = counts[Fate.ANSWER] + counts[Fate.VOIDING] + counts[Fate.OTHER] + source.taken * (source.day == today)
    if taken > MOST_A_DAY:
        raise DayIsFull(now)
    Source.objects.filter(pk=source.pk).update(day=today, taken=taken)


@transaction.atomic
def store(source: Source, batch: Sequence[Said], now: float) -> list[Fate]:
    """Keeps those that are new, and tells what became of each."""
    source.lock()
    people = {each.person.mark: each.person for each in batch if each.person}
    actors = _by_mark(source.actors.select_for_update(), list(people))  # or an erasure might miss these statements
    fates = _fates(source, batch, _erased(people.keys() - actors.keys()), now)
    new = [each for each, fate in zip(batch, fates, strict=True) if fate in (Fate.ANSWER, Fate.VOIDING, Fate.OTHER)]
    answers = [(each.person, each.answer.question) for each in new if each.person and each.answer]
    _enter(Actor, source, actors, [person for person, _ in answers])
    activities = _by_mark(source.activities.all(), list({question.mark for _, question in answers}))
    _enter(Activity, source, activities, [question for _, question in answers])
    Statement.objects.bulk_create(_row(source, each, actors, activities, now) for each in new)
    students = [actors[person.mark].student_id for person, question in answers if activities[question.mark].course]
    for some in batches([each.voids for each in new if each.voids]):
        students += source.statements.filter(uid__in=some).values_list("actor__student", flat=True)
    counting.ask(students)
    Source.objects.filter(pk=source.pk).update(last_received=now)
    return fates


def _fates(source: Source, batch: Sequence[Said], erased: set[UUID], now: float) -> list[Fate]:
    home, oldest = Names.of_school().home, clock.trusted(now) - settings.RETENTION_DAYS * _DAY
    held: dict[UUID, str] = {}
    for some in batches([each.id for each in batch]):
        held |= source.statements.filter(uid__in=some).values_list("uid", "digest")

    def fate(said: Said) -> Fate:
        if said.id in held:
            return Fate.REPEAT if held[said.id] == said.digest else Fate.CONFLICT
        # An erased student's voiding is kept, since it names nobody and may be of another's answer.
        if said.person and (said.person.home == home or (said.person.mark in erased and not said.voids)):
            return Fate.DROPPED
        if said.answer and said.time is not None and said.time < oldest:
            return Fate.DROPPED
        held[said.id] = said.digest
        return Fate.ANSWER if said.answer else Fate.VOIDING if said.voids else Fate.OTHER

    return list(map(fate, batch))


def _erased(marks: set[UUID]) -> set[UUID]:
    return marks & ledger.erased_students() if len(marks) > _FEW else set(filter(ledger.is_erased, marks))


def _by_mark(rows: QuerySet[Any], marks: list[UUID]) -> dict[UUID, Any]:
    return {row.mark: row for some in batches(marks) for row in rows.filter(mark__in=some)}


def _enter(model: Any, source: Source, known: dict[UUID, Any], met: Sequence[Person | Question]) -> None:
    """Makes the rows that are not `known`, and adds them to it."""
    new = {each.mark: model(source=source, **each._asdict()) for each in met if each.mark not in known}
    model.objects.bulk_create(new.values())
    known |= new


def _row(
    source: Source, said: Said, actors: dict[UUID, Actor], activities: dict[UUID, Activity], now: float
) -> Statement:
    row = Statement(source=source, uid=said.id, digest=said.digest, received=now, time=now, voids=said.voids)
    if said.person and said.answer:
        row.actor, row.activity = actors[said.person.mark], activities[said.answer.question.mark]
        row.time, row.correct = min(said.time or now, now), said.answer.correct
    return row
