"""A class's pages open to its tutors and to admins, and show only that class's assignments."""

import re
from functools import wraps
from typing import Any

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from server.accounts.models import Role
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.ids import RECORD_ID
from server.web.shared.roles import Page, PageRequest, only_for


def class_page(view: Page) -> Page:
    """Restricts a view to the class's tutors and admins, and passes it the `SchoolClass` in place of its key."""

    @only_for(Role.TUTOR, Role.ADMIN)
    @wraps(view)
    def with_class(request: PageRequest, school_class: int) -> HttpResponseBase:
        return view(request, get_object_or_404(SchoolClass.objects.visible_to(request.user), pk=school_class))

    return with_class


def address(school_class: SchoolClass, page: str, **query: Any) -> str:
    return reverse(f"classes:{page}", args=[school_class.pk], query=query)


def show(
    request: PageRequest, school_class: SchoolClass, template: str, shown: dict[str, Any], status: int = 200
) -> HttpResponse:
    return render(request, f"{template}.html", {"class": school_class} | shown, status=status)


def assignment_named(school_class: SchoolClass, id: str) -> Assignment:
    if not re.fullmatch(RECORD_ID, id):
        raise Http404
    return get_object_or_404(school_class.assignments.select_related("course", "follows"), pk=id)


def assignment_asked(request: PageRequest, school_class: SchoolClass, **kind: str) -> Assignment | None:
    """The class's assignment that the query names. If it names none, the latest of that `kind`, if any."""
    if id := request.GET.get("assignment"):
        return assignment_named(school_class, id)
    return school_class.assignments.filter(withdrawn=False, **kind).order_by("opens").last()
