"""Questions of a draft, written, moved and retired by a person who saw a given version."""

import secrets
from collections.abc import Mapping
from dataclasses import replace

from django.utils.text import slugify

from notions.course.question import Question
from notions.errors import Refused
from server.courses.editing import Stale, editing, put_questions, retire_questions
from server.courses.models import Course
from server.courses.stored import draft_question, drafts_in


def new_question_id(chapter: str) -> str:
    """Random and not counted, so that it never takes over the answers of a retired question."""
    return f"{slugify(chapter)[:40] or 'question'}-{secrets.token_hex(4)}"


def save_question(course: Course, question: Question, seen: str) -> None:
    """`seen` is the draft's version when the form was drawn: empty if the question was new or retired."""
    if (current := draft_question(course, question.id)) and current.version == question.version:
        return
    with editing(course):
        current = draft_question(course, question.id)
        if (current.version if current else "") != seen:
            raise Stale(f"Someone else {'changed' if current else 'retired'} this question while you were writing.")
        _check_chapter(course, question.chapter)
        known = course.notions.filter(key__in=question.notions).values_list("key", flat=True)
        if gone := set(question.notions) - set(known):
            raise Refused(f"The notion “{min(gone)}” has been merged or removed. Untick it, then save again.")
        put_questions(course, [question])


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
        raise Stale("Someone else changed or retired a question just now, so nothing was done. Look again first.")
    return questions


def _check_chapter(course: Course, chapter: str) -> None:
    if not course.chapters.filter(key=chapter).exists():
        raise Refused(f"There is no chapter “{chapter[:150]}” any more. Choose another.")
