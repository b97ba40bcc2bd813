"""An LMS's course as a class, and its activities as links."""

from collections.abc import Iterable
from urllib.parse import unquote

from django.db import transaction
from django.urls import reverse

from notions.errors import Refused
from notions.language import _
from server.accounts.models import Role, User
from server.assignments.models import Assignment
from server.classes import editing
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.integrations.lms.claims import Claims, LinkChoice, LmsObject
from server.integrations.lms.models import Context, Link, Platform
from server.integrations.lms.people import clean_name, seat
from server.traces.learners import live


def note_context(platform: Platform, claims: Claims, place: LmsObject) -> Context:
    """Stores what a launch says of its LMS course. Whatever it leaves out keeps its earlier value."""
    told = {
        "title": clean_name(place.title or place.label),
        "members_url": claims.roster.context_memberships_url,
        "columns_url": claims.grades.lineitems,
        "scopes": claims.grades.scope,
    }
    known = {name: value for name, value in told.items() if value}
    return Context.objects.update_or_create(known, platform=platform, deployment=claims.deployment, key=place.id)[0]


@transaction.atomic
def set_up(context: Context, teacher: User, name: str, grade: int, courses: Iterable[Course]) -> None:
    """Makes the LMS course's class. If two teachers do it at once, the second joins the first one's class."""
    context.refresh_from_db(from_queryset=Context.objects.select_for_update())
    if not (school_class := context.current_class):
        context.school_class = school_class = editing.create(name, grade, courses, [teacher])
        context.save(update_fields=["school_class"])
    seat(school_class, teacher)


def courses_offered(platform: Platform) -> list[Course]:
    return list(platform.courses.filter(releases__live=True).defer("media").order_by("title"))


def follow(context: Context, school_class: SchoolClass, user: User, claims: Claims) -> str:
    """Notes what the link opens, and gives that address."""
    assert claims.link
    course, chapter, test = chosen_by(context.platform, school_class, claims.choice)
    opens = {"course": course, "chapter": chapter, "assignment": test}
    column = {"line_item": claims.grades.lineitem} if claims.grades.lineitem else {}
    Link.objects.update_or_create(opens | column, context=context, key=claims.link.id)
    if claims.choice.course and not course:
        raise Refused(_("What this link opened is no longer there. The teacher can choose its content again."))
    if course:
        school_class.courses.add(course)
    if user.role == Role.STUDENT:
        return _for_student(user, course, chapter, test)
    if test:
        return reverse("classes:assignment", args=[school_class.pk], query={"assignment": test.pk})
    return reverse("classes:mastery", args=[school_class.pk], query={"course": course.slug} if course else {})


def chosen_by(
    platform: Platform, school_class: SchoolClass, choice: LinkChoice
) -> tuple[Course | None, str, Assignment | None]:
    """The course, chapter and test that a link opens. Empty if the course is not allowed, or the test is another's."""
    nothing = None, "", None
    course = next((each for each in courses_offered(platform) if each.slug == choice.course), None)
    if not (course and (release := live(course))):
        return nothing
    if choice.test:
        test = next((each for each in school_class.assignments.filter(course=course) if each.pk == choice.test), None)
        return (course, "", test) if test else nothing
    chapter = unquote(choice.chapter)
    return (course, chapter, None) if not chapter or chapter in release.outline.graph.chapters else nothing


def _for_student(student: User, course: Course | None, chapter: str, test: Assignment | None) -> str:
    if not course:
        return reverse("play:home")
    if test and not Assignment.objects.given_to(student.pk).filter(pk=test.pk).exists():
        raise Refused(_("This test is not set for you. Ask your teacher."))
    if test:
        return reverse("play:screen", args=[course.slug, "task"], query={"assignment": test.pk})
    if chapter:
        return reverse("play:screen", args=[course.slug, "chapter"], query={"chapter": chapter})
    return reverse("play:course", args=[course.slug])
