"""The heat map."""

import time
from typing import Any

import numpy as np
from django.http import HttpResponse
from django.utils.translation import gettext

from notions.course.release import Release
from notions.learner.mastery import shown_percent
from server.classes.models import SchoolClass
from server.insights.reports import bands
from server.insights.reports.class_cards import ClassCards, load_cards
from server.insights.reports.heat_map import COLUMNS_A_PAGE, HeatMap, heat_map
from server.web.shared.params import page_of
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest
from server.web.tutor.access import address
from server.web.tutor.reports.access import freshness, note_on, report_page, with_tools


@report_page("mastery")
def mastery(request: PageRequest, school_class: SchoolClass, release: Release) -> HttpResponse | dict[str, Any]:
    cards = with_tools(load_cards(school_class.students, release, time.time(), "notions"))
    course = release.manifest.course
    scope = {name: request.GET[name] for name in ("area", "unit", "notion") if name in request.GET}
    heat = heat_map(cards, scope, request.GET.get("by"))
    lowest = request.GET.get("order", "lowest" if "notion" in scope else "") == "lowest"
    order = heat.lowest_first if lowest else list(range(len(cards.students)))
    if "csv" in request.GET:
        return _download(f"{school_class.name} {course} mastery", cards, heat, order)
    page = page_of(request, order)
    across = page_of(request, range(len(heat.columns)), COLUMNS_A_PAGE, "part")
    columns = [
        (heat.columns[n].title, address(school_class, "mastery", course=course, **heat.columns[n].scope))
        for n in across
    ]
    return freshness([cards], address(school_class, "catch_up", course=course)) | {
        "heat": heat,
        "has_tools": any(card.tools for card in cards.students),
        "scope": _named(release, scope),
        "lowest": lowest,
        "page": page,
        "across": across,
        "columns": columns,
        "averages": [heat.average(column) for column in across],
        "rows": [(cards.students[row], [heat.cell(row, column) for column in across.object_list]) for row in page],
    }


def _named(release: Release, scope: dict[str, str]) -> str:
    if "notion" in scope:
        return release.outline.notion_titles.get(scope["notion"], gettext("A notion that is not in this course"))
    return " › ".join(value or gettext("Other notions") for value in scope.values())


def _download(name: str, cards: ClassCards, heat: HeatMap, order: list[int]) -> HttpResponse:
    header = ["Student", "Username", "Note", *(f"{column.title} (%)" for column in heat.columns), "Unsure"]
    percents = np.vectorize(shown_percent, otypes=[object])(np.nan_to_num(heat.levels))
    percents[heat.questions == 0] = None

    def unsure(row: int) -> str:
        """The columns that the page marks with “?”, for want of answers."""
        cells = ((column.title, heat.cell(row, place)) for place, column in enumerate(heat.columns))
        return "; ".join(title for title, cell in cells if cell and cell.band is bands.UNSURE)

    lines = ((cards.students[row], [*percents[row].tolist(), unsure(row)]) for row in order)
    return csv_response(name, header, ([card.name, card.username, note_on(card), *own] for card, own in lines))
