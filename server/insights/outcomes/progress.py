"""Where each student of a class stands with one assignment."""

from dataclasses import dataclass
from functools import cache

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy

from notions.course.release import Release
from notions.learner.agenda import Stage, Task, task_of
from server.accounts.namesakes import shown_name
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.insights.outcomes.contacts import is_fresh
from server.insights.outcomes.homework import ScoredQuiz, first_quizzes
from server.insights.outcomes.sittings import StoredSitting, sittings_of
from server.traces.set_work import times_left


class WorkState(TextChoices):
    DONE = "done", gettext_lazy("Done")
    LATE = "late", gettext_lazy("Done late")
    BEGUN = "begun", gettext_lazy("Begun")
    WAITING = "waiting", gettext_lazy("Not started")
    NOT_DONE = "not-done", gettext_lazy("Not done")
    LEFT = "left", gettext_lazy("Left the class")
    UNHEARD = "unheard", gettext_lazy("Not heard from")


@dataclass(frozen=True)
class StudentProgress:
    student: int
    name: str
    username: str
    extra_minutes: int
    state: WorkState
    task: Task
    sittings: list[StoredSitting]  # at a test
    quizzes: dict[str, ScoredQuiz]  # on assigned chapters
    is_there: bool = True  # still in the class


def progress_of(
    assignment: Assignment, school_class: SchoolClass, release: Release | None, now: float
) -> list[StudentProgress]:
    """Each student's progress, sorted by name."""
    students = assignment.students_in(school_class)
    extra, contacts = assignment.extra_minutes(), dict(assignment.contacts.values_list("student", "time"))
    reopened, left = dict(assignment.reopenings.values_list("student", "until")), times_left(school_class)
    given = cache(assignment.as_given)
    if assignment.is_test:
        sittings, quizzes = sittings_of(assignment, school_class), {}
        ends = {student: [sitting.end for sitting in own if sitting.end] for student, own in sittings.items()}
    else:
        sittings, quizzes = {}, first_quizzes(assignment, school_class)
        ends = {student: [quiz.end for quiz in own.values()] for student, own in quizzes.items()}
    shown = {} if school_class.archived else extra  # a later tutor may have given it, on a test that they share
    found = []
    for pk, name, username in students.annotate(shown=shown_name()).values_list("pk", "shown", "username"):
        own = given(extra.get(pk, 0), reopened.get(pk, 0.0))
        task = task_of(own, ends.get(pk, []), now, release.outline.pools if release else None)
        state = _state(task, pk in sittings) or (WorkState.LEFT if pk in left and not own.is_late(left[pk]) else None)
        state = state or _silence(task, contacts.get(pk), now)
        found.append(
            StudentProgress(
                pk,
                name,
                username,
                shown.get(pk, 0),
                state,
                task,
                sittings.get(pk, []),
                quizzes.get(pk, {}),
                pk not in left,
            )
        )
    return found


def _state(task: Task, has_answers: bool) -> WorkState | None:
    if task.stage is Stage.DONE:
        return WorkState.LATE if task.late else WorkState.DONE
    return WorkState.BEGUN if has_answers or task.ends else None


def _silence(task: Task, contact: float | None, now: float) -> WorkState:
    """The state of a student with no work on the server. Unless they have synced, it may be on their phone."""
    if not task.assignment.sealed and (contact is None or not is_fresh(contact, task.assignment, now)):
        return WorkState.UNHEARD
    return WorkState.NOT_DONE if task.assignment.is_late(now) else WorkState.WAITING
