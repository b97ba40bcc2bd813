"""What a student does in a sitting. Each move is decided on the log as it stands, and written only if it still does."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from notions.advice.result import closing_records
from notions.course.grading import Response
from notions.course.question import Question
from notions.errors import Refused
from notions.learner.records import Answer, Followed, Problem, ProblemReport, Record, new_id
from notions.plain import fingerprint
from notions.quiz.taking_tests import GRACE, may_report
from server.classes.enrolment import grade_of
from server.sittings.models import Opening
from server.sittings.obstacles import obstacle_to_showing
from server.sittings.rebuilding import LoggedSitting, read
from server.sittings.starting import running_test
from server.traces import log
from server.traces.regrading import regrade_arrivals

Move = Callable[[LoggedSitting], Sequence[Record]]

_log = logging.getLogger("django.jobs")


def ticket(logged: LoggedSitting, question: Question | Answer | ProblemReport) -> str:
    """Names a question in a form. Its id might say too much, and a sitting asks none twice."""
    return fingerprint([logged.key.secret, question.item], 16)


def asked(logged: LoggedSitting) -> Question | None:
    return None if logged.sitting.finished else logged.sitting.release.question(logged.step.pick.place)


def answered(logged: LoggedSitting, given: str) -> tuple[Answer, Question] | None:
    """The answer to the question with that ticket."""
    release = logged.sitting.release
    own = (each for each in logged.sitting.answers if ticket(logged, each) == given)
    return next(((each, release.question(release.outline.bank.index[each.item])) for each in own), None)


def is_reported(logged: LoggedSitting, given: str) -> bool:
    return any(isinstance(record, ProblemReport) and ticket(logged, record) == given for record in logged.records)


def answer(
    logged: LoggedSitting, given: str, response_to: Callable[[Question], Response], shown: float, now: float
) -> LoggedSitting:
    """Does nothing unless the ticket is that of the question now asked. Raises `Refused` to have it asked again."""

    def move(logged: LoggedSitting) -> list[Record]:
        if not (question := _open_question(logged, given, now)):
            return []
        seconds = now - min(max(logged.sitting.last_time, shown), now)
        return [logged.sitting.answer(question, response_to(question), new_id(), now, seconds)]

    return _make(logged, move, now)


def report(logged: LoggedSitting, given: str, problem: Problem, note: str, now: float) -> LoggedSitting:
    """Once for each question. If it has not been answered yet, another takes its place."""

    def move(logged: LoggedSitting) -> list[Record]:
        question = _open_question(logged, given, now) if may_report(logged.sitting) else None
        if not logged.sitting.is_test and (done := answered(logged, given)):
            question = done[1]
        if not question or is_reported(logged, given):
            return []
        return [logged.sitting.report(question, problem, note, new_id(), now)]

    return _make(logged, move, now)


def hand_in(logged: LoggedSitting, now: float) -> LoggedSitting:
    def move(logged: LoggedSitting) -> list[Record]:
        if logged.sitting.finished or not logged.sitting.is_test:
            return []
        stopped = logged.sitting.out_of_time(now)
        return closing_records(stopped)

    return _make(logged, move, now)


def follow(logged: LoggedSitting, chapter: str, rank: int, now: float) -> LoggedSitting:
    def move(logged: LoggedSitting) -> list[Record]:
        if any(isinstance(record, Followed) and record.rank == rank for record in logged.records):
            return []
        return [
            Followed(id=new_id(), course=logged.key.course, time=now, sitting=logged.key.id, chapter=chapter, rank=rank)
        ]

    return _make(logged, move, now)


def settle(logged: LoggedSitting, now: float) -> LoggedSitting:
    """Ends a test whose time has run out, and sets aside any question that cannot be shown."""

    def move(logged: LoggedSitting) -> list[Record]:
        question = asked(logged)
        if question and (obstacle := obstacle_to_showing(logged.sitting.release, question)):
            return [logged.sitting.report(question, Problem.CANNOT_SHOW, obstacle, new_id(), now)]
        return []

    if is_out_of_time(logged, now):
        return hand_in(logged, now)
    while (further := _make(logged, move, now)) is not logged:
        logged = further
    return logged


def is_out_of_time(logged: LoggedSitting, now: float) -> bool:
    return logged.sitting.at(now).stopped is not None


def end_overdue_tests(now: float) -> None:
    """For students who closed the page: their tutor should not have to wait for them to come back."""
    overdue = Opening.objects.filter(running_test=True, deadline__lt=now - GRACE)
    for student, course in overdue.values_list("student_id", "course"):
        try:
            if logged := running_test(student, course):
                settle(logged, now)
        except (Refused, Opening.DoesNotExist) as error:
            _log.error("A test whose time has run out could not be ended: %s", error)


def _open_question(logged: LoggedSitting, given: str, now: float) -> Question | None:
    question = asked(logged)
    return (
        question if question and ticket(logged, question) == given and not is_out_of_time(logged, now - GRACE) else None
    )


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
        log.append(student, entries, grade, now)
        regrade_arrivals(student, entries)
        if ends_test:
            Opening.objects.filter(pk=logged.key.id).update(running_test=False)
    return True
