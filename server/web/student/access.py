"""Who may open a student's page."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from notions.language import _
from server.accounts.models import Role
from server.courses.models import Course
from server.sittings import moves, starting
from server.web.shared.language import in_their_language
from server.web.shared.roles import Page, PageRequest, only_for
from server.web.student.study import studies_of


def for_students(view: Page) -> Page:
    return only_for(Role.STUDENT)(in_their_language(view))


def in_course(view: Callable[..., HttpResponseBase]) -> Page:
    """Turns the address's `course` into the view's second argument, a `ServerStudy`. Another's course is not found."""

    @for_students
    @wraps(view)
    def guarded(request: PageRequest, course: str, **named: Any) -> HttpResponseBase:
        visible = Course.objects.visible_to(request.user)
        for study in studies_of(request.user, visible.filter(slug=course) if course.isprintable() else visible.none()):
            return view(request, study, **named)
        if course.isprintable() and request.user.past_courses.filter(course__slug=course).exists():
            if test := starting.running_test(request.user.pk, course):
                moves.hand_in(test, time.time())
            messages.info(request, _("Your class no longer takes that course. All your answers are kept."))
            return redirect(f"{reverse('play:home')}?all=1")
        raise Http404

    return guarded
