"""A class's assignments: the list, with the pressing ones first, each one's page, and the buttons on it."""

import time
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext, pgettext
from django.views.decorators.http import require_POST, require_safe

from notions.errors import Refused
from server.accounts.models import User
from server.accounts.namesakes import named, shown_name
from server.assignments import cautions, setting
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.insights.outcomes.sittings import sittings_of
from server.traces.learners import live
from server.web.shared.journal import undoable
from server.web.shared.params import chosen, page_of
from server.web.shared.replies import confirmation, csv_response, done
from server.web.shared.roles import PageRequest
from server.web.templatetags.school_time import at_school, moment
from server.web.tutor.access import address, assignment_named, class_page, show

_COLUMNS = ("title", "kind", "course", "state", "opens", "closes", "students", "finished")


class AssignmentState(StrEnum):
    OPEN = "Open"
    UPCOMING = "To come"
    CLOSED = "Closed"
    WITHDRAWN = "Withdrawn"

    @property
    def label(self) -> str:
        return {
            AssignmentState.OPEN: pgettext("assignment", "Open"),
            AssignmentState.UPCOMING: pgettext("assignment", "To come"),
            AssignmentState.CLOSED: pgettext("assignment", "Closed"),
            AssignmentState.WITHDRAWN: pgettext("assignment", "Withdrawn"),
        }[self]


@dataclass(frozen=True)
class AssignmentRow:
    """Its numbers are counted only if they are shown."""

    assignment: Assignment
    school_class: SchoolClass
    state: AssignmentState

    @cached_property
    def students(self) -> int:
        return self.assignment.students_in(self.school_class).count()

    @cached_property
    def finished(self) -> int | None:
        """For an open test only: the rest have their own page. Two sittings by one student count once."""
        if not (self.assignment.is_test and self.state is AssignmentState.OPEN):
            return None
        return sum(bool(own[0].end) for own in sittings_of(self.assignment, self.school_class).values())


def state_of(assignment: Assignment, school_class: SchoolClass, now: float) -> AssignmentState:
    if assignment.withdrawn:
        return AssignmentState.WITHDRAWN
    if school_class.archived:
        return AssignmentState.CLOSED
    if now < assignment.opens:
        return AssignmentState.UPCOMING
    return AssignmentState.CLOSED if assignment.closes is not None and now > assignment.closes else AssignmentState.OPEN


def rows_of(school_class: SchoolClass, now: float) -> list[AssignmentRow]:
    rows = (
        AssignmentRow(each, school_class, state_of(each, school_class, now))
        for each in school_class.assignments.select_related("course")
    )
    return sorted(rows, key=_order)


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
        "state": state_of(shown, school_class, time.time()),
        "chapters": [setting.chapter_title(live(shown.course), chapter) for chapter in shown.chapters],
        "classes": theirs.order_by("key"),
        "chosen": None if shown.everyone else named(shown.students_in(school_class)),
        "extra_times": User.objects.filter(extra_times__assignment=shown, classes__in=theirs.current())
        .annotate(shown=shown_name())
        .values_list("shown", "extra_times__minutes", "pk")
        .order_by("shown")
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
        is_own = request.POST.get("action") == "reopen" and not school_class.archived  # it touches no other class
        if not is_own and (reason := setting.why_fixed(request.user, school_class, changed)):
            raise Refused(reason)
        if request.POST.get("action") == "reopen":
            return _reopen(request, school_class, changed)
        if request.POST.get("action") == "withdraw" and (asking := _before_withdrawing(request, changed, goal)):
            return asking
        return done(
            request,
            gettext("“%(title)s”: %(outcome)s")
            % {"title": changed.title, "outcome": _do(request.POST.get("action"), changed)},
            goal,
        )
    except Refused as error:
        messages.error(request, str(error))
        return HttpResponseRedirect(goal)


def _reopen(request: PageRequest, school_class: SchoolClass, closed: Assignment) -> HttpResponse:
    student = chosen(closed.students_in(school_class).filter(classes=school_class), request.POST, "student")
    with undoable(request, closed.reopenings.all()):
        until = setting.reopen(closed, student, time.time())
    words = gettext("“%(title)s” is open to %(name)s until %(until)s. Nobody else's results change.") % {
        "title": closed.title,
        "name": student.name,
        "until": moment(until),
    }
    return done(request, words, address(school_class, "progress", assignment=closed.pk))


def _before_withdrawing(request: PageRequest, assignment: Assignment, back: str) -> HttpResponse | None:
    lines = [
        gettext("Students no longer see it, and anyone in the middle of it is stopped."),
        gettext("Results so far stay, and you can give it again."),
    ]
    return confirmation(
        request, gettext("Withdraw “%(title)s”?") % {"title": assignment.title}, lines, gettext("Withdraw"), back
    )


def _do(action: str | None, changed: Assignment) -> str:
    match action:
        case "close":
            setting.close(changed, time.time())
            return gettext("Closed. Work that is finished from now on is kept, and marked late. You can reopen it.")
        case "withdraw":
            setting.withdraw(changed)
            return gettext("Withdrawn. It leaves each phone at its next sync, and the answers so far are kept.")
        case "restore":
            setting.withdraw(changed, withdrawn=False)
            return gettext("It returns to each phone at its next sync.")
    raise Refused(gettext("Nothing was changed. Use one of the buttons below."))


def _cells(row: AssignmentRow) -> tuple[object, ...]:
    each = row.assignment
    times = (None if time is None else at_school(time) for time in (each.opens, each.closes))
    return each.title, each.kind, each.course.title, row.state.value, *times, row.students, row.finished
