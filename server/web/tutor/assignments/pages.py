"""The pages that show a class's assignments, and the buttons on them."""

import time

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST, require_safe

from notions.errors import Refused
from server.assignments import cautions, setting
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.learners import live
from server.web.shared.downloads import csv_response
from server.web.shared.params import page_of
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest
from server.web.templatetags.school_time import at_school
from server.web.tutor.access import address, class_page, show
from server.web.tutor.assignments.access import named
from server.web.tutor.assignments.listing import AssignmentRow, rows_of, state_of

_COLUMNS = ("title", "kind", "course", "state", "opens", "closes", "students", "finished")


@class_page
@require_safe
def assignments(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    rows = rows_of(school_class, time.time())
    if "csv" in request.GET:
        return csv_response(f"{school_class.name} assignments", _COLUMNS, map(_cells, rows))
    shown = {"page": page_of(request, rows), "has_a_course": school_class.courses.filter(releases__live=True).exists()}
    return show(request, school_class, "assignments/list", shown)


@class_page
@require_safe
def assignment(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    if "assignment" not in request.GET:
        return HttpResponseRedirect(address(school_class, "assignments"))
    shown = named(school_class, request.GET["assignment"])
    release = live(shown.course)
    theirs = shown.classes.filter(pk__in=SchoolClass.objects.visible_to(request.user))
    facts = {
        "assignment": shown,
        "state": state_of(shown, time.time()),
        "chapters": [setting.chapter_title(release, chapter) for chapter in shown.chapters],
        "classes": theirs.order_by("key"),
        "chosen": None if shown.everyone else shown.students_in(school_class).order_by("name"),
        "extra_times": shown.extra_times.filter(student__classes__in=theirs.current())
        .values_list("student__name", "minutes", "student")
        .order_by("student__name")
        .distinct(),
        "pre_test": school_class.assignments.filter(pk=shown.follows_id or "").first(),
        "post_tests": school_class.assignments.filter(follows=shown, withdrawn=False).order_by("opens"),
        "cautions": list(cautions.cautions(shown, release)) if release else [],
        "first": cautions.first_question(shown, release) if release and shown.is_test else None,
        "media": address(school_class, "media", course=shown.course.slug),
        "why_fixed": setting.why_fixed(request.user, school_class, shown),
    }
    return show(request, school_class, "assignments/assignment", facts)


@class_page
@require_POST
def act(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    if "assignment" not in request.GET:
        return HttpResponseRedirect(address(school_class, "assignments"))
    changed = named(school_class, request.GET["assignment"])
    goal = address(school_class, "assignment", assignment=changed.pk)
    try:
        if reason := setting.why_fixed(request.user, school_class, changed):
            raise Refused(reason)
        return done(request, _do(request.POST.get("action"), changed), goal)
    except Refused as error:
        messages.error(request, str(error))
        return HttpResponseRedirect(goal)


def _do(action: str | None, changed: Assignment) -> str:
    match action:
        case "close":
            setting.close(changed, time.time())
            return "Closed. Work that is finished from now on is kept, and marked late. To reopen it, edit its times."
        case "withdraw":
            setting.withdraw(changed)
            return "Withdrawn. It leaves each phone at its next sync, and the answers so far are kept."
        case "restore":
            setting.withdraw(changed, withdrawn=False)
            return "It returns to each phone at its next sync."
    raise Refused("Nothing was changed. Use one of the buttons below.")


def _cells(row: AssignmentRow) -> tuple[object, ...]:
    each = row.assignment
    times = (None if time is None else at_school(time) for time in (each.opens, each.closes))
    return each.title, each.kind, each.course.title, row.state.value, *times, row.students, row.finished
