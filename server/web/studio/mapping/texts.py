"""A sample of each chapter's text, small enough to compare within a request."""

import json
import re
from collections import defaultdict
from functools import lru_cache

from django.db.models import F, TextField
from django.db.models.functions import Cast, Left

from notions.authoring.text_similarity import TextIndex
from server.courses.models import Course

_CHARACTERS = 150_000  # over all chapters, besides their titles
_OWN_CHARACTERS = 3_000  # of each of the Essential, the lessons and the questions
_QUESTIONS = 400  # over all chapters
_OWN_QUESTIONS = 20
_STRING = re.compile(r'"((?:[^"\\]+|\\u\w{4}|\\[^u])*)"?')  # up to its end, or its last whole character


def chapter_wording(course: Course, chapter: str) -> TextIndex:
    """Indexes each chapter's title, Essential, lessons and questions. Large courses are cut, but `chapter` less."""
    share = min(3 * _OWN_CHARACTERS, _CHARACTERS // max(1, course.chapters.count()))
    asked = _questions(course, chapter)
    # Lessons are cut in the database, as JSON, so that long ones are never read whole.
    rows = course.chapters.values_list("key", "title")
    starts = [
        some.annotate(card=Left("essential", most), body=Left(Cast("lessons", TextField()), most))
        for some, most in ((rows.exclude(key=chapter), share), (rows.filter(key=chapter), _OWN_CHARACTERS))
    ]
    texts = []
    for key, title, card, lessons in (row for some in starts for row in some):
        text = f"{card} {' '.join(asked[key])[:_OWN_CHARACTERS]} {_start_of(lessons)}"
        texts.append((key, f"{title} {text if key == chapter else text[:share]}"))
    return _wording(tuple(texts))


@lru_cache(maxsize=2)  # by the texts and not by the revision, so that it outlives a change of tags
def _wording(texts: tuple[tuple[str, str], ...]) -> TextIndex:
    return TextIndex(dict(texts))


def _questions(course: Course, chapter: str) -> dict[str, list[str]]:
    step = course.questions.count() // _QUESTIONS + 1
    sampled = course.questions.alias(turn=F("position") % step).filter(turn=0)[:_QUESTIONS]
    asked = defaultdict(list)
    for some in (course.questions.filter(chapter=chapter)[:_OWN_QUESTIONS], sampled):
        for key, body in some.values_list("chapter", "draft__body"):
            asked[key].append(json.loads(body)["text"])
    return asked


def _start_of(cut: str) -> str:
    """The text of a JSON list of strings that may stop anywhere."""
    return " ".join(json.loads(f'"{text}"') for text in _STRING.findall(cut))
