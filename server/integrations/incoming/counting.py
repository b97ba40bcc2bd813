"""Keeps each student's log in line with their statements, whatever was voided, remapped, merged or restored."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from django_tasks import task

from notions.learner.records import OutsideAnswer
from notions.plain import fingerprint
from server.accounts.models import User
from server.classes.enrolment import grade_of
from server.integrations.incoming.models import Recount, Statement
from server.traces import log
from server.traces.derived import forget_what_followed

MOST_EACH = 10_000  # answers that count for one student, so that no tool can crowd their own work out of a replay
_SECONDS = 0.1  # of work, before other writers get a turn


def ask(students: Iterable[int | None]) -> None:
    """Call it in the transaction that changes what counts for them."""
    Recount.objects.bulk_create(Recount(student=pk) for pk in set(students) if pk)


@task(queue_name="schedule")
def count_statements() -> bool:
    """True if there is more to do."""
    until = time.monotonic() + _SECONDS
    while student := Recount.objects.order_by("pk").values_list("student", flat=True).first():
        if time.monotonic() > until:
            time.sleep(_SECONDS)  # SQLite has no queue for writers
            return True
        _recount(student)
    return False


def count_all() -> None:
    while count_statements.call():
        pass


def _recount(pk: int) -> None:
    with log.locked(pk):
        Recount.objects.filter(student=pk).delete()
        for student in User.objects.filter(pk=pk):
            held = set(student.records.filter(kind=OutsideAnswer.kind).values_list("uid", flat=True))
            wanted = _with_free_ids(pk, list(_records(pk)), held)
            if withdrawn := sorted(held - {each.id for each in wanted}):
                log.blank(pk, withdrawn)
                forget_what_followed(student)
            log.append(pk, [log.entry(each) for each in wanted if each.id not in held], grade_of(pk), time.time())


def _records(student: int) -> Iterator[OutsideAnswer]:
    own = Statement.objects.counting().filter(actor__student=student).order_by("pk")[:MOST_EACH]
    of_activity = (f"activity__{name}" for name in ("mark", "title", "course", "chapter", "notion"))
    for row in own.values_list("uid", "time", "correct", "source__key", "source__name", *of_activity):
        uid, at, correct, key, source, activity, title, course, chapter, notion = row
        yield OutsideAnswer(
            id=fingerprint([key, uid.hex, course, chapter, notion], 32),
            course=course,
            time=at,
            source=source,
            activity=activity.hex,
            title=title,
            chapter=chapter,
            notion=notion,
            correct=correct,
        )


def _with_free_ids(student: int, records: list[OutsideAnswer], held: set[str]) -> list[OutsideAnswer]:
    """A withdrawn record keeps its id, so one that counts again takes the next in a chain."""
    found: list[OutsideAnswer] = []
    while records:
        spent = set(log.known_ids(student, [each.id for each in records if each.id not in held]))
        found += (each for each in records if each.id not in spent)
        records = [replace(each, id=fingerprint(each.id, 32)) for each in records if each.id in spent]
    return found
