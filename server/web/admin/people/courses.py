"""The school's courses: making one, opening it, and who edits or tutors it."""

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext

from server.accounts.models import Role, User
from server.classes.enrolment import set_open
from server.classes.models import SchoolClass
from server.courses.drafts import create_course
from server.courses.models import Course
from server.releases.models import live_release
from server.web.admin.people.forms import CourseStaffForm
from server.web.shared.journal import undoable
from server.web.shared.replies import csv_response, done
from server.web.shared.roles import PageRequest, only_for
from server.web.studio.writing.course_form import CourseForm

_HEADER = ["course", "short name", "published", "open to all", "experts", "tutors", "classes"]


@only_for(Role.ADMIN)
def courses(request: PageRequest) -> HttpResponse:
    form = CourseForm.of(request)
    if form.is_valid():
        made = create_course(form.cleaned_data["title"], form.cleaned_data["language"], request.user)
        goal = reverse("school:course", query={"course": made.slug})
        return done(request, gettext("The course is made. Now say who edits it and who tutors it."), goal)
    by_name = User.objects.order_by("name")
    listed = Course.objects.defer("media").prefetch_related(
        Prefetch("experts", by_name),
        Prefetch("tutors", by_name),
        Prefetch("classes", SchoolClass.objects.current().order_by("grade", "name")),
    )
    rows = [(each, live_release(each) is not None) for each in listed.order_by("title")]
    if "csv" in request.GET:
        return csv_response("courses", _HEADER, (_cells(*row) for row in rows))
    return form.page(request, "school/people/courses.html", rows=rows)


@only_for(Role.ADMIN)
def course(request: PageRequest) -> HttpResponse:
    row = get_object_or_404(Course.objects.defer("media"), slug=request.GET.get("course", "").replace("\0", ""))
    staff = {name: sorted(getattr(row, name).values_list("pk", flat=True)) for name in ("experts", "tutors")}
    form = CourseStaffForm.of(request, initial={"open": row.open} | staff)
    if form.is_valid():
        links = (each.through.objects.filter(course=row) for each in (Course.experts, Course.tutors))
        with form.refusing(), undoable(request, Course.objects.filter(pk=row.pk).values("id", "open"), *links):
            typed = form.merged()
            row.experts.set(typed["experts"])
            row.tutors.set(typed["tutors"])
            set_open(row, typed["open"])
            return done(request, gettext("%(name)s is saved.") % {"name": row.title}, reverse("school:courses"))
    return form.page(request, "school/people/course.html", course=row)


def _cells(row: Course, published: bool) -> list[str]:
    names = ("; ".join(each.name for each in some.all()) for some in (row.experts, row.tutors, row.classes))
    return [row.title, row.slug, *("yes" if fact else "no" for fact in (published, row.open)), *names]
