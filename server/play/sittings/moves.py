"""What a student does in a sitting. Each move is decided on the log as it stands, and written only if it still does."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from notions.errors import Refused
from notions.grading import Response
from notions.plain import fingerprint
from notions.question import Question
from notions.records import Answer, Followed, Problem, ProblemReport, Record, new_id
from notions.taking import GRACE, may_report
from server.classes.enrolment import grade_of
from server.play.sittings.models import Opening
from server.play.sittings.rebuilding import Go, read
from server.play.sittings.showing import obstacle_to_showing
from server.play.sittings.starting import running_test
from server.traces import log
from server.traces.regrading import regrade_arrivals

Move = Callable[[Go], Sequence[Record]]

_log = logging.getLogger("django.jobs")


def ticket(go: Go, question: Question | Answer | ProblemReport) -> str:
    """Names a question in a form. Its id might say too much, and a sitting asks none twice."""
    return fingerprint([go.key.secret, question.item], 16)


def asked(go: Go) -> Question | None:
    return None if go.sitting.finished else go.sitting.release.question(go.step.pick.place)


def answered(go: Go, given: str) -> tuple[Answer, Question] | None:
    """The answer to the question with that ticket."""
    release = go.sitting.release
    own = (each for each in go.sitting.answers if ticket(go, each) == given)
    return next(((each, release.question(release.outline.bank.index[each.item])) for each in own), None)


def is_reported(go: Go, given: str) -> bool:
    return any(isinstance(record, ProblemReport) and ticket(go, record) == given for record in go.records)


def answer(go: Go, given: str, response_to: Callable[[Question], Response], shown: float, now: float) -> Go:
    """Does nothing unless the ticket is that of the question now asked. Raises `Refused` to have it asked again."""

    def move(go: Go) -> list[Record]:
        if not (question := _open_question(go, given, now)):
            return []
        seconds = now - min(max(go.sitting.last_time, shown), now)
        return [go.sitting.answer(question, response_to(question), new_id(), now, seconds)]

    return _make(go, move, now)


def report(go: Go, given: str, problem: Problem, note: str, now: float) -> Go:
    """Once for each question. If it has not been answered yet, another takes its place."""

    def move(go: Go) -> list[Record]:
        question = _open_question(go, given, now) if may_report(go.sitting) else None
        if not go.sitting.is_test and (done := answered(go, given)):
            question = done[1]
        if not question or is_reported(go, given):
            return []
        return [go.sitting.report(question, problem, note, new_id(), now)]

    return _make(go, move, now)


def hand_in(go: Go, now: float) -> Go:
    def move(go: Go) -> list[Record]:
        if go.sitting.finished or not go.sitting.is_test:
            return []
        stopped = go.sitting.out_of_time(now)
        return stopped.closing_records(stopped.result())

    return _make(go, move, now)


def follow(go: Go, chapter: str, rank: int, now: float) -> Go:
    def move(go: Go) -> list[Record]:
        if any(isinstance(record, Followed) and record.rank == rank for record in go.records):
            return []
        return [Followed(id=new_id(), course=go.key.course, time=now, sitting=go.key.id, chapter=chapter, rank=rank)]

    return _make(go, move, now)


def settle(go: Go, now: float) -> Go:
    """Ends a test whose time has run out, and sets aside any question that cannot be shown."""

    def move(go: Go) -> list[Record]:
        question = asked(go)
        if question and (obstacle := obstacle_to_showing(go.sitting.release, question)):
            return [go.sitting.report(question, Problem.CANNOT_SHOW, obstacle, new_id(), now)]
        return []

    if is_out_of_time(go, now):
        return hand_in(go, now)
    while (further := _make(go, move, now)) is not go:
        go = further
    return go


def is_out_of_time(go: Go, now: float) -> bool:
    return go.sitting.at(now).stopped is not None


def end_overdue_tests(now: float) -> None:
    """For students who closed the page: their tutor should not have to wait for them to come back."""
    overdue = Opening.objects.filter(running_test=True, deadline__lt=now - GRACE)
    for student, course in overdue.values_list("student_id", "course"):
        try:
            if go := running_test(student, course):
                settle(go, now)
        except (Refused, Opening.DoesNotExist) as error:
            _log.error("A test whose time has run out could not be ended: %s", error)


def _open_question(go: Go, given: str, now: float) -> Question | None:
    question = asked(go)
    return question if question and ticket(go, question) == given and not is_out_of_time(go, now - GRACE) else None


def _make(go: Go, move: Move, now: float) -> Go:
    """The engine works outside the transaction, since on SQLite every other student would wait for it."""
    while records := move(go):
        entries = _entries(records)
        after = _with(go, entries)
        ends = after.sitting.finished and not go.sitting.finished
        if ends and after.sitting.is_to_be_closed and after.sitting.stopped is None:
            entries += _entries(after.sitting.closing_records(after.step.result))
        if _write(go, entries, now, ends_test=ends and go.sitting.is_test):
            return _with(go, entries)
        go = read(go.key)
    return go


def _entries(records: Sequence[Record]) -> list[log.Entry]:
    return [log.entry(record, vouched=isinstance(record, Answer)) for record in records]


def _with(go: Go, entries: Sequence[log.Entry]) -> Go:
    return replace(go, bodies=(*go.bodies, *(each.body for each in entries)), number=go.number + len(entries))


def _write(go: Go, entries: Sequence[log.Entry], now: float, *, ends_test: bool) -> bool:
    """False if the log has grown since it was read: another click, tab or process may have got there first."""
    student, grade = go.key.student_id, grade_of(go.key.student_id)
    with log.locked(student):
        if log.last_number(student) > go.number:
            return False
        log.append(student, entries, grade, now)
        regrade_arrivals(student, entries)
        if ends_test:
            Opening.objects.filter(pk=go.key.id).update(running_test=False)
    return True
