"""What a class's tutors may do to it."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils.translation import gettext

from notions.errors import Refused
from notions.formats.names import checked
from notions.plain import folded
from server.accounts.models import Origin, Role, User
from server.classes.enrolment import enrol, remember_courses, take_out
from server.classes.models import PastCourse, SchoolClass, Stay
from server.courses.models import Course
from server.infra.sql import batches, execute, placeholders

_REMEMBER_COURSES = f"""
    INSERT INTO classes_pastcourse (student_id, course_id, until)
    SELECT DISTINCT seat.user_id, taken.course_id, %s FROM classes_schoolclass_members seat
    JOIN classes_schoolclass_courses taken ON taken.schoolclass_id = seat.schoolclass_id
    JOIN accounts_user u ON u.id = seat.user_id WHERE u.role = '{Role.STUDENT}' AND seat.schoolclass_id IN {{}}
    ON CONFLICT (student_id, course_id) DO UPDATE SET until = excluded.until
"""


class Member(NamedTuple):
    """Stands in for a `User` where a whole school is listed."""

    pk: int
    name: str
    username: str


def all_students() -> QuerySet[User]:
    return User.objects.filter(role=Role.STUDENT).exclude(origin=Origin.IMPORTED)


def all_tutors() -> QuerySet[User]:
    return User.objects.filter(role=Role.TUTOR, is_active=True).order_by("name", "username")


def distinct_names(classes: QuerySet[SchoolClass]) -> dict[int, str]:
    """Each class's name by its primary key, with its tutors added where two classes share a name."""
    listed = list(classes.prefetch_related(Prefetch("members", all_tutors())))
    times = Counter(each.key for each in listed)
    tutors = {each: ", ".join(tutor.name for tutor in each.members.all()) or gettext("no tutor") for each in listed}
    return {each.pk: each.name if times[each.key] == 1 else f"{each.name} ({tutors[each]})" for each in listed}


def reachable_by(user: User) -> QuerySet[User]:
    """The students whom this user's roster may bring into a class."""
    return _within_reach(user).exclude(origin=Origin.IMPORTED)


def _within_reach(user: User) -> QuerySet[User]:
    """A tutor's current students, and former ones who are still at the school and have had no class since."""
    students = User.objects.filter(role=Role.STUDENT)
    if user.role == Role.ADMIN:
        return students
    theirs = SchoolClass.objects.filter(pk__in=SchoolClass.objects.visible_to(user))  # or `members` is just the tutor
    seats, student, ended = SchoolClass.members.through.objects, OuterRef("user"), OuterRef("schoolclass__archived_at")
    later = seats.filter(Q(schoolclass__archived=False) | Q(schoolclass__archived_at__gt=ended), user=student)
    taken_out = PastCourse.objects.filter(student=student, until__gt=ended)
    unplaced = seats.filter(~Exists(later), ~Exists(taken_out), schoolclass__in=theirs.filter(left_school=False))
    return students.filter(Q(pk__in=theirs.current().values("members")) | Q(pk__in=unplaced.values("user")))


def lock_current(school_class: SchoolClass) -> None:
    """Locks the class's row, and refuses if it is archived. Call it in a transaction, before a change."""
    if SchoolClass.objects.select_for_update().get(pk=school_class.pk).archived:
        raise Refused(gettext("%(name)s is archived, so it cannot be changed.") % {"name": school_class.name})


@transaction.atomic
def create(name: str, grade: int, courses: Iterable[Course], tutors: Sequence[User]) -> SchoolClass:
    name = checked(name, "class's name")
    _check_free(name, tutors)
    school_class = SchoolClass.objects.create(name=name, key=folded(name), grade=grade)
    school_class.courses.add(*courses)
    enrol(school_class, *tutors)
    return school_class


