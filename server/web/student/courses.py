"""A student's courses, and joining another class."""

import time

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from notions.language import N_, _
from server.classes.signing_up import join_class
from server.courses.models import Course
from server.traces.learners import live
from server.web.accounts.forms import RefusableForm, exact
from server.web.shared.roles import PageRequest
from server.web.student.access import Study, for_students
from server.web.student.agenda import card_of, tasks_of


class ClassCodeForm(RefusableForm):
    class_code = exact(N_("Class code"))


@for_students
def courses(request: PageRequest) -> HttpResponse:
    """A student who has only one goes straight to it, unless they asked for the list."""
    form, studies = ClassCodeForm.of(request), studies_of(request)
    if form.is_valid():
        with form.refusing():
            joined = join_class(request, form.cleaned_data["class_code"], request.user)
            messages.success(
                request, _("You are in {name}. Its courses will appear in My courses.").format(name=joined.name)
            )
            return redirect(f"{reverse('play:home')}?all=1")
    if len(studies) == 1 and not form.is_bound and "all" not in request.GET:
        return redirect(studies[0].address("course"))
    cards = [(each, [card_of(task, each.now, None) for task in tasks_of(each)]) for each in studies]
    return form.page(request, "play/courses.html", courses=cards)


def studies_of(request: PageRequest) -> list[Study]:
    releases = ((course, live(course)) for course in Course.objects.visible_to(request.user).order_by("title"))
    return [Study(request.user, course, release, time.time()) for course, release in releases if release]
