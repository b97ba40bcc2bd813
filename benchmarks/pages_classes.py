"""A tutor's pages and downloads, for a large class and a small one, on a server that holds many simulated answers."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice

from big_school import BigSchool
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from report import Figure, at_most, note
from visitor import Visitor

from irt.tracer import DAY
from notions.learner.assignment import Kind
from notions.learner.state import Learner
from server.accounts.models import Role, User
from server.accounts.people import add_user
from server.assignments.models import Assignment
from server.assignments.setting import Terms, save
from server.classes.enrolment import add_class, enrol, take_out
from server.classes.models import SchoolClass
from server.courses.drafts import find_course
from server.courses.models import Course
from server.fitting.refitting import refit
from server.insights.planning.goals import set_goal
from server.insights.reports.renewal import renew_cards
from server.insights.warning.renewal import renew_forecasts
from server.releases.publishing import publish
from server.run.demo.school import COURSE
from server.run.demo.students import SimulatedStudent
from server.traces import log
from server.traces.learners import opened

_GRADE, _ASSIGNMENTS = 8, 200
_HOMEWORK = "Set long ago"
_TESTED = ["percent-change", "averages", "circles"]


def set_up(school: BigSchool, sizes: Sequence[int]) -> list[SchoolClass]:
    """Shares the school's students out, sets them a year's work, and pushes a refit."""
    course, students = find_course(COURSE), iter(User.objects.filter(role=Role.STUDENT).order_by("pk"))
    SchoolClass.objects.all().delete()
    classes = [_class(f"class of {size}", list(islice(students, size)), course) for size in sizes]
    _set_work(course, classes)
    _tests(school, course, classes)
    note("Refitting")
    refit(course, 0, lambda _: None)
    release = opened(COURSE, publish(course, models=True).digest)
    for each in classes:
        set_goal(_timed_student(each).pk, release, "chapter:trigonometry", time.time(), by_tutor=True)
    return classes


def measure(school: BigSchool, classes: Sequence[SchoolClass], port: int) -> Iterator[Figure]:
    """The larger class comes first."""
    for each in classes:
        for name, work in ("replay", renew_cards), ("first forecasts", renew_forecasts):
            began = time.process_time()
            while work.call(_tutor_of(each)):
                pass
            yield Figure(f"{each.name}, the worker's {name}: CPU seconds", time.process_time() - began)
        yield from Visitor(_tutor_of(each), port).time_all(each.name, _pages(each))
    large, small = classes
    many, few = _queries(large), _queries(small)
    growth = max(many[name] - few[name] for name in many)
    yield at_most(f"most extra queries on a page, for a {large.name} over a {small.name}", growth, 0)

    tutor = Visitor(_tutor_of(large), port)
    for student in large.students:
        log.append(student.pk, [log.entry(each, vouched=True) for each in school.quizzes(1)], _GRADE, time.time())
    tutor.hang_up()
    yield tutor.time(f"{large.name}, the heat map after everyone's quiz, with no worker", f"/classes/{large.pk}/")
    take_out(large, large.students.latest("pk"))  # other answers, so the fit that was kept does not serve
    yield tutor.time(f"{large.name}, before and after, fitted anew", _pages(large)["before and after"])


def _class(name: str, students: list[User], course: Course) -> SchoolClass:
    school_class = add_class(name, _GRADE, [course])
    enrol(school_class, *students, add_user(f"tutor of {name}", Role.TUTOR, "simulated password"))
    return school_class


def _tutor_of(school_class: SchoolClass) -> User:
    return school_class.members.get(role=Role.TUTOR)


def _timed_student(school_class: SchoolClass) -> User:
    return school_class.students.order_by("pk")[0]


@transaction.atomic
def _set_work(course: Course, classes: list[SchoolClass]) -> None:
    """Half of it is tests, and half of it is never closed."""
    for days in range(_ASSIGNMENTS, 2, -1):
        opens, title = time.time() - days * DAY, _HOMEWORK if days == _ASSIGNMENTS else ""
        closes = opens + DAY if days % 4 > 1 else None
        terms = Terms(title=title, chapters=_TESTED, classes=classes, opens=opens, closes=closes)
        save(Assignment(course=course, kind=Kind.TEST if days % 2 else Kind.CHAPTERS), terms)


@transaction.atomic
def _tests(school: BigSchool, course: Course, classes: list[SchoolClass]) -> None:
    test = None
    for which in "pre", "post":
        now = time.time()
        test = save(
            Assignment(course=course, kind=Kind.TEST, follows=test),
            Terms(chapters=_TESTED, classes=classes, opens=now - 3600),
        )
        for student in User.objects.filter(role=Role.STUDENT):
            simulated = SimulatedStudent(f"{student.username} {which}", _GRADE, school.release.outline)
            records = simulated.take(test.as_given(), Learner.new(school.release, _GRADE), now - 1800)
            stored = log.append(student.pk, [log.entry(each, vouched=True) for each in records], _GRADE, now)
            assert len(stored) > test.length


def report_pages(school_class: SchoolClass) -> dict[str, str]:
    whose = f"?student={_timed_student(school_class).pk}"
    own = {
        "the heat map": "",
        "the heat map by notion": "?by=notion",
        "the heat map as CSV": "?by=notion&csv",
        "one student, with heat maps and plan": f"student/{whose}",
        "one student's heat maps as CSV": f"student/{whose}&csv=over-time&by=answer",
        "one student's fading as CSV": f"student/{whose}&csv=fading",
        "one student's quizzes as CSV": f"student/{whose}&csv=sittings",
        "one student's plan": f"student/plan/{whose}",
        "warnings": "warnings/",
        "warnings as CSV": "warnings/?csv",
        "one student's warning": f"warnings/student/{whose}",
        "most missed": "missed/",
        "most missed as CSV": "missed/?csv",
    }
    return {"who needs help": "/", "classes": "/classes/"} | _under(school_class, own)


def _pages(school_class: SchoolClass) -> dict[str, str]:
    test = f"?assignment={school_class.assignments.get(follows__isnull=False).pk}"
    homework = f"?assignment={school_class.assignments.get(title=_HOMEWORK).pk}"
    own = {
        f"{_ASSIGNMENTS} assignments": "assignments/",
        "one test": f"assignment/{test}",
        "setting a test": "assignments/set/?kind=test",
        "a test's live progress": f"progress/{test}",
        "a test's results as CSV": f"progress/{test}&csv",
        "progress on chapters set long ago": f"progress/{homework}",
        "before and after": f"gain/{test}",
        "diagnosis": f"diagnosis/{test}",
        "diagnosis as CSV": f"diagnosis/{test}&csv=chances",
        "students": "students/",
        "choosing sign-in cards": "students/cards/",
        "settings": "settings/",
    }
    return report_pages(school_class) | _under(school_class, own)


def _under(school_class: SchoolClass, paths: dict[str, str]) -> dict[str, str]:
    return {name: f"/classes/{school_class.pk}/{path}" for name, path in paths.items()}


def _queries(school_class: SchoolClass) -> dict[str, int]:
    client, counts = Client(), {}
    client.force_login(_tutor_of(school_class))
    for name, path in _pages(school_class).items():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        counts[name] = len(queries)
    return counts
