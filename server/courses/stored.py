"""Questions as their rows hold them."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet

from notions.course.question import Question
from notions.plain import converter, searchable
from server.courses import models
from server.infra.sql import batches


def from_body(body: str) -> Question:
    return converter.loads(body, Question)


def columns_of(question: Question) -> dict[str, object]:
    """What a version's row repeats of its body, for queries."""
    listed = (choice for each in (question, *question.gaps) for choice in each.choices)
    choices = (question.passage, *(text for choice in listed for text in (choice.text, choice.match, choice.feedback)))
    written = question.id, question.chapter, *question.notions, question.text, *choices, question.explanation
    written += (*question.hints, *(step.text for step in question.steps))
    return {
        "item": question.item,
        "chapter": question.chapter,
        "kind": question.kind,
        "reserved": question.reserved,
        "words": searchable("\n".join(filter(None, written))).replace("\0", ""),  # PostgreSQL refuses a NUL
    }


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
