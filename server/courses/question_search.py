"""Finds questions in the database, without reading the others."""

from django.db.models import Max, Q

from notions.plain import searchable
from server.courses.models import Course, QuestionVersion

MOST_WORDS = 6


def find_questions(course: Course, *, words: str = "", chapter: str = "", kind: str = "") -> list[int]:
    """The ids of their draft versions, in the course's order."""
    rows = course.questions.filter(chapter=chapter) if chapter else course.questions.all()
    return list(rows.filter(*_conditions("draft__", words, kind)).values_list("draft_id", flat=True))


def find_retired(course: Course, *, words: str = "", chapter: str = "", kind: str = "") -> list[int]:
    """The ids of their newest versions, the newest first."""
    gone = course.versions.exclude(question__in=course.questions.values("key"))
    newest = gone.values("question").annotate(newest=Max("id")).values("newest")
    rows = QuestionVersion.objects.filter(*_conditions("", words, kind), id__in=newest)
    if chapter:
        rows = rows.filter(chapter=chapter)
    return list(rows.order_by("-id").values_list("id", flat=True))


def _conditions(path: str, words: str, kind: str) -> list[Q]:
    """`path` leads from the rows that are searched to their versions."""
    of_kind = [Q((f"{path}kind", kind))] if kind else []
    return of_kind + [Q((f"{path}words__contains", word)) for word in searchable(words).split()[:MOST_WORDS]]
