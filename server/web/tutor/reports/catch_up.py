"""Views that a page polls while its figures are out of date. Each call does a short step of the update."""

import time
from typing import Any

from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from server.accounts.models import Role
from server.classes.models import SchoolClass
from server.insights.renewal import note_viewed
from server.insights.reports import timeline
from server.insights.reports.class_cards import ClassCards, load_cards, releases_of
from server.insights.reports.renewal import step
from server.web.shared.roles import PageRequest, only_for
from server.web.tutor.access import class_page
from server.web.tutor.reports.access import chosen_release, chosen_student, freshness
from server.web.tutor.reports.today import cards_by_class

_TRACING = 0.1  # seconds


@class_page
@require_POST
def for_class(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    students = chosen_student(request, school_class) if "student" in request.GET else school_class.students
    note_viewed([school_class.pk])
    return _step(request, [load_cards(students, chosen_release(request, releases_of(school_class)), time.time())])


@only_for(Role.TUTOR)
@require_POST
def for_tutor(request: PageRequest) -> HttpResponse:
    by_class = cards_by_class(request.user)
    note_viewed([each.pk for each in by_class])
    return _step(request, [cards for card_sets in by_class.values() for cards in card_sets])


@class_page
@require_POST
def for_timeline(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    release = chosen_release(request, releases_of(school_class))
    (card,) = load_cards(chosen_student(request, school_class), release, time.time()).students
    so_far = timeline.advance(card.pk, release, card.grade, _TRACING)
    shown = {"tracing": request.get_full_path(), "so_far": so_far}
    return _reply(request, "reports/student/tracing.html", shown if so_far.taken < so_far.total else None)


def _step(request: PageRequest, card_sets: list[ClassCards]) -> HttpResponse:
    behind = step(card_sets)
    return _reply(
        request, "reports/step.html", freshness(card_sets, request.get_full_path(), behind) if behind else None
    )


def _reply(request: PageRequest, template: str, unfinished: dict[str, Any] | None) -> HttpResponse:
    back = request.POST.get("back", "")
    back = back if url_has_allowed_host_and_scheme(back, allowed_hosts=None) else "/"
    if not request.htmx:
        return HttpResponseRedirect(back)
    if not unfinished:
        return HttpResponse(status=204, headers={"HX-Trigger": "caught-up"})
    return render(request, template, unfinished | {"back": back})
