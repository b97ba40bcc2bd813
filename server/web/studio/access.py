"""A course's studio opens to its experts and to admins."""

from functools import wraps
from typing import Any

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from server.accounts.models import Role
from server.courses.models import Course
from server.web.shared.roles import Page, PageRequest, only_for

LARGEST_FORM = 4_900_000  # bytes, under Django's own limit


def studio_page(view: Page) -> Page:
    """Restricts a view to the course's experts and admins, and passes it the `Course` in place of the slug."""

    @only_for(Role.EXPERT, Role.ADMIN)
    @wraps(view)
    def with_course(request: PageRequest, course: str, **named: str) -> HttpResponseBase:
        return view(request, get_object_or_404(Course.objects.edited_by(request.user), slug=course), **named)

    return with_course


def address(course: Course, page: str, **query: Any) -> str:
    return reverse(f"studio:{page}", args=[course.slug], query=query)


def show(request: PageRequest, course: Course, template: str, shown: dict[str, Any], status: int = 200) -> HttpResponse:
    media = reverse("studio:media", args=[course.slug])
    return render(request, f"studio/{template}.html", {"course": course, "media": media} | shown, status=status)
