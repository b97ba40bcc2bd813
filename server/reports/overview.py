"""The state of the courses and classes that a member of staff may see."""

from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import Count, Max, Q

from server.accounts.models import Origin, Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.releases.models import Release, live_release
from server.releases.publishing import waiting_fit
from server.reports.problems import Reported, reported_questions
from server.traces.models import Record, RefusedRecord

_MOST_REFUSALS = 20


@dataclass(frozen=True)
class CourseState:
    course: Course
    chapters: int
    questions: int
    answers: int
    simulated: int  # of those answers
    live: Release | None
    refit_waiting: bool
    reported: list[Reported]


@dataclass(frozen=True)
class StudentState:
    name: str
    simulated: bool
    quizzes: int
    last_heard: datetime | None


def course_states(user: User) -> list[CourseState]:
    states = []
    for course in Course.objects.visible_to(user).order_by("title"):
        answers = Record.objects.filter(course=course.slug, kind="answer")
        simulated = answers.filter(student__in=User.objects.filter(origin=Origin.SIMULATED))
        live = live_release(course)
        counts = course.chapters.count(), course.questions.count(), answers.count(), simulated.count()
        states.append(
            CourseState(course, *counts, live, bool(waiting_fit(course, live)), reported_questions(user, course))
        )
    return states


def class_states(user: User) -> dict[SchoolClass, list[StudentState]]:
    return {each: _students(each) for each in SchoolClass.objects.visible_to(user).order_by("grade", "name")}


def latest_refusals(user: User) -> list[RefusedRecord]:
    if user.role != Role.ADMIN:
        return []
    return list(RefusedRecord.objects.select_related("student").order_by("-pk")[:_MOST_REFUSALS])


def _students(school_class: SchoolClass) -> list[StudentState]:
    students = school_class.members.filter(role=Role.STUDENT).annotate(
        quizzes=Count("records", filter=Q(records__kind="sitting_end")), heard=Max("records__received")
    )
    return [
        StudentState(name, origin == Origin.SIMULATED, quizzes, heard and datetime.fromtimestamp(heard, UTC))
        for name, origin, quizzes, heard in students.order_by("name").values_list("name", "origin", "quizzes", "heard")
    ]
