"""The end-of-year step: each class is archived, and those that go up are made again one grade higher."""

import re
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import groupby

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext, gettext_lazy

from notions.course.content import GRADES
from notions.errors import Refused, Stale
from notions.formats.names import checked
from notions.plain import fingerprint, folded
from server.accounts.models import Origin, Role
from server.classes import editing
from server.classes.editing import Member
from server.classes.leavers import unplaced
from server.classes.models import SchoolClass
from server.infra.sql import batches, execute, insert, placeholders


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
    students: list[Member]
    tutors: list[Member]

    @property
    def grade(self) -> int:
        return self.school_class.grade + 1

    def next_class(self) -> SchoolClass:
        return SchoolClass(name=(name := checked(self.name, "class's name")), key=folded(name), grade=self.grade)


@dataclass(frozen=True)
class YearEnd:
    changes: list[ClassChange]  # by rising grade

    @property
    def ending(self) -> list[ClassChange]:
        return [each for each in self.changes if each.fate != Fate.STAY]

    @property
    def leavers(self) -> list[tuple[Member, SchoolClass]]:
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
    stranded = set(unplaced().values_list("pk", flat=True))
    archived_early = SchoolClass.objects.filter(year_ended=None, archived=True, members__in=unplaced()).values("pk")
    ending = SchoolClass.objects.filter(Q(archived=False) | Q(pk__in=archived_early))
    classes, members = list(ending.order_by("grade", "key", "pk")), defaultdict[tuple[int, str], list[Member]](list)
    seats = SchoolClass.members.through.objects.filter(schoolclass__in=ending).exclude(user__origin=Origin.TRIAL)
    for row in seats.order_by("user__name", "user").values_list(
        "schoolclass", "user__role", "user", "user__name", "user__username"
    ):
        members[row[:2]].append(Member(*row[2:]))
    grades = {each.grade for each in classes}
    last = max(grades) if len(grades) > 1 else GRADES[-1]
    changes = []
    for each in classes:
        fate, name = choices.get(each.pk, (Fate.LEAVE if each.grade == last else Fate.UP, next_name(each)))
        students, tutors = members[each.pk, Role.STUDENT], members[each.pk, Role.TUTOR]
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
    """Refuses what `run` would."""
    if not step.ending:
        raise Refused(gettext("Every class stays as it is, so there is nothing to do."))
    staying = [each.school_class.pk for each in step.changes if each.fate == Fate.STAY]
    taken = editing.names_taken(SchoolClass.objects.current().filter(pk__in=staying))
    for each in step.ending:
        try:
            if each.fate != Fate.LEAVE and each.grade not in GRADES:
                raise Refused(gettext("there is no higher grade."))
            if each.fate == Fate.UP:
                editing.claim_name(taken, each.next_class().name, each.tutors)
        except Refused as error:
            raise Refused(f"{each.school_class.name}: {error}") from None


@transaction.atomic
def run(choices: Choices, mark: str, today: date) -> bool:
    """Returns False if these classes have already ended their year, as after a double click."""
    list(SchoolClass.objects.current().select_for_update().order_by("pk"))
    ending = [pk for pk, (fate, _) in choices.items() if fate != Fate.STAY]
    ended = SchoolClass.objects.filter(pk__in=ending, archived=True, year_ended__isnull=False)
    if ending and ended.count() == len(ending):
        return False
    if (step := plan(choices)).mark != mark:
        raise Stale(gettext("Classes have changed since the preview, so nothing was done. Check them again."))
    _carry_out(step, today)
    return True


def _carry_out(step: YearEnd, today: date) -> None:
    check(step)
    editing.archive_all([each.school_class.pk for each in step.ending if not each.school_class.archived], time.time())
    for leaves in False, True:
        own = [each.school_class.pk for each in step.ending if (each.fate == Fate.LEAVE) == leaves]
        SchoolClass.objects.filter(pk__in=own).update(year_ended=today, left_school=leaves)
    rising = (each for each in step.ending if each.fate != Fate.LEAVE)
    for grade, alike in groupby(rising, lambda each: each.grade):  # a student of two classes keeps the higher
        for some in batches([student.pk for each in alike for student in each.students]):
            execute(f"UPDATE accounts_user SET chosen_grade = %s WHERE id IN {placeholders(some)}", grade, *some)
    _make_again([each for each in step.ending if each.fate == Fate.UP])


def _make_again(changes: list[ClassChange]) -> None:
    made, now = SchoolClass.objects.bulk_create(each.next_class() for each in changes), time.time()
    pairs = [(new.pk, each) for new, each in zip(made, changes, strict=True)]
    next_of = {each.school_class.pk: new for new, each in pairs}
    taken = SchoolClass.courses.through.objects.filter(schoolclass__in=next_of).values_list("schoolclass", "course")
    insert(
        "classes_schoolclass_courses", "schoolclass_id, course_id", [(next_of[old], course) for old, course in taken]
    )
    seats = [(new, member.pk) for new, each in pairs for member in (*each.students, *each.tutors)]
    insert("classes_schoolclass_members", "schoolclass_id, user_id", seats)
    stays = [(new, student.pk, now) for new, each in pairs for student in each.students]
    insert("classes_stay", "school_class_id, student_id, joined", stays)
