"""The page that sets an assignment, edits one, or copies a test as its post-test."""

import re
import time
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.translation import gettext

from notions.errors import Refused
from notions.learner.assignment import Kind
from server.assignments import setting
from server.assignments.models import LONGEST_TITLE, Assignment
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.infra.merging import Conflict
from server.traces.ids import RECORD_ID
from server.traces.learners import live
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest
from server.web.templatetags.school_time import at_school
from server.web.tutor.access import address, assignment_named, class_page, show
from server.web.tutor.assignments.choices import chapters_by_grade
from server.web.tutor.assignments.form import AssignmentForm, as_typed, time_field

_TIME_TO_STUDY = timedelta(weeks=2)
_SEALED = "sealed"  # a kind, in the address only


@class_page
def editor(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    courses = list(school_class.courses.filter(releases__live=True).order_by("title"))
    if request.GET.get("kind") == _SEALED:
        courses = [each for each in courses if live(each, sealed=True)] or courses
    try:
        assignment = _subject(request, school_class, courses)
        setting.release_for(assignment)
    except Refused as error:
        messages.error(request, str(error))
        return HttpResponseRedirect(address(school_class, "assignments"))
    now, is_new = time.time(), "assignment" not in request.GET
    shown: dict[str, Any] = {"is_new": is_new, "courses": courses if is_new and not assignment.follows else []}
    if request.method != "POST":
        start = _initial_for_a_new_one(assignment, school_class, now) if is_new else _initial_for_an_edit(assignment)
        return _form_page(request, school_class, assignment, as_typed(start), shown)
    try:
        message = _save(request, school_class, assignment, now, is_new=is_new)
    except Refused as error:
        (said, status), typed = refusal(error), request.POST.copy()
        if isinstance(error, Conflict):
            typed["seen"] = error.seen
        return _form_page(request, school_class, assignment, typed, shown | said, status)
    return done(request, message, address(school_class, "assignment", assignment=assignment.pk))


def _subject(request: PageRequest, school_class: SchoolClass, courses: list[Course]) -> Assignment:
    """The stored assignment, or a new one that is not saved yet."""
    query = request.GET
    if "assignment" in query:
        stored = assignment_named(school_class, query["assignment"])
        if reason := setting.why_fixed(request.user, school_class, stored):
            raise Refused(reason)
        return stored
    if school_class.archived:
        raise Refused(gettext("This class is archived, so nothing can be set for it."))
    if "follows" in query:
        if not (pre_test := assignment_named(school_class, query["follows"])).is_test:
            raise Http404
        return Assignment(course=pre_test.course, kind=Kind.TEST, follows=pre_test, sealed=pre_test.sealed)
    if not courses:
        raise Refused(gettext("This class has no published course yet. Give it one under Settings."))
    course = next((each for each in courses if each.slug == query.get("course", each.slug)), None)
    if not course:
        raise Http404
    if query.get("kind") == Kind.CHAPTERS:
        return Assignment(course=course, kind=Kind.CHAPTERS)
    return Assignment(course=course, kind=Kind.TEST, sealed=query.get("kind") == _SEALED)


def _save(request: PageRequest, school_class: SchoolClass, assignment: Assignment, now: float, *, is_new: bool) -> str:
    """A new assignment takes its id from the form, so that sending the form twice creates it only once."""
    if is_new and re.fullmatch(RECORD_ID, id := request.POST.get("id", "")):
        if school_class.assignments.filter(pk=id).exists():
            assignment.pk = id
            return gettext("This form was sent before, and is set as below. To change anything, use Edit.")
        if not Assignment.objects.filter(pk=id).exists():
            assignment.pk = id
    terms = AssignmentForm(request.POST, assignment, school_class, request.user).terms(now)
    setting.save(assignment, terms, request.POST.get("seen", ""))
    how = (
        gettext("Students take it in a browser, on this site.")
        if assignment.sealed
        else gettext("It reaches each phone at its next sync, and then works offline.")
    )
    said = gettext("“%(title)s” is set.") if is_new else gettext("“%(title)s” is saved.")
    return f"{said % {'title': assignment.title}} {how}"


def _form_page(
    request: PageRequest,
    school_class: SchoolClass,
    assignment: Assignment,
    typed: QueryDict,
    shown: dict[str, Any],
    status: int = HTTPStatus.OK,
) -> HttpResponse:
    form, release = AssignmentForm(typed, assignment, school_class, request.user), setting.release_for(assignment)
    if begun := not shown["is_new"] and setting.is_begun(assignment):
        for name in form.fields.keys() & {"title", "opens", "length"}:
            form.fields[name].widget.attrs["readonly"] = True
    shown = shown | {
        "assignment": assignment,
        "form": form,
        "shelves": chapters_by_grade(release, school_class.grade, form.chapters, for_a_test=assignment.is_test),
        "begun": begun,
    }
    return show(request, school_class, "assignments/editor", shown, status)


def _initial_for_an_edit(assignment: Assignment) -> dict[str, Any]:
    return {
        "id": assignment.pk,
        "seen": setting.marks(assignment),
        "title": assignment.title,
        "chapters": assignment.chapters,
        "opens": time_field(assignment.opens),
        "closes": time_field(assignment.closes),
        "length": assignment.length,
        "minutes": assignment.minutes,
        "who": "everyone" if assignment.everyone else "chosen",
        "classes": list(assignment.classes.values_list("pk", flat=True)),
        "chosen": list(assignment.chosen.values_list("pk", flat=True)),
    } | _extra_time_of(assignment)


def _initial_for_a_new_one(new: Assignment, school_class: SchoolClass, now: float) -> dict[str, Any]:
    """The students who had extra time in the class's last test are offered it again."""
    if new.follows:
        return _for_a_post_test(new.follows, now) | {"id": new.pk, "seen": None}
    last = school_class.assignments.filter(kind=new.kind, withdrawn=False).order_by("-opens").first()
    return {"id": new.pk, "length": new.length} | (_extra_time_of(last) if last else {})


def _for_a_post_test(pre_test: Assignment, now: float) -> dict[str, Any]:
    """The same hour two weeks on, unless the pre-test is over: then it opens at once."""
    opens, closes = (
        None if time is None else (at_school(time) + _TIME_TO_STUDY).timestamp()
        for time in (pre_test.opens, pre_test.closes)
    )
    if pre_test.as_given().is_late(now) or (opens or 0) < now:
        opens = closes = None
    title = f"Post-test: {pre_test.title.removeprefix('Pre-test: ')}"[:LONGEST_TITLE]
    return _initial_for_an_edit(pre_test) | {"title": title, "opens": time_field(opens), "closes": time_field(closes)}


def _extra_time_of(assignment: Assignment) -> dict[str, int]:
    return {f"extra-{student}": minutes for student, minutes in assignment.extra_minutes().items()}
