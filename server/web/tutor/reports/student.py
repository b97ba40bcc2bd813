"""One student's page, and one of their sittings."""

import time
from typing import Any

from django.http import Http404, HttpResponse

from notions.course.release import Release
from notions.learner.progress import past_sittings
from server.classes.models import SchoolClass
from server.insights.reports import bands
from server.insights.reports.class_cards import StudentCard, load_cards
from server.insights.reports.student_report import (
    NotionMastery,
    SittingSummary,
    answered_in,
    known_notions,
    summaries_of,
    summary_of,
)
from server.traces.regrading import records_of
from server.traces.sittings import records_of_sitting, records_under, sitting_keys
from server.web.shared.params import page_of, row_asked
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest
from server.web.tutor.access import address
from server.web.tutor.reports import student_timeline
from server.web.tutor.reports.access import UPDATING, chosen_student, freshness, report_page

_NOTIONS_A_PAGE = 12
_SITTINGS_A_PAGE = 12


@report_page("student")
def student(request: PageRequest, school_class: SchoolClass, release: Release) -> HttpResponse | dict[str, Any]:
    cards = load_cards(chosen_student(request, school_class), release, time.time(), "notions")
    (card,), course, known = cards.students, release.manifest.course, known_notions(cards)
    if request.GET.get("csv") == "notions":
        return _notions_file(card, course, known)
    if request.GET.get("csv") in student_timeline.FILES:
        return student_timeline.download(request, card, release)
    if request.GET.get("csv") == "sittings":
        return _sittings_file(card, course, summaries_of(records_of(card.pk, course), release.outline))
    page = page_of(request, sitting_keys(card.pk, course), _SITTINGS_A_PAGE)
    return freshness([cards], address(school_class, "catch_up", course=course, student=card.pk)) | {
        **(student_timeline.sections(request, school_class, card, release) if card.current else {}),
        "student": card,
        "plan_address": address(school_class, "plan", course=course, student=card.pk),
        "notions": page_of(request, known, _NOTIONS_A_PAGE, "part"),
        "mastered": sum(each.level.band is bands.MASTERED for each in known),
        "low": sum(each.level.band is bands.LOW and not each.ahead for each in known),
        "not_started": int(cards.syllabus.assessed.sum()) - len(known),
        "page": page,
        "sittings": summaries_of(records_under(card.pk, course, page), release.outline),
    }


@report_page("sitting")
def sitting(request: PageRequest, school_class: SchoolClass, release: Release) -> dict[str, Any]:
    whose = row_asked(request, "student", school_class.students)
    records = records_of_sitting(whose.pk, release.manifest.course, request.GET.get("sitting", ""))
    for each in past_sittings(records):
        summary = summary_of(each, release.outline, records)
        return {"student": whose, "sitting": summary, "asked": answered_in(each, release, records)}
    raise Http404


def _notions_file(card: StudentCard, course: str, known: list[NotionMastery]) -> HttpResponse:
    header = ["Notion", "Unit", "Area", "Mastery (%)", "Questions answered", "Standing"]
    rows: list[list[object]] = [
        [notion.title, notion.unit, notion.area, level.percent, questions, level.band.words]
        for notion, level, questions, _ in known
    ]
    return csv_response(f"{card.name} {course} mastery", header, rows if card.current else [[*[None] * 5, UPDATING]])


def _sittings_file(card: StudentCard, course: str, sittings: list[SittingSummary]) -> HttpResponse:
    header = ["When", "Kind", "On", "Right", "Asked", "Finished", "Advice", "With help"]
    rows = (
        [
            each.when,
            each.kind,
            each.title,
            each.right,
            each.asked,
            "yes" if each.finished else "no",
            each.advice,
            each.helped,
        ]
        for each in sittings
    )
    return csv_response(f"{card.name} {course} quizzes", header, rows)
