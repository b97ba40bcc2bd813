"""The suggestions that experts have pinned or forbidden in a draft."""

from collections.abc import Collection
from dataclasses import replace

from notions.authoring.rulings import with_ruling, without_ruling
from notions.course.content import Chapter, Ruling
from notions.plain import converter
from server.courses import models
from server.courses.editing import editing
from server.courses.tags import chapter_rows


def read_rulings(stored: object) -> tuple[Ruling, ...]:
    return converter.structure(stored, tuple[Ruling, ...]) if stored else ()


def add_ruling(course: models.Course, source: str, ruling: Ruling) -> None:
    with editing(course):
        chapter_rows(course, [ruling.chapter])
        _save(course, with_ruling(_ruled(course, source), ruling))


def remove_ruling(course: models.Course, source: str, ruling: Ruling) -> None:
    with editing(course):
        _save(course, without_ruling(_ruled(course, source), ruling))


def hand_over_rulings(course: models.Course, removed: Collection[str], heir: str | None) -> None:
    """A pin follows the questions to their heir. A ban lapses, since nobody forbade the heir's own questions.

    Call it inside `editing`.
    """
    for key, stored in course.chapters.values_list("key", "rulings"):
        before = read_rulings(stored)
        if any(each.chapter in removed for each in before):
            settled = {each.strategy for each in before if each.chapter == heir}
            after = []
            for each in before:
                if each.chapter not in removed:
                    after.append(each)
                elif heir and heir != key and each.pinned and each.strategy not in settled:
                    after.append(replace(each, chapter=heir))
                    settled.add(each.strategy)
            _save(course, Chapter(key, "", 0, rulings=tuple(after)))


def _ruled(course: models.Course, key: str) -> Chapter:
    stored = chapter_rows(course, [key]).values_list("rulings", flat=True).get()
    return Chapter(key, "", 0, rulings=read_rulings(stored))


def _save(course: models.Course, chapter: Chapter) -> None:
    course.chapters.filter(key=chapter.id).update(rulings=converter.unstructure(chapter.rulings))
