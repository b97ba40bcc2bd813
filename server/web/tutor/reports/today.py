"""The first page. A tutor sees who needs help, across their classes."""

import time
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.insights.reports.class_cards import ClassCards, load_cards, releases_of
from server.insights.reports.needs import StudentNeed, most_in_need, needs_of
from server.web.shared.params import page_of
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest, only_for
from server.web.tutor.reports.access import UPDATING, freshness, note_on, with_tools

_NEEDS_A_PAGE = 8
_ELSEWHERE: dict[str, str] = {Role.STUDENT: "play:home", Role.EXPERT: "studio:courses", Role.ADMIN: "school:health"}


@only_for(*Role)
def overview(request: PageRequest) -> HttpResponse:
    if request.user.role in _ELSEWHERE:
        return redirect(_ELSEWHERE[request.user.role])
    by_class = cards_by_class(request.user, "notions")
    classes = {each: [needs_of(each, with_tools(cards)) for cards in card_sets] for each, card_sets in by_class.items()}
    courses = [course for own in classes.values() for course in own]
    needs = most_in_need(courses)
    if "csv" in request.GET:
        header = ["Student", "Username", "Class", "Course", "Low notions", "Notions judged", "Lowest", "Note"]
        behind = [
            [card.name, card.username, each.school_class.name, each.cards.release.outline.title, *[None] * 3, UPDATING]
            for each in courses
            for card in each.cards.left_out
        ]
        return csv_response("who needs help", header, [*map(_row, needs), *behind])
    shown = {
        "classes": classes,
        "page": page_of(request, needs, _NEEDS_A_PAGE),
        "begun": any(len(each.cards.entries) for each in courses),
        "many_courses": len({each.cards.release for each in courses}) > 1,
    }
    fresh = freshness([each.cards for each in courses], reverse("catch_up"))
    return render(request, "reports/today.html", shown | fresh)


def cards_by_class(tutor: User, part: str | None = None) -> dict[SchoolClass, list[ClassCards]]:
    classes, now = SchoolClass.objects.visible_to(tutor).current().order_by("grade", "name"), time.time()
    return {each: [load_cards(each.students, release, now, part) for release in releases_of(each)] for each in classes}


def _row(need: StudentNeed) -> list[Any]:
    student, lowest = need.student, "; ".join(f"{gap.notion.title} ({gap.percent}%)" for gap in need.lowest)
    place = need.school_class.name, need.cards.release.outline.title
    return [student.name, student.username, *place, need.low, need.judged, lowest, note_on(student)]
