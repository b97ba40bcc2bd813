"""The chapters, classes and students that the form offers."""

from collections.abc import Container, Sequence
from itertools import groupby
from typing import NamedTuple

from django.http import QueryDict

from notions.course.release import Release
from server.accounts.models import Role, User
from server.accounts.namesakes import shown_name
from server.assignments.setting import question_counts
from server.classes.models import SchoolClass
from server.courses.models import Course

_MOST_SEATS = 500  # each is a field of the form


class StudentChoice(NamedTuple):
    student: int
    name: str
    chosen: bool
    extra: str  # minutes, as typed


class ClassChoices(NamedTuple):
    school_class: SchoolClass
    seats: list[StudentChoice]

    @property
    def with_extra_time(self) -> int:
        return sum(bool(seat.extra) for seat in self.seats)


class ChapterChoice(NamedTuple):
    id: str
    title: str
    questions: int
    ticked: bool


class GradeChapters(NamedTuple):
    """One grade's chapters."""

    grade: int
    chapters: list[ChapterChoice]
    unfolded: bool


def other_classes(user: User, school_class: SchoolClass, course: Course) -> list[SchoolClass]:
    taking = SchoolClass.objects.visible_to(user).current().filter(courses=course)
    return list(taking.exclude(pk=school_class.pk).order_by("grade", "key"))


def students_by_class(classes: Sequence[SchoolClass], typed: QueryDict) -> list[ClassChoices]:
    """Each class's students, or only the first class's if there are too many. No student is listed twice."""
    students = User.objects.filter(role=Role.STUDENT).order_by("name", "username")
    if students.filter(classes__in=classes).count() > _MOST_SEATS:
        classes = classes[:1]
    rows = list(students.filter(classes__in=classes).annotate(shown=shown_name()).values_list("classes", "pk", "shown"))
    chosen, rolls, listed = set(typed.getlist("chosen")), [], set[int]()
    for school_class in classes:
        own = [(pk, name) for of_class, pk, name in rows if of_class == school_class.pk and pk not in listed]
        seats = [StudentChoice(pk, name, str(pk) in chosen, typed.get(f"extra-{pk}", "").strip()) for pk, name in own]
        listed.update(pk for pk, _ in own)
        rolls.append(ClassChoices(school_class, seats))
    return rolls


def chapters_by_grade(release: Release, grade: int, ticked: Container[str], *, for_a_test: bool) -> list[GradeChapters]:
    """The grade nearest the class's comes first, unfolded. A chapter with nothing to ask is left out."""
    counts, found = question_counts(release, for_a_test=for_a_test), list[GradeChapters]()
    usable = [chapter for chapter in release.outline.chapters if counts[chapter.id] or chapter.id in ticked]
    ordered = sorted(usable, key=lambda chapter: (abs(chapter.grade - grade), chapter.grade))
    for of_grade, chapters in groupby(ordered, lambda chapter: chapter.grade):
        offered = [ChapterChoice(each.id, each.title, counts[each.id], each.id in ticked) for each in chapters]
        found.append(GradeChapters(of_grade, offered, not found or any(each.ticked for each in offered)))
    return found
