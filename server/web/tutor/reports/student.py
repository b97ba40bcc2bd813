"""One student's page, and one of their sittings."""

import time
from typing import Any

from django.http import Http404, HttpResponse

from notions.course.release import Release
from server.classes.models import SchoolClass
from server.insights.reports import bands
from server.insights.reports.class_cards import StudentCard, load_cards
from server.insights.reports.outside_answers import outside_report
from server.insights.reports.student_report import (
    NotionMastery,
    SittingSummary,
    answered_in,
    known_notions,
    scored_sittings,
    summaries_of,
    summary_of,
)
from server.traces.models import Record
from server.traces.sittings import sitting_keys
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
    rows = Record.objects.log_of(card.pk).filter(course=course)
    if request.GET.get("csv") == "notions":
        return _notions_file(card, course, known, outside_report(rows, release.outline).sources)
    if request.GET.get("csv") in student_timeline.FILES:
        return student_timeline.download(request, card, release)
    if request.GET.get("csv") == "sittings":
        return _sittings_file(card, course, summaries_of(rows, release.outline))
    page = page_of(request, sitting_keys(card.pk, course), _SITTINGS_A_PAGE)
    notions, outside = page_of(request, known, _NOTIONS_A_PAGE, "part"), outside_report(rows, release.outline)
    return freshness([cards], address(school_class, "catch_up", course=course, student=card.pk)) | {
        **(student_timeline.sections(request, school_class, card, release) if card.current else {}),
        "student": card,
        "plan_address": address(school_class, "plan", course=course, student=card.pk),
        "notions": notions,
        "notion_rows": [(each, outside.sources.get(each.notion.id)) for each in notions],
        "outside": page_of(request, outside.answers, _SITTINGS_A_PAGE, "outside"),
        "mastered": sum(each.level.band is bands.MASTERED for each in known),
        "low": sum(each.level.band is bands.LOW and not each.ahead for each in known),
        "not_started": int(cards.syllabus.assessed.sum()) - len(known),
        "page": page,
        "sittings": summaries_of(rows.filter(sitting__in=list(page)), release.outline),
    }


@report_page("sitting")
def sitting(request: PageRequest, school_class: SchoolClass, release: Release) -> dict[str, Any]:
    whose = row_asked(request, "student", school_class.students)
    rows = Record.objects.log_of(whose.pk).filter(
        course=release.manifest.course, sitting=request.GET.get("sitting", "")
    )
    for each, helps, score in scored_sittings(rows):
        summary = summary_of(each, release.outline, helps, score)
        return {"student": whose, "sitting": summary, "asked": answered_in(each, release, helps, score)}
    raise Http404


def _notions_file(
    card: StudentCard, course: str, known: list[NotionMastery], tools: dict[str, list[str]]
) -> HttpResponse:
    header = ["Notion", "Unit", "Area", "Mastery (%)", "Questions answered", "Standing", "Other tools"]
    rows: list[list[object]] = [
        [
            notion.title,
            notion.unit,
            notion.area,
            level.percent,
            questions,
            level.band.words,
            ", ".join(tools.get(notion.id, ())),
        ]
        for notion, level, questions, _ in known
    ]
    return csv_response(
        f"{card.name} {course} mastery", header, rows if card.current else [[*[None] * 5, UPDATING, None]]
    )


def _sittings_file(card: StudentCard, course: str, sittings: list[SittingSummary]) -> HttpResponse:
    header = ["When", "Kind", "On", "Right", "Asked", "Finished", "Advice", "With help", "Not graded", "Not counted"]
    rows = (
        [
            each.when,
            each.kind,
            each.title,
            each.score.right,
            each.score.asked,
            "yes" if each.finished else "no",
            each.advice,
            each.helped,
            each.score.ungraded or None,
            each.score.uncounted or None,
        ]
        for each in sittings
    )
    return csv_response(f"{card.name} {course} quizzes", header, rows)
