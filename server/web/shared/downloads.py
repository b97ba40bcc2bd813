"""A page's table as a file that a spreadsheet opens."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.timezone import localtime

from notions.formats.folder.escaping import guarded


def csv_response(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> HttpResponse:
    """`name` has no suffix. Give numbers as numbers: a `str` is kept from running as a formula, and None is empty."""
    text = io.StringIO()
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
