"""The replies that pages share: a redirect with a message, a refusal, and a table as a CSV file."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.text import capfirst, slugify
from django.utils.timezone import localtime
from django_htmx.http import HttpResponseClientRedirect

from notions.errors import Refused, Stale
from notions.formats.folder.escaping import guarded
from server.infra.merging import Conflict
from server.web.shared.roles import PageRequest


def done(request: PageRequest, message: str, goal: str) -> HttpResponse:
    """Flashes the message and redirects. A form that htmx sent needs htmx's own redirect header."""
    messages.success(request, message)
    return HttpResponseClientRedirect(goal) if request.htmx else HttpResponseRedirect(goal)


def fields_of(request: HttpRequest) -> list[tuple[str, str]]:
    """What was posted, for a form that sends it again."""
    return [(name, each) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken" for each in values]


def confirmation(
    request: HttpRequest, question: str, lines: Iterable[str], button: str, back: str
) -> HttpResponse | None:
    """The page that says what a step takes away. None once it has been answered."""
    shown = {"question": question, "lines": list(lines), "button": button, "back": back, "fields": fields_of(request)}
    return None if "sure" in request.POST else render(request, "pages/confirm.html", shown)


def status_of(error: Refused) -> int:
    return HTTPStatus.CONFLICT if isinstance(error, Stale) else HTTPStatus.BAD_REQUEST


def refusal(error: Refused) -> tuple[dict[str, Any], int]:
    """The template context and the HTTP status for a refused form."""
    seen = {"drawn_from": error.seen} if isinstance(error, Conflict) else {}
    return {"error": capfirst(str(error))} | seen, status_of(error)


def csv_response(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> HttpResponse:
    """`name` has no suffix. Give numbers as numbers: a `str` is kept from running as a formula, and None is empty."""
    text = io.StringIO()
    with translation.override("en"):  # a lazy label is in English, like the rest of the file
        csv.writer(text).writerows(map(_cell, row) for row in (header, *rows))
    # Without the mark, Excel reads accented names in the machine's own code page.
    response = HttpResponse(codecs.BOM_UTF8 + text.getvalue().encode(errors="replace"), "text/csv; charset=utf-8")
    stem = slugify(name, allow_unicode=True)[:100] or "table"
    response["Content-Disposition"] = content_disposition_header(True, f"{stem}.csv") or ""
    return response


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return f"{localtime(value):%Y-%m-%d %H:%M}"
    # Some spreadsheets look past a leading tab or line break for a formula.
    return guarded(value.lstrip("\t\r\n")) if isinstance(value, str) else value