@transaction.atomic
def rename(school_class: SchoolClass, name: str, grade: int) -> None:
    name = checked(name, "class's name")
    if folded(name) != school_class.key:
        _check_free(name, list(school_class.tutors))
    SchoolClass.objects.filter(pk=school_class.pk).update(name=name, key=folded(name), grade=grade)


def _check_free(name: str, tutors: Sequence[User]) -> None:
    claim_name(names_taken(SchoolClass.objects.current().filter(key=folded(name))), name, tutors)


def names_taken(classes: QuerySet[SchoolClass]) -> set[tuple[str, int | None]]:
    """Each folded name with each of its tutors, or with None."""
    tutored = classes.filter(members__role=Role.TUTOR).values_list("key", "members")
    return {*tutored, *((key, None) for key in classes.exclude(members__role=Role.TUTOR).values_list("key", flat=True))}


def claim_name(taken: set[tuple[str, int | None]], name: str, tutors: Sequence[User | Member]) -> None:
    """Adds the name to `taken`, or refuses it."""
    key = folded(name)
    for tutor in tutors:
        if (key, tutor.pk) in taken:
            raise Refused(
                gettext("%(tutor)s already has a class called “%(name)s”. Choose another name.")
                % {"tutor": tutor.name, "name": name}
            )
    if not tutors and (key, None) in taken:
        raise Refused(
            gettext("There is already a class called “%(name)s” with no tutor. Choose another name.") % {"name": name}
        )
    taken |= {(key, tutor.pk) for tutor in tutors} or {(key, None)}


@transaction.atomic
def drop_course(school_class: SchoolClass, course: Course) -> None:
    remember_courses(school_class.students, school_class.courses.filter(pk=course.pk), time.time())
    school_class.courses.remove(course)


@transaction.atomic
def drop_tutor(school_class: SchoolClass, tutor: User, by: User) -> None:
    lock_current(school_class)
    if by.role != Role.ADMIN and not school_class.tutors.filter(is_active=True).exclude(pk=tutor.pk).exists():
        raise Refused(gettext("A class needs a tutor. Add another one first."))
    school_class.members.remove(tutor)


@transaction.atomic
def move(students: Sequence[User], source: SchoolClass, goal: SchoolClass, by: User) -> None:
    """Moves students, who keep their answers. An archived source class keeps them on its list."""
    lock_current(goal)
    _check_reachable(students, by)
    if not source.archived:
        take_out(source, *students)
    enrol(goal, *students)


def _check_reachable(students: Sequence[User], user: User) -> None:
    reachable = set(_within_reach(user).filter(pk__in=[each.pk for each in students]).values_list("pk", flat=True))
    for student in students:
        if student.pk not in reachable:
            raise Refused(
                gettext("%(student)s has since been in another class, or left the school. Ask an admin.")
                % {"student": student.name}
            )


@transaction.atomic
def archive(school_class: SchoolClass, now: float | None = None) -> None:
    archive_all([school_class.pk], now or time.time())
    school_class.refresh_from_db()


def archive_all(classes: Sequence[int], now: float) -> None:
    """They end at one moment, so that none counts as a student's later class."""
    for some in batches(classes):
        execute(_REMEMBER_COURSES.format(placeholders(some)), now, *some)
        SchoolClass.objects.filter(pk__in=some).update(archived=True, archived_at=now, join_code=None)


@transaction.atomic
def bring_back(school_class: SchoolClass, by: User) -> None:
    _check_reachable(list(school_class.students), by)
    _check_free(school_class.name, list(school_class.tutors))
    SchoolClass.objects.filter(pk=school_class.pk).update(archived=False, archived_at=None)


def rows_of(classes: QuerySet[SchoolClass]) -> tuple[QuerySet[Any], ...]:
    """All that a step in these classes can take away."""
    seats, taken = SchoolClass.members.through.objects, SchoolClass.courses.through.objects
    own = {"schoolclass__in": classes.values("pk")}
    return classes, seats.filter(**own), taken.filter(**own), Stay.objects.filter(school_class__in=classes.values("pk"))
