"""A chapter's lessons and its Essential. A lesson is known by the fingerprint of its text, so it may move meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext

from notions.course.content import MOST_LESSONS
from notions.errors import Refused, Stale
from notions.plain import fingerprint
from server.courses.editing import editing
from server.courses.models import Chapter, Course


def add_lesson(course: Course, chapter: str, text: str) -> int:
    """Adds a lesson unless the chapter has that text already. Returns its place, from 0."""
    with _reading(course, chapter) as row:
        if text not in row.lessons:
            if len(row.lessons) >= MOST_LESSONS:
                raise Refused(
                    gettext("A chapter holds at most %(most)s lessons. Start another chapter.") % {"most": MOST_LESSONS}
                )
            row.lessons.append(text)
        return int(row.lessons.index(text))


def save_lesson(course: Course, chapter: str, place: int, seen: str, text: str, step: int = 0) -> int:
    """Replaces the lesson whose fingerprint is `seen`, and moves it by `step` places. Returns its new place."""
    with _reading(course, chapter) as row:
        if row.lessons[place : place + 1] != [text]:
            place = _place_of(row, place, seen)
        del row.lessons[place]
        place = min(max(place + step, 0), len(row.lessons))
        row.lessons.insert(place, text)
        return place


def remove_lesson(course: Course, chapter: str, place: int, seen: str) -> None:
    with _reading(course, chapter) as row:
        del row.lessons[_place_of(row, place, seen)]


def save_essential(course: Course, chapter: str, seen: str, text: str) -> None:
    with _reading(course, chapter) as row:
        if row.essential != text and fingerprint(row.essential) != seen:
            raise Stale(gettext("Someone else changed the Essential while you were writing."))
        row.essential = text


@contextmanager
def _reading(course: Course, chapter: str) -> Iterator[Chapter]:
    with editing(course):
        if not (row := course.chapters.filter(key=chapter).first()):
            raise Refused(gettext("This chapter has been removed. Copy your text into another."))
        yield row
        row.save(update_fields=["lessons", "essential"])


def _place_of(row: Chapter, place: int, seen: str) -> int:
    places = [at for at, text in enumerate(row.lessons) if fingerprint(text) == seen]
    if not places:
        raise Stale(gettext("Someone else changed or removed this lesson while you were writing."))
    return place if place in places else places[0]
