"""A class's students: the list, moving them, and the codes that let them in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, ngettext

from notions.errors import Refused
from server.accounts.models import User
from server.accounts.reset_codes import LIFETIME, issue_code
from server.classes import editing, enrolment, signing_up
from server.classes.first_passwords import NEEDS_CARD, with_stage
from server.classes.models import SchoolClass
from server.web.shared.journal import log, undoable
from server.web.shared.params import chosen, ticked
from server.web.shared.replies import csv_response, done, refusal
from server.web.shared.roles import Page, PageRequest
from server.web.tutor.access import address, class_page, show

View = Callable[[PageRequest, SchoolClass], HttpResponse]


@class_page
def students(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    return _list(request, school_class, {}, 200)


def _list(request: PageRequest, school_class: SchoolClass, shown: dict[str, Any], status: int) -> HttpResponse:
    rows = with_stage(school_class.students)
    goals = SchoolClass.objects.visible_to(request.user).current().exclude(pk=school_class.pk)
    shown |= {
        "students": rows,
        "without_card": sum(row["stage"] == NEEDS_CARD for row in rows),
        "goals": editing.distinct_names(goals.order_by("grade", "key")),
        "typed": request.POST,
        "ticked": set(ticked(school_class.students, request.POST, "student").values_list("pk", flat=True)),
    }
    return show(request, school_class, "classes/students", shown, status)


def list_action(view: View) -> Page:
    """Decorates a form's view on the list of students. If it is refused, the list is shown with the reason."""

    @class_page
    @wraps(view)
    def act(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
        if request.method != "POST":
            return redirect(address(school_class, "students"))
        try:
            with transaction.atomic():
                return view(request, school_class)
        except Refused as error:
            return _list(request, school_class, *refusal(error))

    return act


@class_page
def download(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    rows = [(row["name"], row["username"], row["stage"]) for row in with_stage(school_class.students)]
    return csv_response(f"{school_class.name} students", ("Name", "Username", "Sign-in"), rows)


@list_action
def move(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    moved = _ticked_students(request, school_class)
    goals = SchoolClass.objects.visible_to(request.user).exclude(pk=school_class.pk)
    goal = chosen(goals, request.POST, "class")
    with undoable(request, *editing.rows_of(SchoolClass.objects.filter(pk__in=[school_class.pk, goal.pk]))):
        editing.move(moved, school_class, goal, request.user)
    return done(
        request,
        gettext("Moved %(who)s to %(name)s.") % {"who": _who(moved), "name": goal.name},
        address(school_class, "students"),
    )


@list_action
def take_out(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    editing.lock_current(school_class)
    leaving = _ticked_students(request, school_class)
    if "sure" not in request.POST:
        return show(request, school_class, "classes/take_out", {"students": leaving, "who": _who(leaving)})
    with undoable(request, *editing.rows_of(SchoolClass.objects.filter(pk=school_class.pk))):
        enrolment.take_out(school_class, *leaving)
    return done(
        request,
        gettext("Took %(who)s out of %(name)s.") % {"who": _who(leaving), "name": school_class.name},
        address(school_class, "students"),
    )


@list_action
def reset_code(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    editing.lock_current(school_class)  # a past student may now be another tutor's
    student = chosen(school_class.students, request.POST, "student")
    shown = {"student": student, "code": issue_code(student, request.user), "days": LIFETIME.days}
    log(request, f"Made a reset code for {student.name}.")
    return show(request, school_class, "classes/reset_code", shown)


@list_action
def join_code(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    editing.lock_current(school_class)
    if "close" in request.POST:
        signing_up.withdraw_code(school_class)
        return done(request, gettext("Nobody can join with a code now."), address(school_class, "students"))
    words = (
        gettext("The old code no longer works. The new one is %(code)s.")
        if school_class.join_code
        else gettext("Students can join with %(code)s.")
    )
    return done(request, words % {"code": signing_up.renew_code(school_class)}, address(school_class, "students"))


def _ticked_students(request: PageRequest, school_class: SchoolClass) -> list[User]:
    if found := list(ticked(school_class.students, request.POST, "student")):
        return found
    raise Refused(gettext("Tick at least one student first."))


def _who(people: list[User]) -> str:
    if len(people) == 1:
        return people[0].name
    return ngettext("%(count)s student", "%(count)s students", len(people)) % {"count": len(people)}
