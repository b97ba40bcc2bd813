"""The assignment that a class's page is about."""

import re

from django.http import Http404
from django.shortcuts import get_object_or_404

from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.ids import RECORD_ID
from server.web.shared.roles import PageRequest


def named(school_class: SchoolClass, id: str) -> Assignment:
    if not re.fullmatch(RECORD_ID, id):
        raise Http404
    return get_object_or_404(school_class.assignments.select_related("course", "follows"), pk=id)


def assignment_asked(request: PageRequest, school_class: SchoolClass, **kind: str) -> Assignment | None:
    """The class's assignment that the query names. If it names none, the latest of that `kind`, if any."""
    if id := request.GET.get("assignment"):
        return named(school_class, id)
    return school_class.assignments.filter(withdrawn=False, **kind).order_by("opens").last()
