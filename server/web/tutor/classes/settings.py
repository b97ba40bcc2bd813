"""A class's name, grade, courses and tutors, and archiving it."""

from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext, ngettext, pgettext

from notions.errors import Refused
from server.classes import editing
from server.classes.enrolment import enrol
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.web.shared.journal import undoable
from server.web.shared.params import chosen, grade_in
from server.web.shared.replies import confirmation, done, refusal
from server.web.shared.roles import PageRequest
from server.web.tutor.access import address, class_page, show


@class_page
def settings(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    shown: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            if asking := _asking_first(request, school_class):
                return asking
            with undoable(request, *editing.rows_of(SchoolClass.objects.filter(pk=school_class.pk))):
                words = _change(request, school_class)
            still_theirs = SchoolClass.objects.visible_to(request.user).filter(pk=school_class.pk).exists()
            goal = address(school_class, "settings") if still_theirs else reverse("classes:classes")
            return done(request, words, goal)
        except Refused as error:
            shown, status = refusal(error)
    shown |= {
        "name": request.POST.get("name", school_class.name),
        "grade": request.POST.get("grade", school_class.grade),
        "courses": school_class.courses.order_by("title"),
        "other_courses": Course.objects.given_by(request.user).exclude(classes=school_class).order_by("title"),
        "tutors": school_class.tutors,
        "other_tutors": editing.all_tutors().exclude(classes=school_class),
    }
    return show(request, school_class, "classes/settings", shown, status)


def _asking_first(request: PageRequest, school_class: SchoolClass) -> HttpResponse | None:
    sent, name, students = request.POST, school_class.name, school_class.students.count()
    reports = gettext(
        "Answers, and the results of assignments, stay. Mastery, Most missed and Warnings are no longer shown."
    )
    match sent.get("do"):
        case "drop_course":
            course = chosen(school_class.courses.all(), sent, "course")
            question, button = (
                gettext("Take %(course)s away from %(name)s?") % {"course": course.title, "name": name},
                pgettext("from a class", "Remove"),
            )
            lines = [
                ngettext(
                    "Its %(count)s student can no longer study it, or finish work that was set in it.",
                    "Its %(count)s students can no longer study it, or finish work that was set in it.",
                    students,
                )
                % {"count": students},
                reports,
            ]
        case "drop_tutor":
            question, button = (
                gettext("Remove %(tutor)s from %(name)s?")
                % {"tutor": chosen(school_class.tutors, sent, "tutor").name, "name": name},
                pgettext("from a class", "Remove"),
            )
            lines = [gettext("They will no longer see this class or its results.")]
        case "archive":
            question, button = gettext("Archive %(name)s?") % {"name": name}, gettext("Archive the class")
            lines = [
                ngettext(
                    "Its %(count)s student lose its courses and its open work, until they are in another class.",
                    "Its %(count)s students lose its courses and its open work, until they are in another class.",
                    students,
                )
                % {"count": students},
                reports,
            ]
        case _:
            return None
    return confirmation(
        request, question, [*lines, gettext("You can undo it.")], button, address(school_class, "settings")
    )


def _change(request: PageRequest, school_class: SchoolClass) -> str:
    """Returns what was done, in words."""
    sent, user, name = request.POST, request.user, school_class.name
    if sent.get("do") == "bring_back":
        if school_class.archived:
            editing.bring_back(school_class, user)
        return gettext("%(name)s is in use again.") % {"name": name}
    editing.lock_current(school_class)
    match sent.get("do"):
        case "rename":
            editing.rename(school_class, sent.get("name", ""), grade_in(sent))
            return gettext("Saved the name and the grade.")
        case "add_course":
            school_class.courses.add(course := chosen(Course.objects.given_by(user), sent, "course"))
            return gettext("%(name)s now takes %(course)s.") % {"name": name, "course": course.title}
        case "drop_course":
            editing.drop_course(school_class, course := chosen(school_class.courses.all(), sent, "course"))
            return gettext("%(name)s no longer takes %(course)s. Every answer is kept.") % {
                "name": name,
                "course": course.title,
            }
        case "add_tutor":
            enrol(school_class, tutor := chosen(editing.all_tutors(), sent, "tutor"))
            return gettext("%(tutor)s now tutors %(name)s.") % {"tutor": tutor.name, "name": name}
        case "drop_tutor":
            editing.drop_tutor(school_class, tutor := chosen(school_class.tutors, sent, "tutor"), user)
            return gettext("%(tutor)s no longer tutors %(name)s.") % {"tutor": tutor.name, "name": name}
        case "archive":
            editing.archive(school_class)
            return gettext("%(name)s is archived.") % {"name": name}
    raise Refused(gettext("That form was not complete. Try again."))
