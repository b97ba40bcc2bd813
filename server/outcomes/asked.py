"""The assignment that a page of results is about."""

from django.shortcuts import get_object_or_404

from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.pages.roles import PageRequest


def assignment_asked(request: PageRequest, school_class: SchoolClass, **kind: str) -> Assignment | None:
    """The one in the query, which must be this class's. With none named, the latest of that `kind`, if any."""
    own = school_class.assignments.select_related("course")
    if id := request.GET.get("assignment"):
        return get_object_or_404(own, pk=id if id.isalnum() else "")
    return own.filter(withdrawn=False, **kind).order_by("opens").last()
