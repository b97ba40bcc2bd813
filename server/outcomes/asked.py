"""The assignment that a page of results is about."""

from server.assignments.models import Assignment
from server.assignments.pages import named
from server.classes.models import SchoolClass
from server.pages.roles import PageRequest


def assignment_asked(request: PageRequest, school_class: SchoolClass, **kind: str) -> Assignment | None:
    """The one in the query, which must be this class's. With none named, the latest of that `kind`, if any."""
    if id := request.GET.get("assignment"):
        return named(school_class, id)
    return school_class.assignments.filter(withdrawn=False, **kind).order_by("opens").last()
