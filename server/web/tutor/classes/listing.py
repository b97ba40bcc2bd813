"""A tutor's classes, and making a new one."""

from typing import Any

from django.db.models import Count, Prefetch, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from notions.errors import Refused
from server.accounts.models import Role, User
from server.classes import editing
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.web.shared.params import grade_in, ticked
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest, only_for
from server.web.tutor.access import address


@only_for(Role.TUTOR, Role.ADMIN)
def classes(request: PageRequest) -> HttpResponse:
    shown: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            made = _create(request)
            return done(
                request,
                gettext("%(name)s is ready. Now add its students.") % {"name": made.name},
                address(made, "students"),
            )
        except Refused as error:
            shown, status = refusal(error)
    courses = list(Course.objects.given_by(request.user).order_by("title"))
    only_one = [str(course.pk) for course in courses if len(courses) == 1]
    listed = _listed(request.user)
    shown |= {
        "current": [each for each in listed if not each.archived],
        "archived": [each for each in listed if each.archived],
        "courses": courses,
        "ticked": request.POST.getlist("course") if request.POST else only_one,
        "tutors": editing.all_tutors() if request.user.role == Role.ADMIN else [],
        "typed": request.POST,
    }
    return render(request, "classes/classes.html", shown, status=status)


def _create(request: PageRequest) -> SchoolClass:
    user, sent = request.user, request.POST
    tutors = list(ticked(editing.all_tutors(), sent, "tutor")) if user.role == Role.ADMIN else [user]
    courses = ticked(Course.objects.given_by(user), sent, "course")
    return editing.create(sent.get("name", ""), grade_in(sent), courses, tutors)


def _listed(user: User) -> list[SchoolClass]:
    tutors = Prefetch("members", User.objects.filter(role=Role.TUTOR).order_by("name"), to_attr="staff")
    return list(
        SchoolClass.objects.filter(pk__in=SchoolClass.objects.visible_to(user))
        .annotate(size=Count("members", filter=Q(members__role=Role.STUDENT)))
        .prefetch_related(tutors, Prefetch("courses", Course.objects.only("title").order_by("title")))
        .order_by("-year_ended", "grade", "key", "pk")
    )
