"""The list of a person's courses, and making a new one from whatever its author has."""

from typing import Any

from django import forms
from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.utils.translation import gettext, gettext_lazy

from notions.course.content import GRADES
from notions.formats.banks.documents.key_words import FROM_KEY_WORDS, QUESTIONS
from notions.formats.files import MB
from server.accounts.models import Origin, Role, User
from server.courses.drafts import create_course
from server.courses.import_plan import Options
from server.courses.models import Course
from server.releases.models import live_release
from server.traces.models import Record
from server.web.shared.limits import takes_up_to
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for
from server.web.studio.access import address
from server.web.studio.importing.files import LARGEST_UPLOAD, ROOM_FOR_THE_FORM, received, start_form
from server.web.studio.importing.previews import planned
from server.web.studio.writing.course_form import CourseForm


class NewCourseForm(CourseForm):
    grade = forms.IntegerField(label=gettext_lazy("Grade"), required=False, min_value=GRADES[0], max_value=GRADES[-1])


@takes_up_to(LARGEST_UPLOAD + ROOM_FOR_THE_FORM)
@only_for(Role.EXPERT, Role.ADMIN)
def courses(request: PageRequest) -> HttpResponse:
    form = NewCourseForm.of(request)
    if form.is_valid():
        course = create_course(form.cleaned_data["title"], form.cleaned_data["language"], request.user)
        if request.FILES or request.POST.get("pasted", "").strip():
            options = Options(course.title, form.cleaned_data["grade"], answers={QUESTIONS: FROM_KEY_WORDS})
            return start_form(
                request, course, "file_faults", lambda: planned(request, received(request, course, options))
            )
        message = gettext("Your course is made. Add a chapter, or import the questions that you have.")
        return done(request, message, address(course, "chapters"))
    rows = Course.objects.edited_by(request.user).defer("media").order_by("title")
    simulated = _simulated_courses()
    listed = [_summary(course) | {"simulated": course.slug in simulated} for course in rows]
    return form.page(request, "studio/courses.html", courses=listed, largest=LARGEST_UPLOAD // MB)


def _summary(course: Course) -> dict[str, Any]:
    counts = {"chapters": course.chapters.count(), "questions": course.questions.count()}
    return {"slug": course.slug, "title": course.title, "live": live_release(course)} | counts


def _simulated_courses() -> set[str | None]:
    """A simulated student takes one course, so their first record tells it. The log has no index by course."""
    first = Record.objects.filter(student=OuterRef("pk")).order_by("number").values("course")[:1]
    return set(
        User.objects.filter(origin=Origin.SIMULATED).annotate(takes=Subquery(first)).values_list("takes", flat=True)
    )
