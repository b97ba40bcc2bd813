"""The most missed questions."""

import time
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext_lazy

from irt.tracer import DAY
from notions.course.release import Release
from server.classes.models import SchoolClass
from server.insights.quality.responses import as_text
from server.insights.reports.class_cards import load_cards
from server.insights.reports.missed import Missed, explained, tallies
from server.web.shared.params import choice_asked, page_of
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest
from server.web.tutor.access import address
from server.web.tutor.reports.access import EARLIER, UPDATING, freshness, report_page

_PERIODS = {"": gettext_lazy("All time"), "30": gettext_lazy("Last 30 days"), "7": gettext_lazy("Last 7 days")}
_A_PAGE = 10
_HEADER = ("Question", "Chapter", "Text", "Missed", "Answered", "Skipped", "Right answer", "Commonest wrong answer")


@report_page("missed")
def missed(request: PageRequest, school_class: SchoolClass, release: Release) -> HttpResponse | dict[str, Any]:
    now, course = time.time(), release.manifest.course
    days = choice_asked(request, "days", _PERIODS)
    cards, since = load_cards(school_class.students, release, now, "firsts"), now - int(days) * DAY if days else None
    worst = tallies(cards, since)
    if "csv" in request.GET:
        note = EARLIER if cards.behind else ""
        note = f"Leaves out {len(cards.left_out)} of the students. {UPDATING}" if cards.left_out else note
        rows = [[*_row(each), note] for each in explained(cards, worst, since)]
        rows = rows or ([[*[None] * (len(_HEADER) + 2), note]] if note else [])
        return csv_response(
            f"{school_class.name} {course} most missed", [*_HEADER, "Gave it", "Needed help", "Note"], rows
        )
    page = page_of(request, worst, _A_PAGE)
    shown = {"page": page, "missed": explained(cards, list(page), since), "days": days, "periods": _PERIODS}
    return freshness([cards], address(school_class, "catch_up", course=course)) | shown


def _row(each: Missed) -> list[object]:
    question, counts = each.question, (each.tally.missed, each.tally.answered, each.skipped)
    return [
        question.id,
        each.chapter,
        question.shown_text,
        *counts,
        as_text(each.key),
        as_text(each.commonest),
        each.gave_it,
        len(each.helped),
    ]
