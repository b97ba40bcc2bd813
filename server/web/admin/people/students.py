"""Finding a student, and what an admin may do with their account and their data."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from notions.errors import Refused
from notions.plain import folded, searchable
from server.accounts import reset_codes
from server.accounts.models import Role, User
from server.accounts.namesakes import namesakes_of
from server.accounts.people import find_or_none, rename
from server.classes import editing
from server.classes.enrolment import enrol
from server.classes.models import SchoolClass
from server.integrations.lms import merging
from server.integrations.xapi.store_settings import name_in_store
from server.lifecycle.privacy import erasure
from server.lifecycle.privacy.export import export_file
from server.lifecycle.privacy.vacuum import scrub
from server.web.admin.people.forms import EraseForm, MergeForm, NameForm
from server.web.shared.journal import log, undoable
from server.web.shared.params import page_of, row_asked, ticked
from server.web.shared.replies import csv_response, done
from server.web.shared.roles import PageRequest, only_for

_MOST_WORDS = 10


class FoundStudent(NamedTuple):
    pk: int
    name: str
    username: str
    origin: str


@only_for(Role.ADMIN)
def students(request: PageRequest) -> HttpResponse:
    among = _students().exclude(classes__archived=False) if request.GET.get("classless") else _students()
    found = _matching(among, request.GET.get("q", ""))
    if "csv" in request.GET:
        classes = _classes_of(None)
        cells = ((each.name, each.username, "; ".join(classes[each.pk]), each.origin) for each in found)
        return csv_response("students", ["name", "username", "classes", "origin"], cells)
    page = page_of(request, found)
    classes = _classes_of([each.pk for each in page])
    shown = {"page": page, "rows": [(each, classes[each.pk]) for each in page], "has_any": _students().exists()}
    return render(request, "school/people/students.html", shown)


@only_for(Role.ADMIN)
def student(request: PageRequest) -> HttpResponse:
    user = _student(request)
    form = NameForm.of(request, initial={"name": user.name})
    if form.is_valid():
        with form.refusing():
            rename(user, form.cleaned_data["name"])
            return done(request, gettext("The name is saved: %(name)s.") % {"name": user.name}, _address(user))
    classes = user.classes.order_by("archived", "name")
    may_merge = user.identities.filter(former_id=None).exists()
    goals = editing.distinct_names(SchoolClass.objects.current().exclude(members=user).order_by("grade", "key"))
    shown = {
        "classes": classes,
        "may_merge": may_merge,
        "goals": goals,
        "namesakes": namesakes_of(user.name).exclude(pk=user.pk),
    }
    return form.page(request, "school/people/student.html", student=user, **shown)


@only_for(Role.ADMIN)
@require_POST
def place(request: PageRequest) -> HttpResponse:
    user = row_asked(request, "student", editing.all_students())
    if not (goal := ticked(SchoolClass.objects.current(), request.POST, "class").first()):
        messages.error(request, gettext("Choose a class that is in use."))
        return redirect(_address(user))
    with undoable(request, *editing.rows_of(SchoolClass.objects.filter(pk=goal.pk))):
        enrol(goal, user)
    return done(
        request, gettext("%(name)s is now in %(class)s.") % {"name": user.name, "class": goal.name}, _address(user)
    )


@only_for(Role.ADMIN)
def merge(request: PageRequest) -> HttpResponse:
    """The form first shows whose username was typed, and is sent again to confirm."""
    user, form, kept = _student(request), MergeForm.of(request), None
    found = find_or_none(form.cleaned_data["username"]) if form.is_valid() else None
    if form.is_valid() and not found:
        form.add_error("username", gettext("Nobody has that username."))
    if found:
        with form.refusing():
            merging.check(user, found)
            if request.POST.get("sure") == str((kept := found).pk):
                merging.merge(user, kept)
                return done(request, gettext("The accounts are merged. The LMS now opens this one."), _address(kept))
    return form.page(request, "school/people/merge.html", student=user, kept=kept)


@only_for(Role.ADMIN)
@require_POST
def reset_code(request: PageRequest) -> HttpResponse:
    user = _student(request)
    try:
        shown = {"student": user, "code": reset_codes.issue_code(user, request.user), "days": reset_codes.LIFETIME.days}
    except Refused as error:
        messages.error(request, str(error))
        return redirect(_address(user))
    log(request, gettext("Made a reset code for %(name)s.") % {"name": user.name})
    return render(request, "school/people/reset_code.html", shown)


@only_for(Role.ADMIN)
@require_POST
def sign_out(request: PageRequest) -> HttpResponse:
    user = _student(request)
    user.devices.all().delete()
    return done(
        request,
        gettext("The devices of %(name)s are signed out, and keep any unsent answers.") % {"name": user.name},
        _address(user),
    )


@only_for(Role.ADMIN)
def download(request: PageRequest) -> HttpResponse:
    user = _student(request)
    disposition = content_disposition_header(True, f"{slugify(user.username, allow_unicode=True) or 'student'}.json")
    return HttpResponse(export_file(user), "application/json", headers={"Content-Disposition": disposition})


@only_for(Role.ADMIN)
def erase(request: PageRequest) -> HttpResponse:
    user, form = _student(request), EraseForm.of(request)
    if form.is_valid() and folded(form.cleaned_data["username"]) != user.username:
        form.add_error("username", gettext("That is not their username. Nothing was erased."))
    if form.is_valid():
        with form.refusing():
            erasure.erase(user)
            # It names nobody, since a message is kept in the database.
            words = gettext("The student is erased. Their devices will follow when they next reach the server.")
            if not scrub():
                words += " " + gettext("Tonight's job will clear what is left in the database's files.")
            return done(request, words, reverse("school:students"))
    shown = {"namesakes": erasure.namesakes(user), "pseudonym": name_in_store(user)}
    return form.page(request, "school/people/erase.html", student=user, **shown)


def _students() -> QuerySet[User]:
    return User.objects.filter(role=Role.STUDENT)


def _student(request: PageRequest) -> User:
    return row_asked(request, "student", _students())


def _address(user: User) -> str:
    return reverse("school:student", query={"student": user.pk})


def _matching(among: QuerySet[User], query: str) -> list[FoundStudent]:
    """Searches in Python, since SQLite ignores neither accents nor the case of non-ASCII letters."""
    words = searchable(query).split()[:_MOST_WORDS]
    texts = ((searchable(f"{row[1]} {row[2]}"), row) for row in among.values_list(*FoundStudent._fields))
    return [FoundStudent(*row) for _, row in sorted(each for each in texts if all(word in each[0] for word in words))]


def _classes_of(students: Sequence[int] | None) -> dict[int, list[str]]:
    """The names of the current classes of those students, or of everyone."""
    classes = SchoolClass.objects.current().order_by("name")
    if students is not None:
        classes = classes.filter(members__in=students)
    names = defaultdict(list)
    for member, name in classes.values_list("members", "name"):
        names[member].append(name)
    return names
