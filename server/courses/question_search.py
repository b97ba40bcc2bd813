"""Finds questions in the database, without reading the others."""

import json

from django.db.models import F, Func, Max, Q, TextField, Value
from django.db.models.functions import Replace
from django.db.models.lookups import IContains

from server.courses.models import Course, QuestionVersion

MOST_WORDS = 6

# What a stored question holds besides its author's words.
_FIELDS = "chapter choices difficulty explanation feedback id kind match notions order text tolerance"
_FRAME = [*(f'"{name}":' for name in _FIELDS.split()), '"correct":true', '"pinned":true', '"reserved":true']


def find_questions(course: Course, *, words: str = "", chapter: str = "", kind: str = "") -> list[int]:
    """The ids of their draft versions, in the course's order."""
    rows = course.questions.filter(chapter=chapter) if chapter else course.questions.all()
    return list(rows.filter(*_conditions("draft__body", words, kind)).values_list("draft_id", flat=True))


def find_retired(course: Course, *, words: str = "", chapter: str = "", kind: str = "") -> list[int]:
    """The ids of their newest versions, the newest first."""
    gone = course.versions.exclude(question__in=course.questions.values("key"))
    newest = gone.values("question").annotate(newest=Max("id")).values("newest")
    rows = QuestionVersion.objects.filter(*_conditions("body", words, kind), id__in=newest)
    if chapter:
        rows = rows.filter(body__contains=f'"chapter":"{_as_stored(chapter)}"')
    return list(rows.order_by("-id").values_list("id", flat=True))


def _conditions(body: str, words: str, kind: str) -> list[Q]:
    of_kind = [Q(**{f"{body}__contains": f'"kind":"{_as_stored(kind)}"'})] if kind else []
    return of_kind + [_holds(body, _as_stored(word)) for word in words.split()[:MOST_WORDS]]


def _holds(body: str, word: str) -> Q:
    text: F | Func = F(body)
    for frame in _FRAME:
        if word.lower() in frame and len(word) > 2:  # shorter words match nearly every question anyway
            text = Replace(text, Value(frame), Value(""), output_field=TextField())
    # SQLite sets case aside for a-z only.
    spellings = {word} if word.isascii() else {word, word.lower(), word.upper(), word.capitalize()}
    return Q(*(IContains(text, spelling) for spelling in spellings), _connector=Q.OR)


def _as_stored(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
