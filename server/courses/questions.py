"""Finding a draft's questions, and saving, moving or retiring them unless someone else changed them first."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db.models import Max, Q
from django.utils.text import slugify
from django.utils.translation import gettext

from notions.course.question import Question
from notions.errors import Refused, Stale
from notions.formats.variants.making import with_variants
from notions.plain import searchable
from server.courses.editing import editing, put_questions, retire_questions
from server.courses.models import Course, QuestionVersion
from server.courses.stored import draft_question, drafts_in, stored_question
from server.infra.merging import Conflict, marks_of, merged

MOST_WORDS = 6
_VERSION_LENGTH = 17
_APART = ("chapter", "text", "passage", "after", "explanation", "hints", "steps", "difficulty", "notions", "order")
_TOGETHER = {"answers": ("kind", "choices", "tolerance", "marking", "gaps"), "use": ("reserved", "sealed")}


def new_question_id(chapter: str) -> str:
    """A random id, since a counter could reuse a retired question's id and inherit its answers."""
    return f"{slugify(chapter)[:40] or 'question'}-{secrets.token_hex(4)}"


def save_question(course: Course, question: Question, seen: str, *, with_sharers: bool = False) -> None:
    """`seen` is the draft's version when the form was drawn: empty if the question was new or retired.

    `with_sharers` rewrites its passage wherever that is shared. Taking it out of this question leaves the others.
    """
    if (current := draft_question(course, question.id)) and current.version == question.version:
        return
    with editing(course):
        current = draft_question(course, question.id)
        if current and seen and current.version != seen:
            question = _with_their_changes(course, question, current, seen)
        elif (current.version if current else "") != seen:
            raise Stale(
                gettext("Someone else changed this question while you were writing.")
                if current
                else gettext("Someone else retired this question while you were writing.")
            )
        _check_chapter(course, question.chapter)
        known = course.notions.filter(key__in=question.notions).values_list("key", flat=True)
        if gone := set(question.notions) - set(known):
            raise Refused(
                gettext("The notion “%(notion)s” has been merged or removed. Untick it, then save again.")
                % {"notion": min(gone)}
            )
        is_rewritten = with_sharers and current and question.passage not in ("", current.passage)
        sharers = sharers_of(course, current) if current and is_rewritten else []
        put_questions(course, [question, *(replace(each, passage=question.passage) for each in sharers)])


def _with_their_changes(course: Course, mine: Question, theirs: Question, seen: str) -> Question:
    """`seen` is the version that the form was drawn with, and then the marks that a `Conflict` added."""
    was = stored_question(course, mine.id, seen[:_VERSION_LENGTH])
    marks = (marks_of(_fields(was)) if was else "") + seen[_VERSION_LENGTH:]
    try:
        kept = merged(marks, _fields(theirs), own := _fields(mine), _in_words)
    except Conflict as conflict:
        conflict.seen = seen + conflict.seen[len(marks) :]
        raise
    parts = [part for name in kept if kept[name] != own[name] for part in _TOGETHER.get(name, (name,))]
    whole = replace(
        mine.as_written, **{part: getattr(theirs.as_written, part) for part in parts if part != "variables"}
    )
    return with_variants(whole, kept["variables"], course.language)


def _fields(question: Question) -> dict[str, Any]:
    written = question.as_written
    together = {name: tuple(getattr(written, part) for part in parts) for name, parts in _TOGETHER.items()}
    return {name: getattr(written, name) for name in _APART} | together | {"variables": question.variables}


def _in_words(name: str, value: Any) -> tuple[str, Any]:
    words = {
        "text": gettext("wording"),
        "answers": gettext("choices and key"),
        "use": gettext("for tests only, sealed"),
        "after": gettext("comes after"),
    }
    return words.get(name, name), gettext("as shown below") if name in ("answers", "steps") else value


def sharers_of(course: Course, question: Question) -> list[Question]:
    """The other questions of its chapter that have its passage."""
    others = drafts_in(course.questions.filter(chapter=question.chapter)) if question.passage else ()
    return [each for each in others if each.passage == question.passage and each.id != question.id]


def retire(course: Course, seen: Mapping[str, str]) -> None:
    """`seen` gives the version of each question by its id."""
    with editing(course):
        retire_questions(course, [question.id for question in _as_seen(course, seen)])


def move(course: Course, seen: Mapping[str, str], chapter: str) -> None:
    with editing(course):
        _check_chapter(course, chapter)
        put_questions(course, [replace(question, chapter=chapter) for question in _as_seen(course, seen)])


def _as_seen(course: Course, seen: Mapping[str, str]) -> list[Question]:
    questions = list(drafts_in(course.questions.filter(key__in=seen)))
    if {question.id: question.version for question in questions} != seen:
        raise Stale(
            gettext("Someone else changed or retired a question just now, so nothing was done. Look again first.")
        )
    return questions


def _check_chapter(course: Course, chapter: str) -> None:
    if not course.chapters.filter(key=chapter).exists():
        raise Refused(
            gettext("There is no chapter “%(chapter)s” any more. Choose another.") % {"chapter": chapter[:150]}
        )


def find_questions(course: Course, *, words: str = "", chapter: str = "", kind: str = "") -> list[int]:
    """The primary keys of the matching questions' draft versions, in the course's order."""
    rows = course.questions.filter(chapter=chapter) if chapter else course.questions.all()
    return list(rows.filter(*_conditions("draft__", words, kind)).values_list("draft_id", flat=True))


def find_retired(course: Course, *, words: str = "", chapter: str = "", kind: str = "") -> list[int]:
    """The primary keys of the matching retired questions' last versions, the newest first."""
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
