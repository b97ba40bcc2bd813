"""Questions as their rows hold them."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db.models import QuerySet

from notions.course.question import Question
from notions.plain import converter
from server.courses import models

Key = TypeVar("Key")

_KEYS_A_QUERY = 900  # under SQLite's oldest limit on a query's values


def from_body(body: str) -> Question:
    return converter.loads(body, Question)


def drafts_in(rows: QuerySet[models.Question]) -> Iterator[Question]:
    return map(from_body, rows.values_list("draft__body", flat=True))


def draft_question(course: models.Course, key: str) -> Question | None:
    return next(drafts_in(course.questions.filter(key=key)), None)


def stored_question(course: models.Course, key: str, version: str) -> Question | None:
    body = course.versions.filter(question=key, version=version).values_list("body", flat=True).first()
    return from_body(body) if body else None


def versions_of(course: models.Course, key: str) -> list[Question]:
    """Every version that was ever saved, the newest first."""
    # Sorted here: asked to, SQLite would read every version of the course in order and not use its index.
    return questions_at(sorted(course.versions.filter(question=key).values_list("pk", flat=True), reverse=True))


def questions_at(ids: Sequence[int]) -> list[Question]:
    return list(map(from_body, bodies_at(ids)))


def bodies_at(ids: Sequence[int]) -> list[str]:
    """The JSON of the versions with these keys, in the same order."""
    bodies: dict[int, str] = {}
    for some in batches(ids):
        bodies.update(models.QuestionVersion.objects.filter(pk__in=some).values_list("pk", "body"))
    return [bodies[id] for id in ids]


def batches(keys: Sequence[Key]) -> Iterator[Sequence[Key]]:
    """Few enough for one query each."""
    return (keys[start : start + _KEYS_A_QUERY] for start in range(0, len(keys), _KEYS_A_QUERY))
