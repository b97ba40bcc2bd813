"""A course's draft, between its rows and the plain `Course` that the engine works on."""

import re

from django.db import transaction

from notions.course import Chapter, Course, Notion, Reading, Settings
from notions.errors import Refused
from notions.plain import converter, to_json
from notions.question import Question
from server.courses import models
from server.courses.parts import Parts


def slug_of(name: str) -> str:
    if not re.fullmatch(models.SLUG, name.lower()):
        raise Refused(f"“{name}” cannot name a course. Use up to 50 letters a-z, digits, - and _, such as maths-7.")
    return name.lower()


def find_course(name: str) -> models.Course:
    try:
        return models.Course.objects.get(slug=slug_of(name))
    except models.Course.DoesNotExist:
        known = ", ".join(models.Course.objects.order_by("slug").values_list("slug", flat=True))
        way_out = f"The courses are: {known}." if known else "Add one with `cinq import`."
        raise Refused(f"There is no course “{name}”. {way_out}") from None


def load_draft(row: models.Course) -> Course:
    with transaction.atomic():  # so that an import cannot land between the queries
        row = models.Course.objects.select_for_update().get(pk=row.pk)
        notions, chapters = list(row.notions.all()), list(row.chapters.all())
        bodies = list(row.questions.values_list("draft__body", flat=True))
    return Course(
        title=row.title,
        language=row.language,
        settings=converter.structure(row.settings, Settings),
        notions=tuple(Notion(n.key, n.title, n.unit, n.area) for n in notions),
        chapters=tuple(
            Chapter(c.key, c.title, c.grade, tuple(c.prerequisites), tuple(c.expected), c.cycle) for c in chapters
        ),
        questions=tuple(converter.loads(body, Question) for body in bodies),
        readings={c.key: Reading(tuple(c.lessons), c.essential) for c in chapters if c.lessons or c.essential},
        media={name: Parts(row.slug).read(digest) for name, digest in row.media.items()},
    )


def save_draft(slug: str, course: Course) -> models.Course:
    """Replaces the draft in one step. Students see nothing of it until it is published."""
    header = {
        "title": course.title,
        "language": course.language,
        "settings": converter.unstructure(course.settings),
        "media": {name: Parts(slug).save(data).digest for name, data in course.media.items()},
    }
    bodies = {(question.id, question.version): to_json(question) for question in course.questions}
    with transaction.atomic():
        row, _ = models.Course.objects.update_or_create(slug=slug, defaults=header)
        for rows in (row.notions, row.chapters, row.questions):
            rows.all().delete()
        models.Notion.objects.bulk_create(
            models.Notion(course=row, position=position, key=n.id, title=n.title, unit=n.unit, area=n.area)
            for position, n in enumerate(course.notions)
        )
        models.Chapter.objects.bulk_create(
            _chapter_row(row, position, chapter, course.readings.get(chapter.id, Reading()))
            for position, chapter in enumerate(course.chapters)
        )
        versions = _stored_versions(row, bodies)
        models.Question.objects.bulk_create(
            models.Question(course=row, position=position, key=q.id, draft_id=versions[q.id, q.version])
            for position, q in enumerate(course.questions)
        )
    return row


def _chapter_row(row: models.Course, position: int, chapter: Chapter, reading: Reading) -> models.Chapter:
    return models.Chapter(
        course=row,
        position=position,
        key=chapter.id,
        title=chapter.title,
        grade=chapter.grade,
        cycle=chapter.cycle,
        prerequisites=chapter.prerequisites,
        expected=chapter.expected,
        lessons=reading.lessons,
        essential=reading.essential,
    )


def _stored_versions(row: models.Course, bodies: dict[tuple[str, str], str]) -> dict[tuple[str, str], int]:
    ids = {(question, version): id for question, version, id in row.versions.values_list("question", "version", "id")}
    added = models.QuestionVersion.objects.bulk_create(
        models.QuestionVersion(course=row, question=question, version=version, body=body)
        for (question, version), body in bodies.items()
        if (question, version) not in ids
    )
    return ids | {(version.question, version.version): version.pk for version in added}
