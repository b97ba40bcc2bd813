"""What a student has been set, and the test that keeps the rest of a course from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from notions.agenda import Task, agenda
from notions.assignment import Assignment
from notions.glance import TaskCard
from notions.glancing import task_card
from notions.outline import Outline
from notions.release import Release
from notions.taking_tests import Entry, SchoolTime, entry_to
from server.assignments.delivery import assignments_of
from server.pages.roles import Page
from server.play.access import Study, StudyRequest, in_course
from server.play.sittings.moves import settle
from server.play.sittings.rebuilding import LoggedSitting
from server.play.sittings.starting import running_test
from server.traces.set_work import has_ended, records_for


@dataclass(frozen=True)
class OpenTest:
    here: LoggedSitting | None  # in a browser
    elsewhere: Task | None


def tasks_of(study: Study) -> list[Task]:
    return tasks_in(study.student.pk, study.release, study.now)


def tasks_in(student: int, release: Release, now: float) -> list[Task]:
    """The most pressing first."""
    given = _given(student, release, now)
    return agenda(given, records_for(student, given), now, release.outline.pools) if given else []


def card_of(task: Task, now: float, outline: Outline | None) -> TaskCard:
    return task_card(task, SchoolTime(now, now), outline, timezone.get_default_timezone())


def open_test(study: Study) -> OpenTest | None:
    """One whose time has run out is handed in, without waiting to be opened."""
    student, now = study.student.pk, study.now
    if (logged := running_test(student, study.course.slug)) and not (logged := settle(logged, now)).sitting.finished:
        return OpenTest(logged, None)
    tests = [each for each in _given(student, study.release, now) if each.is_test and not has_ended(student, each)]
    tasks = agenda(tests, records_for(student, tests), now)
    return next((OpenTest(None, task) for task in tasks if entry_to(task, SchoolTime(now, now)) is Entry.AGAIN), None)


def between_tests(view: Callable[..., HttpResponseBase]) -> Page:
    """As `in_course`, but closed during a test: mastery and advice move with each answer, and give its verdict away."""

    @in_course
    @wraps(view)
    def guarded(request: StudyRequest, study: Study) -> HttpResponseBase:
        return redirect(study.address("course")) if open_test(study) else view(request, study)

    return guarded


def _given(student: int, release: Release, now: float) -> list[Assignment]:
    return [each for each in assignments_of(student, now) if each.course == release.manifest.course]
