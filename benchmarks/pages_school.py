"""An admin's pages and the school's upkeep, once the school has grown to many classes. Simulated students."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from big_school import BigSchool
from django.db import transaction
from report import Figure, at_most
from visitor import Visitor

from server.accounts.models import Origin, Role, User
from server.accounts.people import student_without_sign_in
from server.classes import editing
from server.classes.models import SchoolClass
from server.courses.drafts import find_course
from server.infra.launching import module_command
from server.insights.usage.counting import count_use
from server.lifecycle.privacy import retention
from server.run.demo.school import COURSE, GRADES
from server.traces import log
from server.traces.models import Record

_CLASS_SIZE, _CLASSES_A_TUTOR, _QUIZZES = 25, 4, 18


@transaction.atomic
def grow(school: BigSchool, classes: int) -> None:
    """Every new student has the same answers, which are quicker to store than to simulate."""
    course, entries = find_course(COURSE), [log.entry(each, vouched=True) for each in school.quizzes(_QUIZZES)]
    for number in range(classes):
        if number % _CLASSES_A_TUTOR == 0:
            tutor = User.objects.create(username=f"t{number}", name=f"Tutor {number}", role=Role.TUTOR)
        grade = GRADES[number % len(GRADES)]
        students = User.objects.bulk_create(
            student_without_sign_in(f"c{number}s{seat}", f"Élève {number}-{seat}", Origin.SIMULATED)
            for seat in range(_CLASS_SIZE)
        )
        editing.create(f"{grade} group {number}", grade, [course], [tutor]).members.add(*students)
        for student in students:
            log.append(student.pk, entries, grade, time.time())


def measure_pages(admin: User, school_class: SchoolClass, port: int) -> Iterator[Figure]:
    yield Figure("students on the server", User.objects.filter(role=Role.STUDENT).count())
    yield Figure("answers on the server", Record.objects.filter(kind="answer").count())
    yield _cpu("counting the app's use", lambda: count_use(time.time()))
    models, whose = f"models/{COURSE}/", f"?student={school_class.students[0].pk}"
    paths = {
        "health": "",
        "models": "models/",
        "a course's models": models,
        "a refit": f"{models}refit/?refit={find_course(COURSE).candidates.latest('pk').pk}",
        "rolling back": f"{models}rollback/",
        "learned plans": f"{models}plans/",
        "use": "usage/",
        "courses": "courses/",
        "staff": "staff/",
        "a new member of staff": "staff/new/",
        "students": "students/",
        "students as CSV": "students/?csv",
        "one student": f"students/student/{whose}",
        "one student's export": f"students/export/{whose}",
        "end of year": "year-end/",
    }
    pages = {"classes": "/classes/"} | {name: f"/school/{path}" for name, path in paths.items()}
    yield from Visitor(admin, port).time_all("admin", pages)


def measure_upkeep(folder: Path) -> Iterator[Figure]:
    """It erases a student, so it comes after the pages."""
    User.objects.update(created=datetime(2000, 1, 1, tzinfo=UTC))
    yield _cpu("looking for expired records", lambda: retention.expire_all(retention.cutoff(time.time())))
    backup, elsewhere = folder / "school.zip", os.environ | {"CINQ_HOME": str(folder / "restored")}
    yield _cpu("cinq backup", lambda: _cinq("backup", backup))
    yield _cpu("cinq restore", lambda: _cinq("restore", backup, env=elsewhere))
    yield _cpu("cinq erase-student", lambda: _cinq("erase-student", "c0s0", "--yes"))


def measure_year_end(admin: User, port: int) -> Iterator[Figure]:
    """It ends the year, so it goes last."""
    head, classes = Visitor(admin, port), SchoolClass.objects.current()
    form = {f"fate-{each.pk}": "up" for each in classes} | {f"name-{each.pk}": f"next {each.name}" for each in classes}
    milliseconds, preview = head.ask("/school/year-end/", form | {"preview": ""})
    yield at_most("admin, previewing the new year: ms", milliseconds, 200)
    (mark,) = re.findall(r'name="mark" value="(\w+)"', preview)
    milliseconds, _ = head.ask("/school/year-end/", form | {"run": "", "mark": mark})
    yield at_most("admin, beginning the new year: ms", milliseconds, 200)


def _cinq(*arguments: object, env: dict[str, str] | None = None) -> None:
    subprocess.run(module_command("server", *arguments), env=env, check=True, capture_output=True)


def _cpu(name: str, work: Callable[[], object]) -> Figure:
    before = sum(os.times()[:4])
    work()
    return Figure(f"{name}: CPU seconds", sum(os.times()[:4]) - before)
