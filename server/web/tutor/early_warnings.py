"""A class's warnings with their track record, and the evidence for one student's."""

import time
from typing import Any

from django.http import HttpResponse

from notions.course.release import Release
from server.classes.models import SchoolClass
from server.insights.reports.class_cards import load_cards
from server.insights.warning.at_risk import ClassForecasts, StudentWarning, class_forecasts, explained, most_at_risk
from server.web.shared.params import page_of
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest
from server.web.tutor.reports.access import UPDATING, chosen_student, note_on, report_page, with_tools

_CASES_A_PAGE = 15


@report_page("warnings")
def warnings(request: PageRequest, school_class: SchoolClass, release: Release) -> HttpResponse | dict[str, Any]:
    students, now = school_class.students, time.time()
    watch = class_forecasts(school_class, students, with_tools(load_cards(students, release, now)), now)
    if "csv" in request.GET:
        return _file(watch)
    page = page_of(request, most_at_risk([watch]), _CASES_A_PAGE)
    return {"watch": watch, "page": page, "cases": explained(list(page)), "total": len(watch.standings)}


@report_page("warning")
def warning(request: PageRequest, school_class: SchoolClass, release: Release) -> dict[str, Any]:
    students, now = chosen_student(request, school_class), time.time()
    watch = class_forecasts(school_class, students, load_cards(students, release, now), now)
    (standing,) = watch.standings
    cases = explained([StudentWarning(watch, standing)]) if watch.judged else []
    return {"watch": watch, "student": standing.student, "case": next(iter(cases), None)}


def _file(watch: ClassForecasts) -> HttpResponse:
    header = ["Student", "Username", "Coming", "Expected level (%)", "Mean score so far (%)", "Reasons", "Note"]
    rows: list[list[object]] = []
    for case in explained(most_at_risk([watch])):
        student, reasons = case.standing.student, "; ".join(reason.words for reason in case.outlook.reasons)
        figures = case.worst.title, case.worst.percent, case.score
        rows.append(
            [
                student.name,
                student.username,
                *figures,
                reasons,
                note_on(student._replace(current=case.standing.current)),
            ]
        )
    waiting = (each.student for each in watch.standings if not each.has_figures)
    rows += [[student.name, student.username, *[None] * 4, UPDATING] for student in waiting]
    return csv_response(f"{watch.school_class.name} {watch.course} warnings", header, rows)
