"""The list of a person's courses, and making a new one."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from server.accounts.models import Origin, Role, User
from server.courses.creating import create_course
from server.courses.models import Course
from server.pages.replies import done
from server.pages.roles import PageRequest, only_for
from server.releases.models import live_release
from server.studio.access import address
from server.studio.writing.course_form import CourseForm
from server.traces.models import Record


@only_for(Role.EXPERT, Role.ADMIN)
def courses(request: PageRequest) -> HttpResponse:
    form = CourseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        course = create_course(form.cleaned_data["title"], form.cleaned_data["language"], request.user)
        message = "Your course is made. Add a chapter, or import the questions that you have."
        return done(request, message, address(course, "chapters"))
    rows = Course.objects.edited_by(request.user).defer("media").order_by("title")
    shown = {"courses": [_summary(course) for course in rows], "form": form}
    return render(request, "studio/courses.html", shown, status=400 if form.is_bound else 200)


def _summary(course: Course) -> dict[str, Any]:
    counts = {"chapters": course.chapters.count(), "questions": course.questions.count()}
    simulated = Record.objects.filter(course=course.slug, student__in=User.objects.filter(origin=Origin.SIMULATED))
    shown = {"slug": course.slug, "title": course.title, "live": live_release(course), "simulated": simulated.exists()}
    return shown | counts
