"""Who is in which class, and so in which grade."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Max

from notions.errors import Refused
from notions.formats.names import checked
from notions.plain import folded
from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course


@transaction.atomic
def add_class(name: str, grade: int, courses: Iterable[Course]) -> SchoolClass:
    """Makes the class or, if it exists, sets its grade and adds the courses."""
    name = checked(name, "class's name")
    school_class, _ = SchoolClass.objects.update_or_create(key=folded(name), defaults={"name": name, "grade": grade})
    school_class.courses.add(*courses)
    return school_class


def find_class(name: str) -> SchoolClass:
    try:
        return SchoolClass.objects.get(key=folded(name))
    except SchoolClass.DoesNotExist:
        raise Refused(f"There is no class “{name}”. Add one with `cinq add-class`.") from None


def enrol(school_class: SchoolClass, *users: User) -> None:
    for user in users:
        if user.role not in (Role.STUDENT, Role.TUTOR):
            raise Refused(f"Only students and tutors belong to a class, and “{user.username}” is neither.")
    school_class.members.add(*users)


def class_grade(student: User) -> int | None:
    grade: int | None = student.classes.aggregate(grade=Max("grade"))["grade"]
    return grade


def grade_of(student: User) -> int | None:
    grade = class_grade(student)
    return student.chosen_grade if grade is None else grade
