"""One student's page, and one of their sittings."""

import time
from typing import Any

from django.http import Http404, HttpResponse

from notions.course.release import Release
from notions.learner.progress import past_sittings
from server.classes.models import SchoolClass
from server.insights.reports import bands
from server.insights.reports.sheets import StudentCard, sheet_of
from server.insights.reports.story import Known, Told, asked_in, known_notions, told
from server.traces.regrading import records_of
from server.traces.sittings import records_of_sitting, records_under, sitting_keys
from server.web.shared.asking import page_of, row_asked
from server.web.shared.downloads import csv_response
from server.web.shared.roles import PageRequest
from server.web.tutor.access import address
from server.web.tutor.reports import student_time
from server.web.tutor.reports.asked import UPDATING, chosen_student, freshness, report_page

_NOTIONS_A_PAGE = 12
_SITTINGS_A_PAGE = 12


@report_page("student")
def student(request: PageRequest, school_class: SchoolClass, release: Release) -> HttpResponse | dict[str, Any]:
    sheet = sheet_of(chosen_student(request, school_class), release, time.time(), "notions")
    (line,), course, known = sheet.lines, release.manifest.course, known_notions(sheet)
    if request.GET.get("csv") == "notions":
        return _notions_file(line, course, known)
    if request.GET.get("csv") in student_time.FILES:
        return student_time.download(request, line, release)
    if request.GET.get("csv") == "sittings":
        every = past_sittings(records_of(line.pk, course))
        return _sittings_file(line, course, [told(each, release.outline) for each in every])
    page = page_of(request, sitting_keys(line.pk, course), _SITTINGS_A_PAGE)
    sittings = past_sittings(records_under(line.pk, course, page))
    return freshness([sheet], address(school_class, "catch_up", course=course, student=line.pk)) | {
        **(student_time.sections(request, school_class, line, release) if line.current else {}),
        "student": line,
        "plan_address": address(school_class, "plan", course=course, student=line.pk),
        "notions": page_of(request, known, _NOTIONS_A_PAGE, "part"),
        "mastered": sum(each.level.band is bands.MASTERED for each in known),
        "low": sum(each.level.band is bands.LOW and not each.ahead for each in known),
        "not_started": int(sheet.syllabus.assessed.sum()) - len(known),
        "page": page,
        "sittings": [told(each, release.outline) for each in sittings],
    }


@report_page("sitting")
def sitting(request: PageRequest, school_class: SchoolClass, release: Release) -> dict[str, Any]:
    whose = row_asked(request, "student", school_class.students)
    for each in past_sittings(records_of_sitting(whose.pk, release.manifest.course, request.GET.get("sitting", ""))):
        return {"student": whose, "sitting": told(each, release.outline), "asked": asked_in(each, release)}
    raise Http404


def _notions_file(line: StudentCard, course: str, known: list[Known]) -> HttpResponse:
    header = ["Notion", "Unit", "Area", "Mastery (%)", "Questions answered", "Standing"]
    rows: list[list[object]] = [
        [notion.title, notion.unit, notion.area, level.percent, questions, level.band.words]
        for notion, level, questions, _ in known
    ]
    return csv_response(f"{line.name} {course} mastery", header, rows if line.current else [[*[None] * 5, UPDATING]])


def _sittings_file(line: StudentCard, course: str, sittings: list[Told]) -> HttpResponse:
    header = ["When", "Kind", "On", "Right", "Asked", "Finished", "Advice"]
    rows = (
        [each.when, each.kind, each.title, each.right, each.asked, "yes" if each.finished else "no", each.advice]
        for each in sittings
    )
    return csv_response(f"{line.name} {course} quizzes", header, rows)
