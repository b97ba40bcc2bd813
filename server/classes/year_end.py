"""The end-of-year step: each class is archived, and those that go up are made again one grade higher."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Prefetch, Q, QuerySet
from django.utils.translation import gettext, gettext_lazy

from notions.course.content import GRADES
from notions.errors import Refused, Stale
from notions.plain import fingerprint
from server.accounts.models import Role, User
from server.classes import editing
from server.classes.enrolment import enrol
from server.classes.models import SchoolClass
from server.courses.models import Course


class Fate(StrEnum):
    UP = "up"
    REGROUP = "regroup"
    LEAVE = "leave"
    STAY = "stay"


FATES = {
    Fate.UP: gettext_lazy("Goes up together"),
    Fate.REGROUP: gettext_lazy("Goes up, into new groups"),
    Fate.LEAVE: gettext_lazy("Leaves the school"),
    Fate.STAY: gettext_lazy("Stays as it is"),
}
Choices = Mapping[int, tuple[Fate, str]]  # by class: its fate, and its next name


@dataclass(frozen=True)
class ClassChange:
    school_class: SchoolClass
    fate: Fate
    name: str
    students: list[User]
    tutors: list[User]

    @property
    def grade(self) -> int:
        return self.school_class.grade + 1


@dataclass(frozen=True)
class YearEnd:
    changes: list[ClassChange]

    @property
    def leavers(self) -> list[tuple[User, SchoolClass]]:
        """The students who leave the school: those whose classes all have the fate `LEAVE`."""
        staying = {student for each in self.changes if each.fate != Fate.LEAVE for student in each.students}
        leaving = {student: each.school_class for each in self.changes for student in each.students}
        return [(student, school_class) for student, school_class in leaving.items() if student not in staying]

    @property
    def mark(self) -> str:
        """A fingerprint of everything that the preview shows."""
        return fingerprint(
            [
                [each.school_class.pk, each.fate.value, each.name, each.grade, [one.pk for one in each.students]]
                for each in self.changes
            ]
        )


def plan(choices: Choices) -> YearEnd:
    """A class missing from `choices` goes up, or leaves if it is in the highest grade."""
    members = Prefetch("members", User.objects.only("name", "username", "role").order_by("name", "pk"))
    stranded = set(unplaced().values_list("pk", flat=True))
    archived_early = Q(year_ended=None, members__in=unplaced())
    ending = SchoolClass.objects.filter(Q(archived=False) | archived_early).distinct()
    classes = list(ending.order_by("grade", "key", "pk").prefetch_related(members))
    grades = {each.grade for each in classes}
    last = max(grades) if len(grades) > 1 else GRADES[-1]
    changes = []
    for each in classes:
        fate, name = choices.get(each.pk, (Fate.LEAVE if each.grade == last else Fate.UP, next_name(each)))
        students, tutors = ([one for one in each.members.all() if one.role == r] for r in (Role.STUDENT, Role.TUTOR))
        if each.archived:  # only those who have had no class since are left to it
            students = [one for one in students if one.pk in stranded]
            fate = Fate.REGROUP if fate == Fate.UP and each.pk not in choices else fate
        changes.append(ClassChange(each, fate, name, students, tutors))
    return YearEnd(changes)


def next_name(school_class: SchoolClass) -> str:
    """7A becomes 8A. French classes count down: 5e B becomes 4e B."""
    name, grade = school_class.name, school_class.grade
    if french := re.match(r"[4-6](?= ?(e|è|ème|eme)(\b|\d))", name):
        return f"{int(french[0]) - 1}{name[1:]}"
    return re.sub(rf"(?<!\d){grade}(?!\d)", str(grade + 1), name, count=1)


def check(step: YearEnd) -> None:
    """Refuses what `run` would, by running it and undoing it."""
    with transaction.atomic():
        _carry_out(step, date.min)
        transaction.set_rollback(True)


@transaction.atomic
def run(choices: Choices, mark: str, today: date) -> bool:
    """Returns False if these classes have already ended their year, as after a double click."""
    list(SchoolClass.objects.current().select_for_update().order_by("pk"))
    ending = [pk for pk, (fate, _) in choices.items() if fate != Fate.STAY]
    if ending and SchoolClass.objects.filter(pk__in=ending, archived=True, year_ended__isnull=False).count() == len(
        ending
    ):
        return False
    if (step := plan(choices)).mark != mark:
        raise Stale(gettext("Classes have changed since the preview, so nothing was done. Check them again."))
    _carry_out(step, today)
    return True


def _carry_out(step: YearEnd, today: date) -> None:
    ending = [each for each in step.changes if each.fate != Fate.STAY]
    if not ending:
        raise Refused(gettext("Every class stays as it is, so there is nothing to do."))
    now = time.time()
    for each in ending:
        if not each.school_class.archived:
            editing.archive(each.school_class, now)
        kept = SchoolClass.objects.filter(pk=each.school_class.pk)
        kept.update(year_ended=today, left_school=each.fate == Fate.LEAVE)
    for each in ending:  # by rising grade, so a student of two classes keeps the higher
        if each.fate != Fate.LEAVE:
            try:
                _move_up(each)
            except Refused as error:
                raise Refused(f"{each.school_class.name}: {error}") from None


def _move_up(change: ClassChange) -> None:
    if change.grade not in GRADES:
        raise Refused(gettext("there is no higher grade."))
    User.objects.filter(pk__in=[each.pk for each in change.students]).update(chosen_grade=change.grade)
    if change.fate == Fate.UP:
        courses = Course.objects.filter(classes=change.school_class)
        enrol(editing.create(change.name, change.grade, courses, change.tutors), *change.students)


class Leaver(NamedTuple):
    name: str
    username: str
    last_class: str
    day: date
    pk: int


def unplaced() -> QuerySet[User]:
    """The students who are in no class. Some are `leavers`."""
    return editing.all_students().exclude(classes__archived=False)


def leavers() -> list[Leaver]:
    """Those who left, and have joined no class since."""
    seats = SchoolClass.members.through.objects.filter(schoolclass__year_ended__isnull=False, user__in=unplaced())
    rows = seats.order_by("schoolclass__year_ended", "-schoolclass__left_school").values_list(
        "schoolclass__left_school",
        "user__name",
        "user__username",
        "schoolclass__name",
        "schoolclass__year_ended",
        "user",
    )
    latest: dict[int, Any] = {row[-1]: row for row in rows}
    return sorted(Leaver(*row) for has_left, *row in latest.values() if has_left)
