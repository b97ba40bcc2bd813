"""Fills an empty server with the sample course and a school of simulated students."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from irt.tracer import DAY
from notions.course.release import Release
from notions.learner.state import Learner
from server.accounts.models import Origin, Role
from server.accounts.passwords import new_password
from server.accounts.people import add_user, student_without_sign_in
from server.classes.enrolment import add_class, enrol
from server.classes.models import SchoolClass
from server.courses.drafts import find_course
from server.courses.importing import Consent, Imported, carry_out, prepare
from server.courses.parts import Parts
from server.releases.publishing import publish
from server.run.demo.students import SimulatedStudent
from server.run.demo.term import Term
from server.traces import log

COURSE = "maths"
SAMPLE_COURSE = Path(__file__).parent / "course"
GRADES = range(6, 11)
VISITOR_GRADE = 8
CLASS_SIZE = 30
QUIZZES_EACH = 20


@dataclass(frozen=True)
class DemoAccount:
    username: str
    password: str


def import_course(path: Path, name: str) -> Imported:
    """Imports a file or folder in one go, with no preview."""
    return carry_out(name, prepare(path, name), Consent())


def build_school(now: float, progress: Callable[[str], None]) -> list[DemoAccount]:
    """The course is published but not yet refitted. Returns a sign-in for each role, the student's first."""
    progress("Publishing the sample course")
    import_course(SAMPLE_COURSE, COURSE)
    course = find_course(COURSE)
    release = Release(publish(course).digest, Parts(COURSE).read)
    progress(f"Simulating {len(GRADES) * CLASS_SIZE} students")
    with transaction.atomic():
        classes = {grade: add_class(f"Class {grade}A", grade, [course]) for grade in GRADES}
        term = Term(classes[VISITOR_GRADE], course, now)
        for school_class in classes.values():
            for number in range(1, CLASS_SIZE + 1):
                _add_simulated_student(school_class, number, release, term)
        sign_ins = [DemoAccount(role, new_password()) for role in Role.values]
        student, expert, tutor, _ = (
            add_user(each.username, Role(each.username), each.password, f"Demo {each.username}") for each in sign_ins
        )
        enrol(classes[VISITOR_GRADE], student, tutor)
        course.experts.add(expert)
    return sign_ins


def _add_simulated_student(school_class: SchoolClass, number: int, release: Release, term: Term) -> None:
    grade = school_class.grade
    student = student_without_sign_in(
        f"simulated-{grade}-{number:02}", f"Student {grade}-{number:02}", Origin.SIMULATED
    )
    student.save()
    enrol(school_class, student)
    times = [term.now - 3 * DAY * quiz for quiz in range(QUIZZES_EACH, 0, -1)]
    simulated, learner = SimulatedStudent(student.username, grade, release.outline), Learner.new(release, grade)
    if grade == VISITOR_GRADE:
        records = term.follow(student, number, simulated, learner, times)
    else:
        records = list(simulated.study(learner, times))
    log.append(student.pk, [log.entry(record, vouched=True) for record in records], grade, term.now)
