"""Making and finding a course, and converting its draft between rows and the engine's plain `Course`."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import TypeVar

from django.db import IntegrityError, transaction
from django.utils.text import slugify
from django.utils.translation import gettext

from notions.course.content import Chapter, Course, Notion, Reading, Settings
from notions.errors import Refused
from notions.formats.question_rules import faults_of
from notions.plain import converter
from server.accounts.models import Role, User
from server.courses import models
from server.courses.editing import put_questions
from server.courses.parts import Parts
from server.courses.rulings import read_rulings
from server.courses.stored import from_body

Read = TypeVar("Read")
_LONGEST_STEM = 40


def slug_of(name: str) -> str:
    if not re.fullmatch(models.SLUG, name.lower()):
        raise Refused(
            gettext("“%(name)s” cannot name a course. Use up to 50 letters a-z, digits, - and _, such as maths-7.")
            % {"name": name}
        )
    return name.lower()


def find_course(name: str) -> models.Course:
    try:
        return models.Course.objects.get(slug=slug_of(name))
    except models.Course.DoesNotExist:
        known = ", ".join(models.Course.objects.order_by("slug").values_list("slug", flat=True))
        way_out = f"The courses are: {known}." if known else "Add one with `cinq import`."
        raise Refused(f"There is no course “{name}”. {way_out}") from None


def load_frame(row: models.Course) -> Course:
    """The draft's settings, notions and chapters, without its questions, lessons and images."""
    chapters = row.chapters.values_list("key", "title", "grade", "prerequisites", "expected", "cycle", "rulings")
    return Course(
        title=row.title,
        language=row.language,
        licence=row.licence,
        credits=row.credits,
        settings=converter.structure(row.settings, Settings),
        notions=tuple(Notion(*notion) for notion in row.notions.values_list("key", "title", "unit", "area")),
        chapters=tuple(
            Chapter(key, title, grade, tuple(prerequisites), tuple(expected), cycle, read_rulings(rulings))
            for key, title, grade, prerequisites, expected, cycle, rulings in chapters
        ),
    )


def load_readings(row: models.Course) -> dict[str, Reading]:
    pages = row.chapters.values_list("key", "lessons", "essential")
    return {key: Reading(tuple(lessons), essential) for key, lessons, essential in pages if lessons or essential}


def at_one_revision(course: models.Course, read: Callable[[models.Course], Read]) -> Read:
    """Calls `read`, and again if the draft changed meanwhile. A lock instead would hold up every sync on SQLite."""
    rows = models.Course.objects.filter(pk=course.pk)
    while True:
        found = read(row := rows.get())
        if rows.filter(revision=row.revision).exists():
            return found


def load_draft(course: models.Course) -> Course:
    def read(row: models.Course) -> tuple[Course, list[str], dict[str, str]]:
        bodies = list(row.questions.values_list("draft__body", flat=True))
        return replace(load_frame(row), readings=load_readings(row)), bodies, row.media

    frame, bodies, digests = at_one_revision(course, read)
    media = Parts(course.slug).read_each(digests)
    return replace(frame, questions=tuple(map(from_body, bodies)), media=media)


def load_finished(row: models.Course) -> Course:
    """The draft without the questions that no model could describe, such as one that has no key yet."""
    draft = load_draft(row)
    chapters = {chapter.id for chapter in draft.chapters}
    return replace(draft, questions=tuple(q for q in draft.questions if q.chapter in chapters and not faults_of(q)))


def save_draft(slug: str, course: Course) -> models.Course:
    """Replaces the draft in one step. Students see nothing of it until it is published."""
    header = {
        "title": course.title,
        "language": course.language,
        "licence": course.licence,
        "credits": course.credits,
        "settings": converter.unstructure(course.settings),
        "media": Parts(slug).save_each(course.media),
        "revision": models.new_revision(),
    }
    with transaction.atomic():
        row, _ = models.Course.objects.update_or_create(slug=slug, defaults=header)
        former = dict(row.notions.values_list("key", "former_names"))
        for rows in (row.notions, row.chapters, row.questions):
            rows.all().delete()
        models.Notion.objects.bulk_create(
            models.Notion(
                course=row,
                position=position,
                key=n.id,
                title=n.title,
                unit=n.unit,
                area=n.area,
                former_names=former.get(n.id, []),
            )
            for position, n in enumerate(course.notions)
        )
        models.Chapter.objects.bulk_create(
            chapter_row(row, position, chapter, course.readings.get(chapter.id, Reading()))
            for position, chapter in enumerate(course.chapters)
        )
        put_questions(row, course.questions)
    return row


def chapter_row(row: models.Course, position: int, chapter: Chapter, reading: Reading) -> models.Chapter:
    return models.Chapter(
        course=row,
        position=position,
        key=chapter.id,
        title=chapter.title,
        grade=chapter.grade,
        cycle=chapter.cycle,
        prerequisites=chapter.prerequisites,
        expected=chapter.expected,
        rulings=converter.unstructure(chapter.rulings),
        lessons=reading.lessons,
        essential=reading.essential,
    )


def create_course(title: str, language: str, author: User) -> models.Course:
    """Makes an empty course, with a slug from its title. An expert who makes a course becomes its expert."""
    stem = slugify(title)[:_LONGEST_STEM].strip("-_") or "course"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    while True:
        slug = next(slugs)
        try:
            with transaction.atomic():
                course = models.Course.objects.create(slug=slug, title=title, language=language)
                if author.role == Role.EXPERT:
                    course.experts.add(author)
                return course
        except IntegrityError:
            if not models.Course.objects.filter(slug=slug).exists():
                raise
