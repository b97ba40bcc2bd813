"""What a student does in a sitting. Each move is decided on the log as it stands, and written only if it still does."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from notions.advice.result import closing_records
from notions.course.grading import Response
from notions.course.question import Question
from notions.errors import Refused
from notions.learner.records import Answer, Problem, Record, new_id
from notions.quiz.sitting import Sitting
from server.classes.enrolment import grade_of
from server.sittings.models import Opening
from server.sittings.rebuilding import LoggedSitting, read
from server.sittings.starting import running_test
from server.traces import log
from server.traces.allowance import append_today
from server.traces.regrading import regrade_arrivals

Move = Callable[[LoggedSitting], Sequence[Record]]

BELL_GRACE = 120.0  # seconds for a slow link. It could buy time on one question only.
_log = logging.getLogger("django.jobs")


def answer(logged: LoggedSitting, question: Question, response: Response, seconds: float, now: float) -> LoggedSitting:
    """Does nothing unless that question is still the one asked. Raises `Refused` to have it asked again."""

    def move(logged: LoggedSitting) -> list[Record]:
        sitting = logged.sitting
        return [sitting.answer(question, response, new_id(), now, seconds)] if _asks(sitting, question) else []

    return _make(logged, move, now)


def report(logged: LoggedSitting, question: Question, problem: Problem, note: str, now: float) -> LoggedSitting:
    def move(logged: LoggedSitting) -> list[Record]:
        sitting = logged.sitting
        is_answered = any(each.item == question.item for each in sitting.answers)
        is_new = question.item not in sitting.reported and (is_answered or _asks(sitting, question))
        return [sitting.report(question, problem, note, new_id(), now)] if is_new else []

    return _make(logged, move, now)


def note_entered(sitting: Sitting, response: Response) -> None:
    Opening.objects.filter(pk=sitting.id).update(entered=[sitting.question.item, response])


def hand_in(logged: LoggedSitting, now: float) -> LoggedSitting:
    """If the time has run out, what was entered by then counts, even if the browser has been silent since."""
    sitting = logged.sitting
    if not sitting.finished and sitting.deadline is not None and now >= sitting.deadline:
        item, response = Opening.objects.filter(pk=sitting.id).values_list("entered", flat=True).first() or ("", ())
        if item == sitting.question.item and response:
            with suppress(Refused):
                logged = answer(
                    logged, sitting.question, tuple(response), sitting.deadline - sitting.last_time, sitting.deadline
                )

    def move(logged: LoggedSitting) -> list[Record]:
        if logged.sitting.finished or not logged.sitting.is_test:
            return []
        stopped = logged.sitting.out_of_time(now)
        return closing_records(stopped)

    return _make(logged, move, now)


def end_overdue_tests(now: float) -> None:
    """For students who closed the page: their tutor should not have to wait for them to come back."""
    overdue = Opening.objects.filter(running_test=True, deadline__lt=now - BELL_GRACE)
    for student, course in overdue.values_list("student_id", "course"):
        try:
            if logged := running_test(student, course):
                hand_in(logged, now)
        except (Refused, Opening.DoesNotExist) as error:
            _log.error("A test whose time has run out could not be ended: %s", error)


def _asks(sitting: Sitting, question: Question) -> bool:
    return not sitting.finished and sitting.question.item == question.item


def _make(logged: LoggedSitting, move: Move, now: float) -> LoggedSitting:
    """The engine works outside the transaction, since on SQLite every other student would wait for it."""
    while records := move(logged):
        entries = _entries(records)
        after = _with(logged, entries)
        ends = after.sitting.finished and not logged.sitting.finished
        if ends and after.sitting.is_to_be_closed and after.sitting.stopped is None:
            entries += _entries(closing_records(after.sitting))
        if _write(logged, entries, now, ends_test=ends and logged.sitting.is_test):
            return _with(logged, entries)
        logged = read(logged.key)
    return logged


def _entries(records: Sequence[Record]) -> list[log.Entry]:
    return [log.entry(record, vouched=isinstance(record, Answer)) for record in records]


def _with(logged: LoggedSitting, entries: Sequence[log.Entry]) -> LoggedSitting:
    return replace(logged, own=(*logged.own, *(each.record for each in entries)), number=logged.number + len(entries))


def _write(logged: LoggedSitting, entries: Sequence[log.Entry], now: float, *, ends_test: bool) -> bool:
    """False if the log has grown since it was read: another click, tab or process may have got there first."""
    student, grade = logged.key.student_id, grade_of(logged.key.student_id)
    with log.locked(student):
        if log.last_number(student) > logged.number:
            return False
        append = log.append if logged.sitting.is_test else append_today  # a test has one go, and must always end
        append(student, entries, grade, now)
        regrade_arrivals(student, entries)
        if ends_test:
            Opening.objects.filter(pk=logged.key.id).update(running_test=False)
    return True
