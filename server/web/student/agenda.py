"""What a student has been set, and the test that keeps the rest of a course from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from mobile_app.screens.glance import TaskCard
from mobile_app.screens.home import task_card
from notions.course.outline import Outline
from notions.learner.agenda import Task, agenda
from notions.quiz.taking_tests import Entry, SchoolTime, entry_to
from server.sittings.agenda import given_in, tasks_in
from server.sittings.moves import settle
from server.sittings.rebuilding import LoggedSitting
from server.sittings.starting import running_test
from server.traces.set_work import has_ended, records_for
from server.web.shared.roles import Page
from server.web.student.access import Study, StudyRequest, in_course


@dataclass(frozen=True)
class OpenTest:
    here: LoggedSitting | None  # in a browser
    elsewhere: Task | None


def tasks_of(study: Study) -> list[Task]:
    return tasks_in(study.student.pk, study.release, study.now)


def card_of(task: Task, now: float, outline: Outline | None) -> TaskCard:
    return task_card(task, SchoolTime(now, now), outline, timezone.get_default_timezone())


def open_test(study: Study) -> OpenTest | None:
    """One whose time has run out is handed in, without waiting to be opened."""
    student, now = study.student.pk, study.now
    if (logged := running_test(student, study.course.slug)) and not (logged := settle(logged, now)).sitting.finished:
        return OpenTest(logged, None)
    tests = [each for each in given_in(student, study.release, now) if each.is_test and not has_ended(student, each)]
    tasks = agenda(tests, records_for(student, tests), now)
    return next((OpenTest(None, task) for task in tasks if entry_to(task, SchoolTime(now, now)) is Entry.AGAIN), None)


def between_tests(view: Callable[..., HttpResponseBase]) -> Page:
    """As `in_course`, but closed during a test: mastery and advice move with each answer, and give its verdict away."""

    @in_course
    @wraps(view)
    def guarded(request: StudyRequest, study: Study) -> HttpResponseBase:
        return redirect(study.address("course")) if open_test(study) else view(request, study)

    return guarded
