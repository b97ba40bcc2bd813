"""Who is in which class, and so which grade and which courses each student has."""

import re
import time
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import product

from django.db import transaction
from django.utils.translation import gettext

from notions.errors import Refused
from notions.formats.names import checked
from notions.plain import folded
from server.accounts.models import Role, User
from server.classes.models import PastCourse, SchoolClass, Stay
from server.courses.models import Course
from server.infra.sql import rows

_GRADES = """
    SELECT u.chosen_grade, (
        SELECT max(c.grade) FROM classes_schoolclass_members m JOIN classes_schoolclass c ON c.id = m.schoolclass_id
        WHERE m.user_id = u.id AND NOT c.archived
    ) FROM accounts_user u WHERE u.id = %s
"""


@transaction.atomic
def add_class(name: str, grade: int, courses: Iterable[Course]) -> SchoolClass:
    """Makes the class or, if it exists, sets its grade and adds the courses."""
    name = checked(name, "class's name")
    school_class = _named(name) or SchoolClass(key=folded(name))
    school_class.name, school_class.grade = name, grade
    school_class.save()
    school_class.courses.add(*courses)
    return school_class


def find_class(name: str) -> SchoolClass:
    """By its name or, where two share one, by its number: #12."""
    numbered = re.fullmatch(r"#([0-9]{1,9})", name)
    if found := _named(name) or (numbered and SchoolClass.objects.current().filter(pk=numbered[1]).first()):
        return found
    alike = get_close_matches(name, SchoolClass.objects.current().values_list("name", flat=True), cutoff=0.4)
    way_out = f"Did you mean {' or '.join(alike)}?" if alike else "Add one with `cinq add-class`."
    raise Refused(f"There is no class “{name}”. {way_out}")


def _named(name: str) -> SchoolClass | None:
    found = list(SchoolClass.objects.current().filter(key=folded(name)).order_by("pk"))
    if len(found) > 1:
        each = [f"#{one.pk} ({', '.join(tutor.name for tutor in one.tutors) or 'no tutor'})" for one in found]
        raise Refused(f"Several classes are called “{name}”. Give a number in its place: {' or '.join(each)}.")
    return found[0] if found else None


def enrol(school_class: SchoolClass, *users: User) -> None:
    for user in users:
        if user.role not in (Role.STUDENT, Role.TUTOR):
            raise Refused(
                gettext("Only students and tutors belong to a class, and “%(username)s” is neither.")
                % {"username": user.username}
            )
    there = set(school_class.members.values_list("pk", flat=True))
    new = {user.pk for user in users if user.role == Role.STUDENT} - there
    with transaction.atomic():
        Stay.objects.bulk_create(
            Stay(school_class=school_class, student_id=pk, joined=time.time()) for pk in sorted(new)
        )
        school_class.members.add(*users)


@transaction.atomic
def take_out(school_class: SchoolClass, *users: User) -> None:
    """Removes users from a class. Their accounts, and their results in that class, stay."""
    leaving = school_class.students.filter(pk__in=[user.pk for user in users])
    remember_courses(leaving, school_class.courses.all(), now := time.time())
    stays = school_class.stays.filter(left=None)
    unrecorded = leaving.exclude(pk__in=stays.values("student"))
    Stay.objects.bulk_create(Stay(school_class=school_class, student=each) for each in unrecorded)
    stays.filter(student__in=leaving).update(left=now)
    school_class.members.remove(*users)


def remember_courses(students: Iterable[User], courses: Iterable[Course], now: float | None = None) -> None:
    """Records the courses that students are about to lose. Give `now` if they had them through a class."""
    rows = [PastCourse(student=student, course=course, until=now) for student, course in product(students, courses)]
    if now is None:
        PastCourse.objects.bulk_create(rows, ignore_conflicts=True)
    else:
        PastCourse.objects.bulk_create(
            rows, update_conflicts=True, update_fields=["until"], unique_fields=["student", "course"]
        )


def past_languages(student: int) -> dict[str, str]:
    """The language of each course that the student once had, by slug."""
    return dict(PastCourse.objects.filter(student=student).values_list("course__slug", "course__language"))


def grade_of(student: int, choosing: int | None = None) -> int | None:
    """The student's class's grade or, in no class, the one they chose. `choosing` stores a new choice."""
    ((chosen, of_class),) = rows(_GRADES, student)
    if choosing not in (None, chosen):
        User.objects.filter(pk=student).update(chosen_grade=choosing)
        chosen = choosing
    grade: int | None = chosen if of_class is None else of_class
    return grade


@transaction.atomic
def set_open(course: Course, is_open: bool) -> None:
    """Closing a course remembers who took it, so that answers still on their phones are graded on arrival."""
    if course.open and not is_open:
        takers = User.objects.filter(records__course=course.slug).values("pk")
        remember_courses(User.objects.filter(pk__in=takers).only("pk"), [course])
    course.open = is_open
    course.save(update_fields=["open"])
