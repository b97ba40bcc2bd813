"""The worker's early warning and learned plans, database and all, and the pages that show them.

Simulated students, in classes of 30, have 100 answers and a goal each. Mastery is brought up to date first, as the
worker does, and is not counted. The policy is barely trained, which changes nothing in its cost. It is processor time.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial

from big_school import BigSchool
from django.db import transaction
from django.test import Client
from report import Figure, at_most

from irt import deep
from notions.advice.planning.ways import ways_of
from notions.course.release import digest_of
from notions.learner.assignment import Kind
from server.accounts.models import Role, User
from server.accounts.people import add_user
from server.assignments.models import Assignment
from server.assignments.setting import Terms, save
from server.classes.enrolment import add_class, enrol, grade_of
from server.classes.models import SchoolClass
from server.courses.drafts import find_course
from server.fitting.evidence import load_evidence
from server.insights.planning.goals import set_goal
from server.insights.planning.models import Policy
from server.insights.planning.renewal import renew_plans
from server.insights.reports.renewal import renew_cards
from server.insights.warning.renewal import renew_forecasts
from server.run.demo.school import COURSE
from server.traces import log

_ANSWERS, _CLASS = 100, 30
_TESTED = ["percent-change", "averages", "circles"]
_PAGE_MS = 200


def measure(size: int) -> Iterator[Figure]:
    school = BigSchool(size, size * _ANSWERS)
    students = list(User.objects.filter(role=Role.STUDENT).order_by("classes__grade", "pk"))
    tutor = _set_up(school, students)
    jobs = {"early warning": renew_forecasts} | ({"learned plans": renew_plans} if deep.INSTALLED else {})
    for moment, active in ("the first round", []), ("nothing new", []), ("after one class's quiz", students[:_CLASS]):
        for student in active:
            entries = [log.entry(each, vouched=True) for each in school.quizzes(1)]
            log.append(student.pk, entries, grade_of(student.pk), time.time())
        _until_done(renew_cards.call)
        for name, job in jobs.items():
            yield Figure(f"{size:,} students, {name}, {moment}: CPU seconds", _seconds(partial(_until_done, job.call)))
    client, whole_grade = Client(), SchoolClass.objects.order_by("pk")[0]
    client.force_login(tutor)
    pages = {
        "the warnings of a whole grade": f"/classes/{whole_grade.pk}/warnings/",
        "those warnings as CSV": f"/classes/{whole_grade.pk}/warnings/?csv",
        "one student's warning": f"/classes/{whole_grade.pk}/warnings/student/?student={students[0].pk}",
    }
    for name, path in pages.items():
        assert client.get(path).status_code == 200
        yield at_most(f"{size:,} students, {name}: CPU ms", 1000 * _seconds(partial(client.get, path)), _PAGE_MS)


@transaction.atomic
def _set_up(school: BigSchool, students: list[User]) -> User:
    """Returns the tutor of every class."""
    course, tutor = find_course(COURSE), add_user("tutor", Role.TUTOR, "simulated password")
    for first in range(0, len(students), _CLASS):
        enrol(add_class(f"Class {first}", grade_of(students[first].pk), [course]), *students[first : first + _CLASS])
    classes = list(SchoolClass.objects.all())
    for each in classes:
        enrol(each, tutor)
    save(
        Assignment(course=course, kind=Kind.TEST), Terms(chapters=_TESTED, classes=classes, opens=time.time() + 86_400)
    )
    for student in students:
        set_goal(student.pk, school.release, "chapter:trigonometry", time.time())
    if deep.INSTALLED:
        from irt.deep.paths import policy
        from server.insights.planning.ordering import by_chapter

        answers = load_evidence(COURSE, school.release.outline, [students[0].pk]).answers
        weights = policy.train(ways_of(school.release).needs, by_chapter(answers, school.release), 0, str, 0)
        Policy.objects.create(course=course, state="trained", on=True, weights=weights, digest=digest_of(weights))
    return tutor


def _until_done(job: Callable[[], bool]) -> None:
    while job():
        pass


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
