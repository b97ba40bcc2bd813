"""The list of staff, and one member's role, courses and classes."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from notions.errors import Refused
from server.accounts import mail, passwords
from server.accounts.models import Role, User
from server.accounts.people import add_user, change_password, rename
from server.classes.models import SchoolClass
from server.classes.staff import courses_of, set_duties, set_standing
from server.courses.models import Course
from server.web.admin.people.forms import MemberForm, NewMemberForm
from server.web.shared.journal import log, undoable
from server.web.shared.params import row_asked
from server.web.shared.replies import confirmation, csv_response, done
from server.web.shared.roles import PageRequest, only_for

_HEADER = ["name", "username", "e-mail", "role", "may sign in", "courses", "classes"]


@only_for(Role.ADMIN)
def staff(request: PageRequest) -> HttpResponse:
    titles = Course.objects.only("title").order_by("title")
    members = User.objects.staff().prefetch_related(
        Prefetch("edited_courses", titles),
        Prefetch("tutored_courses", titles),
        Prefetch("classes", SchoolClass.objects.current().order_by("grade", "name")),
    )
    rows = [
        (
            each,
            [course.title for course in courses_of(each)],
            [its.name for its in each.classes.all() if each.role == Role.TUTOR],
        )
        for each in members.order_by("-is_active", "name")
    ]
    if "csv" in request.GET:
        return csv_response("staff", _HEADER, (_cells(*row) for row in rows))
    return render(request, "school/people/staff.html", {"rows": rows, "mail_host": settings.MAIL.host})


@only_for(Role.ADMIN)
def new_member(request: PageRequest) -> HttpResponse:
    form = NewMemberForm.of(request, initial={"role": Role.TUTOR})
    if form.is_valid():
        with form.refusing(), transaction.atomic():
            typed, password = form.cleaned_data, passwords.new_password()
            user = add_user(typed["username"], Role(typed["role"]), password, typed["name"], email=typed["email"])
            set_duties(user, typed["courses"], typed["classes"])
            return _show_password(request, user, password)
    return form.page(request, "school/people/member.html")


@only_for(Role.ADMIN)
def member(request: PageRequest) -> HttpResponse:
    user = row_asked(request, "member", User.objects.staff())
    form = MemberForm.of(request, initial=_as_saved(user))
    if form.is_valid():
        with form.refusing():
            typed = form.merged()
            if losses := list(_losses(user, typed)):
                question = gettext("Save these changes to %(name)s?") % {"name": user.name}
                lines, back = [*losses, gettext("You can undo it.")], request.get_full_path()
                if asking := confirmation(request, question, lines, gettext("Save"), back):
                    return asking
            own = (
                each.through.objects.filter(user=user) for each in (Course.experts, Course.tutors, SchoolClass.members)
            )
            with undoable(request, User.objects.filter(pk=user.pk).values("id", "role", "is_active"), *own):
                _save(user, typed)
            saved = gettext("%(name)s is saved, as %(role)s.") % {
                "name": user.name,
                "role": user.get_role_display().lower(),
            }
            log(request, " ".join([saved, *losses]))
            steps_down = user == request.user and not (user.is_active and user.role == Role.ADMIN)
            words = gettext("%(name)s is saved.") % {"name": user.name}
            return done(request, words, reverse("overview" if steps_down else "school:staff"))
    return form.page(request, "school/people/member.html", member=user)


@only_for(Role.ADMIN)
@require_POST
def new_password(request: PageRequest) -> HttpResponse:
    """Resets a member's password. An admin's own is changed on the account page, to avoid a lock-out."""
    user = row_asked(request, "member", User.objects.staff())
    if user == request.user:
        return redirect("account")
    change_password(user, password := passwords.new_password())
    return _show_password(request, user, password)


@only_for(Role.ADMIN)
@require_POST
def test_mail(request: PageRequest) -> HttpResponse:
    try:
        mail.send_test(request.user)
        messages.success(
            request,
            gettext("The mail server took a message for %(email)s. Check that it arrives.")
            % {"email": request.user.email},
        )
    except Refused as error:
        messages.error(request, str(error))
    return redirect("school:staff")


def _cells(user: User, courses: list[str], classes: list[str]) -> list[str]:
    active = "yes" if user.is_active else "no"
    return [user.name, user.username, user.email, user.role, active, "; ".join(courses), "; ".join(classes)]


def _as_saved(user: User) -> dict[str, Any]:
    return {
        "name": user.name,
        "email": user.email,
        "role": user.role,
        "active": user.is_active,
        "courses": sorted(course.pk for course in courses_of(user)),
        "classes": sorted(user.classes.filter(archived=False).values_list("pk", flat=True)),
    }


def _losses(user: User, typed: dict[str, Any]) -> Iterator[str]:
    if user.is_active and not typed["active"]:
        yield gettext("They are signed out, and cannot sign in.")
    classes = (
        user.classes.filter(archived=False).order_by("name") if user.role == Role.TUTOR else SchoolClass.objects.none()
    )
    if typed["role"] != Role.TUTOR and classes:
        yield gettext("They stop being the tutor of %(classes)s, until they are a tutor again.") % {
            "classes": ", ".join(each.name for each in classes)
        }
    elif dropped := classes.exclude(pk__in=typed["classes"]):
        yield gettext("They no longer tutor %(classes)s.") % {"classes": ", ".join(each.name for each in dropped)}


def _save(user: User, typed: dict[str, Any]) -> None:
    set_standing(user, Role(typed["role"]), active=typed["active"])
    set_duties(user, typed["courses"], typed["classes"])
    rename(user, typed["name"])
    User.objects.filter(pk=user.pk).update(email=typed["email"])


def _show_password(request: PageRequest, user: User, password: str) -> HttpResponse:
    """Shows the password in the response, since a flash message would store it in the sessions table."""
    log(
        request,
        gettext("Gave %(name)s a new password, as %(role)s.")
        % {"name": user.name, "role": user.get_role_display().lower()},
    )
    return render(request, "school/people/password.html", {"member": user, "password": password})
