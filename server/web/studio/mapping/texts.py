"""A sample of each chapter's text, small enough to compare within a request."""

import json
from collections import defaultdict
from functools import lru_cache

from django.db.models import F

from notions.authoring.text_similarity import TextIndex
from server.courses.models import Course

_CHARACTERS = 150_000  # over all chapters, besides their titles
_OWN_CHARACTERS = 3_000  # of each of the Essential, the lessons and the questions
_QUESTIONS = 400  # over all chapters
_OWN_QUESTIONS = 20


def chapter_wording(course: Course, chapter: str) -> TextIndex:
    """Indexes each chapter's title, Essential, lessons and questions. Large courses are cut, but `chapter` less."""
    share = min(3 * _OWN_CHARACTERS, _CHARACTERS // max(1, course.chapters.count()))
    asked = _questions(course, chapter)
    texts = []
    for key, title, card, lessons in course.chapters.values_list("key", "title", "essential", "lessons").iterator(100):
        most = _OWN_CHARACTERS if key == chapter else share
        text = f"{card[:most]} {' '.join(asked[key])[:_OWN_CHARACTERS]} {' '.join(lessons)[:most]}"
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
