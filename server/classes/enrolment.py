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
from server.prepared import Prepared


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


_grades = Prepared(
    lambda student: User.objects.filter(pk=student).values_list("chosen_grade").annotate(Max("classes__grade")), int
)


def grade_of(student: int, choosing: int | None = None) -> int | None:
    """Their class's grade or, in no class, their own choice. `choosing` is a new choice to keep."""
    ((chosen, of_class),) = _grades(student)
    if choosing not in (None, chosen):
        User.objects.filter(pk=student).update(chosen_grade=choosing)
        chosen = choosing
    grade: int | None = chosen if of_class is None else of_class
    return grade
