"""Who may open a student's page, and what every such page knows."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any
from urllib.parse import urlencode

from django.http import Http404
from django.http.response import HttpResponseBase
from django.urls import reverse

from notions.course.release import Release
from notions.learner.state import Learner
from server.accounts.models import Role, User
from server.classes.enrolment import grade_of
from server.courses.models import Course
from server.traces.learners import live, replayed
from server.web.shared.language import in_their_language
from server.web.shared.roles import Page, PageRequest, only_for


@dataclass(frozen=True)
class Study:
    """One student in one of their courses, for the length of a request."""

    student: User
    course: Course
    release: Release  # the live one
    now: float

    @cached_property
    def grade(self) -> int | None:
        return grade_of(self.student.pk)

    @cached_property
    def learner(self) -> Learner:
        return replayed(self.student.pk, self.release, self.grade).learner

    def address(self, page: str, **query: object) -> str:
        path = reverse(f"play:{page}", args=[self.course.slug])
        return f"{path}?{urlencode(query)}" if query else path


class StudyRequest(PageRequest):
    study: Study  # templates find it here


def for_students(view: Page) -> Page:
    return only_for(Role.STUDENT)(in_their_language(view))


def in_course(view: Callable[..., HttpResponseBase]) -> Page:
    """Turns the address's `course` into the view's second argument, a `Study`. Another's course is not found."""

    @for_students
    @wraps(view)
    def guarded(request: StudyRequest, course: str, **named: Any) -> HttpResponseBase:
        found = (
            Course.objects.visible_to(request.user).filter(slug=course).only("slug", "title").first()
            if course.isprintable()
            else None
        )
        if not found or not (release := live(found)):
            raise Http404
        request.study = Study(request.user, found, release, time.time())
        return view(request, request.study, **named)

    return guarded
