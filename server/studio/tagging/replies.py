"""What the tagging pages share in reading a request and answering it."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.urls import reverse
from django.utils.text import capfirst

from notions.errors import Refused
from notions.plain import fingerprint
from server.courses.editing import Stale
from server.courses.models import Course
from server.pages.roles import PageRequest

_ROWS_A_PAGE = 50


def address(name: str, course: Course, **query: str | Sequence[str]) -> str:
    return reverse(f"studio:{name}", args=[course.slug]) + (f"?{urlencode(query, doseq=True)}" if query else "")


def refusal(error: Refused) -> tuple[dict[str, Any], int]:
    """What to show, and with which status."""
    return {"error": capfirst(str(error))}, HTTPStatus.CONFLICT if isinstance(error, Stale) else HTTPStatus.BAD_REQUEST


def page_of(request: PageRequest, rows: Sequence[Any]) -> "Page[Any]":
    return Paginator(rows, _ROWS_A_PAGE).get_page(request.GET.get("page"))


def selection(ids: Sequence[str]) -> str:
    """Stands for every row that a search finds, on whichever page."""
    return fingerprint(sorted(ids))


def ticked(request: PageRequest, found: Sequence[str], known: dict[str, Any], noun: str) -> list[str]:
    """The ids that a list's form names: its ticked rows, or all that were `found`."""
    if everything := request.POST.get("everything"):
        if everything != selection(found):
            raise Stale("The list has changed since it was drawn, so nothing was done. Check it, then try again.")
        return list(found)
    ids = request.POST.getlist("ticked")
    if not ids:
        raise Refused(f"Tick at least one {noun} first.")
    if not set(ids) <= known.keys():
        raise Stale(f"Someone has removed a ticked {noun}, so nothing was done. Check the list, then try again.")
    return ids
