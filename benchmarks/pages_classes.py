"""The tutor's and the admin's pages, for one large class on a server that holds many simulated answers."""

import time
from collections.abc import Iterator

from big_school import BigSchool
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from report import Figure, at_most, note
from visitor import Visitor

from irt.tracer import DAY
from notions.assignment import Kind
from notions.learner import Learner
from notions.simulation import SimulatedStudent
from server.accounts.models import Role, User
from server.accounts.people import add_user
from server.assignments.models import Assignment
from server.assignments.setting import Terms, set_assignment
from server.classes.enrolment import add_class, enrol, take_out
from server.classes.models import SchoolClass
from server.courses.drafts import find_course
from server.courses.models import Course
from server.demo.school import COURSE
from server.planning.goals import set_goal
from server.releases.publishing import publish
from server.releases.refitting import refit
from server.reports.catching_up import keep_fresh
from server.traces import log
from server.traces.learners import opened
from server.usage.counting import count_use
from server.warning.watching import keep_watch

_GRADE, _SMALL = 8, 10
_HOMEWORK = "Set long ago"
_TESTED = ["percent-change", "averages", "circles"]


def measure(school: BigSchool, admin: User, port: int, size: int) -> Iterator[Figure]:
    course = find_course(COURSE)
    students = list(User.objects.filter(classes__name=f"Grade {_GRADE}").order_by("pk"))
    large, small = _class("Large", students[:size], course), _class("Small", students[:_SMALL], course)
    post = _tests(school, course, [large, small])
    long_ago = Terms(title=_HOMEWORK, chapters=_TESTED, classes=[large, small], opens=time.time() - 300 * DAY)
    set_assignment(course, Kind.CHAPTERS, long_ago)
    note("Refitting, and letting the worker's code catch up")
    refit(course, 0, lambda _: None)
    pushed = publish(course, models=True)
    count_use(time.time())
    goal = "chapter:trigonometry"  # for the student whose page is timed
    set_goal(students[0].pk, opened(COURSE, pushed.digest), goal, time.time(), by_tutor=True)
    began = time.perf_counter()
    while keep_fresh():
        pass
    yield Figure(f"the worker's replay of {len(school.students):,} students: seconds", time.perf_counter() - began)

    forewarned, began = _tutor_of(large), time.perf_counter()
    while keep_watch(forewarned):
        pass
    yield Figure(f"the worker's first forecasts for a class of {size}: seconds", time.perf_counter() - began)

    tutor, head = Visitor(forewarned, port), Visitor(admin, port)
    pages = [(tutor, *each) for each in _tutors_pages(large, post).items()]
    pages += [(head, *each) for each in _admins_pages(course).items()]
    for visitor, _, path in pages * 2:  # each worker imports its modules and compiles its templates once
        list(visitor.load(path))
    for visitor, name, path in pages:
        yield visitor.time(f"class of {size}, {name}", path)
    few, many = (_queries(each, post) for each in (small, large))
    growth = max(many[name] - few[name] for name in many)
    yield at_most(f"most extra queries on a page, for a class of {size} over one of {_SMALL}", growth, 0)
    for student in large.students:
        log.append(student.pk, [log.entry(each, vouched=True) for each in school.quizzes(1)], _GRADE, time.time())
    yield tutor.time(f"class of {size}, the heat map after everyone's quiz, with no worker", f"/classes/{large.pk}/")
    take_out(large, large.students[0])  # other answers, so the fit that was kept does not serve
    yield tutor.time(
        f"class of {size}, before and after, fitted anew", f"/classes/{large.pk}/gain/?assignment={post.pk}"
    )


def _class(name: str, students: list[User], course: Course) -> SchoolClass:
    school_class = add_class(name, _GRADE, [course])
    enrol(school_class, *students, add_user(f"tutor of {name}", Role.TUTOR, "simulated password"))
    return school_class


def _tutor_of(school_class: SchoolClass) -> User:
    return school_class.members.get(role=Role.TUTOR)


@transaction.atomic
def _tests(school: BigSchool, course: Course, classes: list[SchoolClass]) -> Assignment:
    test = None
    for which in "pre", "post":
        now = time.time()
        test = set_assignment(course, Kind.TEST, Terms(chapters=_TESTED, classes=classes, opens=now - 3600), test)
        for student in classes[0].students:
            simulated = SimulatedStudent(f"{student.username} {which}", _GRADE, school.release.outline)
            records = simulated.take(test.as_given(), Learner.new(school.release, _GRADE), now - 1800)
            log.append(student.pk, [log.entry(each, vouched=True) for each in records], _GRADE, now)
    assert test
    return test


def _tutors_pages(school_class: SchoolClass, test: Assignment) -> dict[str, str]:
    student, asked = school_class.students.order_by("pk")[0], f"?assignment={test.pk}"
    own = {
        "the heat map": "",
        "the heat map by notion": "?by=notion",
        "the heat map as CSV": "?by=notion&csv",
        "one student": f"student/?student={student.pk}",
        "warnings": "warnings/",
        "one student's warning": f"warnings/student/?student={student.pk}",
        "most missed": "missed/",
        "assignments": "assignments/",
        "setting a test": "assignments/set/?kind=test",
        "a test's live progress": f"progress/{asked}",
        "progress on chapters set long ago": f"progress/?assignment={school_class.assignments.get(title=_HOMEWORK).pk}",
        "before and after": f"gain/{asked}",
        "diagnosis": f"diagnosis/{asked}",
        "students": "students/",
        "sign-in cards": "students/cards/",
        "settings": "settings/",
    }
    return {"who needs help": "/", "classes": "/classes/"} | {
        name: f"/classes/{school_class.pk}/{path}" for name, path in own.items()
    }


def _admins_pages(course: Course) -> dict[str, str]:
    models = f"models/{course.slug}/"
    paths = {
        "health": "",
        "models": "models/",
        "a course's models": models,
        "a refit": f"{models}refit/?refit={course.candidates.latest('pk').pk}",
        "rolling back": f"{models}rollback/",
        "use": "usage/",
        "courses": "courses/",
        "staff": "staff/",
        "students": "students/",
        "end of year": "year-end/",
    }
    return {f"admin's {name}": f"/school/{path}" for name, path in paths.items()}


def _queries(school_class: SchoolClass, test: Assignment) -> dict[str, int]:
    client, counts = Client(), {}
    client.force_login(_tutor_of(school_class))
    for name, path in _tutors_pages(school_class, test).items():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        counts[name] = len(queries)
    return counts
