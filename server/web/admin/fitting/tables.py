"""A table that is both shown and downloaded, from the same cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import formats, timezone

from server.web.shared.replies import csv_response


class Column(NamedTuple):
    title: str
    form: str = ""  # how its numbers are written, such as ".0%"; empty for text


class RichCell(NamedTuple):
    """For a value that needs more than itself."""

    value: object
    link: str = ""
    note: str = ""
    tag: str = ""
    text: str = ""  # of a course, in Markdown


class Shown(NamedTuple):
    text: str
    is_number: bool
    cell: RichCell


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[object]]

    @property
    def shown(self) -> list[list[Shown]]:
        return [
            [
                Shown(_text(cell.value, form), bool(form), cell)
                for (_, form), cell in zip(self.columns, map(_cell, row), strict=True)
            ]
            for row in self.rows
        ]


def download(request: HttpRequest, tables: Mapping[str, Table]) -> HttpResponse | None:
    """The table that `?csv=` names, if the request has one."""
    if (name := request.GET.get("csv")) is None:
        return None
    if not (table := tables.get(name)):
        raise Http404
    rows = ([_plain(_cell(each)) for each in row] for row in table.rows)
    return csv_response(table.title, [column.title for column in table.columns], rows)


def _cell(value: object) -> RichCell:
    return value if isinstance(value, RichCell) else RichCell(value)


def _text(value: object, form: str) -> str:
    if isinstance(value, datetime):
        return formats.date_format(timezone.localtime(value), "j M Y, H:i")
    return "–" if value is None else format(value, form).replace("-", "−") if form else str(value)


def _plain(cell: RichCell) -> object:
    if isinstance(cell.value, str):
        return " · ".join(filter(None, [cell.value, cell.tag, cell.note]))
    return round(cell.value, 5) if isinstance(cell.value, float) else cell.value
