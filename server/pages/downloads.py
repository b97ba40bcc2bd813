"""A page's table as a file that a spreadsheet opens."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from notions.formats.folder_spelling import guarded


def csv_response(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> HttpResponse:
    """`name` has no suffix. Give numbers as numbers: a `str` is kept from running as a formula, and None is empty."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cells, (header, *rows)))
    # Without the mark, Excel reads accented names in the machine's own code page.
    response = HttpResponse(codecs.BOM_UTF8 + text.getvalue().encode(errors="replace"), "text/csv; charset=utf-8")
    stem = slugify(name, allow_unicode=True)[:100] or "table"
    response["Content-Disposition"] = content_disposition_header(True, f"{stem}.csv") or ""
    return response


def _cells(row: Sequence[object]) -> list[object]:
    """Some spreadsheets look past a leading tab or line break for a formula."""
    return [guarded(cell.lstrip("\t\r\n")) if isinstance(cell, str) else cell for cell in row]
