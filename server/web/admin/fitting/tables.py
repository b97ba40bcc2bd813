"""A table that is both shown and downloaded, from the same cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, NamedTuple, ParamSpec

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import formats, timezone, translation

from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_P = ParamSpec("_P")


class Column(NamedTuple):
    title: "StrOrPromise"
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


def english_downloads(
    view: Callable[Concatenate[PageRequest, _P], HttpResponse],
) -> Callable[Concatenate[PageRequest, _P], HttpResponse]:
    """A page's tables are in its reader's language, and its CSV files always in English."""

    @wraps(view)
    def answer(request: PageRequest, /, *arguments: _P.args, **named: _P.kwargs) -> HttpResponse:
        with translation.override("en" if "csv" in request.GET else translation.get_language()):
            return view(request, *arguments, **named)

    return answer


def download(request: HttpRequest, tables: Mapping[str, Table]) -> HttpResponse | None:
    """The table that `?csv=` names, if the request has one."""
    if (name := request.GET.get("csv")) is None:
        return None
    if not (table := tables.get(name)):
        raise Http404
    rows = ([_plain(_cell(each)) for each in row] for row in table.rows)
    return csv_response(table.title, [str(column.title) for column in table.columns], rows)


def _cell(value: object) -> RichCell:
    return value if isinstance(value, RichCell) else RichCell(value)


def _text(value: object, form: str) -> str:
    if isinstance(value, datetime):
        return formats.date_format(timezone.localtime(value), "j M Y, H:i")
    if value is None:
        return "–"
    if not form:
        return str(value)
    return format(value, form).replace("-", "−").replace(",", formats.get_format("THOUSAND_SEPARATOR"))


def _plain(cell: RichCell) -> object:
    if isinstance(cell.value, str):
        return " · ".join(filter(None, [cell.value, cell.tag, cell.note]))
    return round(cell.value, 5) if isinstance(cell.value, float) else cell.value
