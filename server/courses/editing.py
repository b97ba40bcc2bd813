"""Changes to a draft, a few rows at a time, whose cost does not grow with the course."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext

from notions.course.question import Question
from notions.errors import Stale
from notions.plain import to_json
from server.courses import models
from server.courses.stored import columns_of
from server.infra.sql import batches


@contextmanager
def editing(course: models.Course) -> Iterator[models.Course]:
    """Wraps every change to a draft: locks the course, yields its fresh row, and gives it a new revision."""
    with transaction.atomic():
        row = models.Course.objects.select_for_update().get(pk=course.pk)
        yield row
        row.revision = course.revision = models.new_revision()
        row.save(update_fields=["revision"])


def next_position(rows: QuerySet[models.Keyed]) -> int:
    last: int = rows.aggregate(last=Max("position", default=-1))["last"]
    return last + 1


def put_questions(course: models.Course, questions: Sequence[Question]) -> None:
    """Saves questions in the draft. New ones go last, and the others keep their places. Call it inside `editing`."""
    first_free, versions = next_position(course.questions.all()), _stored_versions(course, questions)
    models.Question.objects.bulk_create(
        [
            models.Question(course=course, key=q.id, chapter=q.chapter, position=at, draft_id=versions[q.id, q.version])
            for at, q in enumerate(questions, first_free)
        ],
        update_conflicts=True,
        unique_fields=["course", "key"],
        update_fields=["chapter", "draft"],
    )


def retire_questions(course: models.Course, keys: Sequence[str]) -> None:
    """Takes questions out of the draft. Their versions and their answers stay. Call it inside `editing`."""
    for some in batches(keys):
        course.questions.filter(key__in=some).delete()


def _stored_versions(course: models.Course, questions: Sequence[Question]) -> dict[tuple[str, str], int]:
    ids = {
        (question, version): id
        for some in batches([question.version for question in questions])
        for question, version, id in course.versions.filter(version__in=some).values_list("question", "version", "id")
    }
    new = [q for q in questions if (q.id, q.version) not in ids]
    added = models.QuestionVersion.objects.bulk_create(
        models.QuestionVersion(course=course, question=q.id, version=q.version, body=to_json(q), **columns_of(q))
        for q in new
    )
    models.NamedNotion.objects.bulk_create(
        models.NamedNotion(version=row, key=key) for q, row in zip(new, added, strict=True) for key in q.notions
    )
    return ids | {(version.question, version.version): version.pk for version in added}


def check_tags(course: models.Course) -> None:
    """After rows were put back, everything that they name must still be in the draft."""
    notions = course.notions.values_list("key", flat=True)
    tags = {tag for lists in course.chapters.values_list("prerequisites", "expected") for own in lists for tag in own}
    named = models.NamedNotion.objects.filter(version__in=course.questions.values("draft")).exclude(key__in=notions)
    strays = course.questions.exclude(chapter__in=course.chapters.values("key"))
    if tags - set(notions) or named.exists() or strays.exists():
        raise Stale(
            gettext("That cannot be undone any more: a chapter or a notion that it needs has since been removed.")
        )


def draft_rows(course: models.Course, questions: QuerySet[models.Question]) -> tuple[QuerySet[Any], ...]:
    """All that a step in the studio can take away, if it touches no question but these."""
    keys = list(questions.order_by().values_list("key", flat=True))  # the step may change what selects them
    touched = (course.questions.filter(key__in=some) for some in batches(keys))
    return course.notions.all(), course.chapters.all(), *touched
