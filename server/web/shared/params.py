"""Reading query and form parameters: rows by key, one of a few choices, or a page of a list."""

from collections.abc import Container, Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, QueryDict
from django.utils.translation import gettext

from notions.course.content import GRADES
from notions.errors import Refused

_ROWS_A_PAGE = 50

M = TypeVar("M", bound=Model)


def ticked(rows: QuerySet[M], sent: QueryDict, field: str) -> QuerySet[M]:
    """The rows whose primary keys were sent in `field`. Any other key is ignored."""
    return rows.filter(pk__in=[key for key in sent.getlist(field) if key.isdecimal() and len(key) < 18])


def chosen(rows: QuerySet[M], sent: QueryDict, field: str) -> M:
    if (row := ticked(rows, sent, field).first()) is None:
        raise Refused(_choose_one(field))
    return row


def _choose_one(field: str) -> str:
    return {
        "class": gettext("Choose a class from the list."),
        "course": gettext("Choose a course from the list."),
        "file": gettext("Choose a file from the list."),
        "step": gettext("Choose a step from the list."),
        "student": gettext("Choose a student from the list."),
        "tutor": gettext("Choose a tutor from the list."),
    }.get(field, gettext("Choose something from the list."))


def row_asked(request: HttpRequest, name: str, rows: QuerySet[M]) -> M:
    """The row whose primary key is the query parameter `name`, or else a 404."""
    if (row := ticked(rows, request.GET, name).first()) is None:
        raise Http404
    return row


def choice_asked(request: HttpRequest, name: str, choices: Container[str], usual: str = "") -> str:
    return asked if (asked := request.GET.get(name, usual)) in choices else usual


def page_of(
    request: HttpRequest, rows: Sequence[Any] | QuerySet[Any], size: int = _ROWS_A_PAGE, name: str = "page"
) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get(name))


def grade_in(sent: QueryDict) -> int:
    if (typed := sent.get("grade", "").strip()) not in map(str, GRADES):
        raise Refused(
            gettext("The grade is a whole number, from %(lowest)s to %(highest)s.")
            % {"lowest": GRADES[0], "highest": GRADES[-1]}
        )
    return int(typed)
