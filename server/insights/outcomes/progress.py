"""Where each student of a class stands with one assignment."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy

from notions.course.release import Release
from notions.learner.agenda import Stage, Task, task_of, without_skipped_quizzes
from notions.learner.records import Regrade, SittingEnd
from notions.learner.regrades import regraded
from server.accounts.namesakes import shown_name
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.insights.outcomes.contacts import is_fresh
from server.insights.outcomes.sittings import StoredSitting, sittings_of
from server.traces.models import Record, Records
from server.traces.set_work import answers_if_scoreless, records_open_to, times_left

Owned = tuple[Any, ...]  # a record, and its student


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
        sittings = sittings_of(assignment, school_class)
        ends = {student: [sitting.end for sitting in own if sitting.end] for student, own in sittings.items()}
    else:
        sittings, ends = {}, first_quizzes(assignment, school_class)
    shown = {} if school_class.archived else extra  # a later tutor may have given it, on a test that they share
    found = []
    for pk, name, username in students.annotate(shown=shown_name()).values_list("pk", "shown", "username"):
        own = given(extra.get(pk, 0), reopened.get(pk, 0.0))
        task = task_of(own, ends.get(pk, []), now, release.outline.pools if release else None)
        state = _state(task, pk in sittings) or (WorkState.LEFT if pk in left and not own.is_late(left[pk]) else None)
        state = state or _silence(task, contacts.get(pk), now)
        found.append(
            StudentProgress(pk, name, username, shown.get(pk, 0), state, task, sittings.get(pk, []), pk not in left)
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


def first_quizzes(assignment: Assignment, school_class: SchoolClass) -> dict[int, list[SittingEnd]]:
    """By student, the end of their first quiz on each chapter since the opening, with its score as regraded."""
    since = Record.objects.filter(course=assignment.course.slug, time__gte=assignment.opens)
    students = assignment.students_in(school_class).values("pk")
    rows = since & records_open_to(school_class)
    rows = rows.filter(kind=SittingEnd.kind, student__in=students, chapter__in=assignment.chapters)
    left = times_left(school_class)
    every = [(end, student) for end, student in rows.read_with("student") if end.time <= left.get(student, math.inf)]
    all_ends = [end for end, _ in every]
    answers = answers_if_scoreless(Record.objects.filter(student__in=students), all_ends)
    tried = {record.id for record in without_skipped_quizzes([*all_ends, *answers])}
    latest_first = sorted((owned for owned in every if owned[0].id in tried), key=lambda owned: -owned[0].time)
    ends = {(student, end.chapter, end.purpose): (end, student) for end, student in latest_first}.values()
    logs = defaultdict(list)
    for record, student in [*ends, *_corrections(since, {end.sitting for end, _ in ends})]:
        logs[student].append(record)
    return {student: [each for each in regraded(log) if isinstance(each, SittingEnd)] for student, log in logs.items()}


def _corrections(since: Records, sittings: set[str]) -> list[Owned]:
    """The regrades in those sittings, and the answers that they concern."""
    regrades = [owned for owned in since.filter(kind=Regrade.kind).read_with("student") if owned[0].sitting in sittings]
    students, ids = {student for _, student in regrades}, {regrade.answer for regrade, _ in regrades}
    return [*regrades, *Record.objects.filter(student__in=students, uid__in=ids).read_with("student")]
