"""Opening a sitting, or finding the one that a student should go on with."""

import zlib

from django.db.models import QuerySet

from notions.course.release import Release
from notions.errors import Refused
from notions.language import _
from notions.learner import snapshot
from notions.learner.agenda import Task, task_of
from notions.learner.brief import Brief, Purpose
from notions.learner.records import Answer, SittingEnd, new_id, new_sealed_id
from notions.plain import converter, to_json
from notions.quiz.sitting import NO_QUESTIONS, Sitting
from notions.quiz.taking_tests import SchoolTime, admitted
from server.assignments.delivery import assignments_of
from server.courses.drafts import find_course
from server.sittings.agenda import given_in
from server.sittings.models import Opening
from server.sittings.rebuilding import Key, LoggedSitting, read, replayed_to
from server.traces import learners, log
from server.traces.models import Record
from server.traces.set_work import records_for

_MOST_KEPT = 10  # openings of one student in one course, and as many again of quizzes that were left
_SAME_LESSON = 3600.0  # seconds for which starting the same quiz again goes back to it


def running_test(student: int, course: str) -> LoggedSitting | None:
    logged = _latest(_openings(student, course).filter(running_test=True))
    if logged and logged.sitting.finished:  # on a server restored in mid-test, a phone sends the rest of it back
        Opening.objects.filter(pk=logged.key.id).update(running_test=False)
        return None
    return logged


def unfinished(student: int, course: str) -> LoggedSitting | None:
    """A test that is running, or else the latest quiz if it has not ended."""
    logged = running_test(student, course) or _latest(_openings(student, course))
    return logged if logged and not logged.sitting.finished else None


def left_quizzes(student: int, course: str) -> list[tuple[str, Brief]]:
    """The id and brief of each that has answers and no end, and is not the latest sitting. The latest first."""
    if not (earlier := list(_openings(student, course).values_list("id", "brief", "number")[1:])):
        return []
    since = Record.objects.filter(student=student, number__gt=min(number for _, _, number in earlier))
    kinds = set(since.filter(sitting__in=[id for id, _, _ in earlier]).values_list("sitting", "kind"))
    midway = (each for each in earlier if (each[0], Answer.kind) in kinds and (each[0], SittingEnd.kind) not in kinds)
    return [(id, converter.loads(brief, Brief)) for id, brief, _ in midway]


def start_quiz(student: int, at: learners.Replay, brief: Brief, now: float) -> str:
    """The id of the sitting to go to. Raises `Refused` if there is nothing to ask."""
    course = at.learner.release.manifest.course
    opening = _opening(new_id(), student, at, brief, now)
    with log.locked(student):
        same = _latest(_openings(student, course).filter(brief=opening.brief, started__gt=now - _SAME_LESSON))
        if logged := running_test(student, course) or (same if same and not same.sitting.finished else None):
            return logged.key.id
        return _keep(opening)


def start_test(student: int, at: learners.Replay, assignment: str, now: float) -> str:
    """The id of the sitting to go to. Raises `Refused` if the test is not open, or has been taken."""
    course = at.learner.release.manifest.course
    if sealed := any(each.id == assignment and each.sealed for each in given_in(student, at.learner.release, now)):
        at = _among_sealed_questions(student, at)
    with log.locked(student):
        if logged := running_test(student, course):
            return logged.key.id
        task = test_of(student, course, assignment, now)
        brief = admitted(task, SchoolTime(now, now))
        return _keep(_opening(new_sealed_id() if sealed else new_id(), student, at, brief, now))


def test_of(student: int, course: str, id: str, now: float) -> Task | None:
    for given in assignments_of(student, now):
        if (given.id, given.course) == (id, course) and given.is_test:
            return task_of(given, records_for(student, [given]), now)
    return None


def sealed_release(course: str) -> Release | None:
    return learners.live(find_course(course), sealed=True)


def _among_sealed_questions(student: int, at: learners.Replay) -> learners.Replay:
    """The student as their earlier sealed tests show them."""
    if not (release := sealed_release(at.learner.release.manifest.course)):
        raise Refused(_(NO_QUESTIONS))
    return learners.Replay(replayed_to(at.number, student, release, at.learner.grade), at.number)


def _openings(student: int, course: str) -> QuerySet[Opening]:
    return Opening.objects.filter(student=student, course=course).order_by("-started")


def _latest(openings: QuerySet[Opening]) -> LoggedSitting | None:
    return next((read(Key._make(row)) for row in openings.values_list(*Key._fields)[:1]), None)


def _opening(id: str, student: int, at: learners.Replay, brief: Brief, now: float) -> Opening:
    learner = at.learner
    sitting = Sitting.start(id, learner, brief, now)
    return Opening(
        id=sitting.id,
        student_id=student,
        course=learner.release.manifest.course,
        release=learner.release.id,
        grade=learner.grade,
        brief=to_json(brief),
        started=now,
        number=at.number,
        secret=new_id(),
        basis=learners.basis_of(learner.release, learner.grade),
        learner=zlib.compress(snapshot.freeze(learner), 1),
        running_test=brief.purpose is Purpose.TEST,
        deadline=sitting.deadline,
    )


def _keep(opening: Opening) -> str:
    older = set(_openings(opening.student_id, opening.course).values_list("pk", flat=True)[_MOST_KEPT - 1 :])
    left = {id for id, _ in left_quizzes(opening.student_id, opening.course)[:_MOST_KEPT]} if older else set()
    Opening.objects.filter(pk__in=older - left).delete()
    with learners.may_keep(opening.student_id, opening.number) as allowed:
        if not allowed:
            opening.basis, opening.learner = "", b""
        opening.save(force_insert=True)
    return opening.id
