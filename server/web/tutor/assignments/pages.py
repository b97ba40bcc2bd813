"""A class's assignments: the list, with the pressing ones first, each one's page, and the buttons on it."""

import time
from dataclasses import dataclass
from enum import StrEnum

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST, require_safe

from notions.errors import Refused
from server.assignments import cautions, setting
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.learners import live
from server.traces.set_work import records_open_to
from server.web.shared.params import page_of
from server.web.shared.replies import csv_response, done
from server.web.shared.roles import PageRequest
from server.web.templatetags.school_time import at_school
from server.web.tutor.access import address, assignment_named, class_page, show

_COLUMNS = ("title", "kind", "course", "state", "opens", "closes", "students", "finished")


class AssignmentState(StrEnum):
    OPEN = "Open"
    UPCOMING = "To come"
    CLOSED = "Closed"
    WITHDRAWN = "Withdrawn"


@dataclass(frozen=True)
class AssignmentRow:
    assignment: Assignment
    state: AssignmentState
    students: int
    finished: int | None  # counted for open tests only: the rest have their own page


def state_of(assignment: Assignment, now: float) -> AssignmentState:
    if assignment.withdrawn:
        return AssignmentState.WITHDRAWN
    if now < assignment.opens:
        return AssignmentState.UPCOMING
    return AssignmentState.CLOSED if assignment.closes is not None and now > assignment.closes else AssignmentState.OPEN


def rows_of(school_class: SchoolClass, now: float) -> list[AssignmentRow]:
    states = {each: state_of(each, now) for each in school_class.assignments.select_related("course")}
    everyone = school_class.students.count()
    chosen = Assignment.chosen.through.objects.filter(assignment__classes=school_class, user__classes=school_class)
    sizes = dict(chosen.values_list("assignment").annotate(Count("user")))
    finished = _finished(
        school_class, [each for each in states if each.is_test and states[each] is AssignmentState.OPEN]
    )
    rows = [
        AssignmentRow(each, state, everyone if each.everyone else sizes.get(each.pk, 0), finished.get(each.pk))
        for each, state in states.items()
    ]
    return sorted(rows, key=_order)


def _finished(school_class: SchoolClass, tests: list[Assignment]) -> dict[str, int]:
    """Two sittings by one student count once."""
    whole = [test.pk for test in tests if test.everyone]
    chosen = Assignment.chosen.through.objects.filter(assignment=OuterRef("assignment"), user=OuterRef("student"))
    ends = records_open_to(school_class).filter(assignment__in=[test.pk for test in tests], kind="sitting_end")
    ends = ends.filter(Q(assignment__in=whole) | Exists(chosen), student__in=school_class.students)
    counts = dict(ends.values_list("assignment").annotate(Count("student", distinct=True)))
    return {test.pk: counts.get(test.pk, 0) for test in tests}


def _order(row: AssignmentRow) -> tuple[int, float]:
    opens = row.assignment.opens
    return list(AssignmentState).index(row.state), opens if row.state is AssignmentState.UPCOMING else -opens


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
    shown = assignment_named(school_class, request.GET["assignment"])
    release = shown.live_release()
    theirs = shown.classes.filter(pk__in=SchoolClass.objects.visible_to(request.user))
    facts = {
        "assignment": shown,
        "state": state_of(shown, time.time()),
        "chapters": [setting.chapter_title(live(shown.course), chapter) for chapter in shown.chapters],
        "classes": theirs.order_by("key"),
        "chosen": None if shown.everyone else shown.students_in(school_class).order_by("name"),
        "extra_times": shown.extra_times.filter(student__classes__in=theirs.current())
        .values_list("student__name", "minutes", "student")
        .order_by("student__name")
        .distinct(),
        "pre_test": school_class.assignments.filter(pk=shown.follows_id or "").first(),
        "post_tests": school_class.assignments.filter(follows=shown, withdrawn=False).order_by("opens"),
        "cautions": list(cautions.cautions(shown, release)),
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
    changed = assignment_named(school_class, request.GET["assignment"])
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
