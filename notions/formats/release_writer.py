"""Turns a course and its models into the parts of a release."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from irt.ability import Belief
from irt.parameters import Models, Parameters
from irt.strategy import CutPoints, cut_points
from notions.advice.result import ESTIMATORS
from notions.course.compatibility import format_for, novelties
from notions.course.content import QUIZ_LENGTH, Course, Reading, font_among
from notions.course.outline import Outline
from notions.course.question import Question
from notions.course.release import ChapterText, Contents, Manifest, Part, Release, Tuning, digest_of, pack
from notions.course.richtext import Typeset, spans_of
from notions.formats.text.markdown import typeset
from notions.plain import fingerprint

SavePart = Callable[[bytes], Part]

_POOLS_AT_ONCE = 16  # more would outgrow the processor's cache


@dataclass(frozen=True)
class WrittenChapter:
    part: Part
    source: str  # a fingerprint of its questions and lessons
    images: tuple[str, ...] = ()
    novelties: tuple[str, ...] = ()  # what keeps it from older apps


def chapter_text(questions: Sequence[Question], reading: Reading) -> ChapterText:
    """Raises ValueError for a text that has `text_faults`."""
    texts = [text for question in questions for text in question.texts_of_variants] + reading.texts
    return ChapterText(tuple(questions), reading, typeset(texts))


def write_chapter(text: ChapterText, save: SavePart) -> WrittenChapter:
    source = fingerprint([[question.version for question in text.questions], text.reading])
    images = {span.media for document in text.typeset.documents.values() for span in spans_of(document)}
    return WrittenChapter(save(pack(text)), source, tuple(sorted(images - {""})), novelties(text))


def novelties_of(outline: Outline, chapters: Iterable[WrittenChapter]) -> tuple[str, ...]:
    """What keeps a release of these from older apps."""
    return tuple(sorted({*novelties(outline), *(name for chapter in chapters for name in chapter.novelties)}))


def bind_contents(
    outline: Outline, chapters: Mapping[str, WrittenChapter], media: dict[str, Part], added: str, save: SavePart
) -> Part:
    """`media` holds the course's font too, if it has one, and `added` the characters that it adds to a phone's."""
    font = font_among(media)
    images = {name: part for name, part in media.items() if name != font}
    shown: dict[int, set[str]] = {chapter.grade: set() for chapter in outline.chapters}
    for chapter in outline.chapters:
        shown[chapter.grade].update(name for name in chapters[chapter.id].images if name in images)
    contents = Contents(
        outline=save(pack(outline)),
        chapters={id: chapter.part for id, chapter in chapters.items()},
        media=images,
        sources={id: chapter.source for id, chapter in chapters.items()},
        grade_media={grade: tuple(sorted(names)) for grade, names in shown.items()},
        font=media[font] if font else None,
        font_characters=added,
    )
    return replace(save(pack(contents)), format=format_for(novelties_of(outline, chapters.values())))


def write_release(
    course: str, number: int, contents: Part, outline: Outline, fitted: Models | None, save: SavePart, /, **refit: Any
) -> Part:
    """The manifest. Without `fitted` models, the parameters come from the authors' labels.

    `refit` is what the manifest records of how the models were fitted.
    """
    models = outline.models(fitted)
    tuning = save(pack(Tuning(models.parameters, chapter_cut_points(outline, models.parameters))))
    networks = {name: save(onnx) for name, onnx in models.networks.items()}
    return save(pack(Manifest(contents.format, course, number, contents, tuning, networks, refit)))


def chapter_cut_points(outline: Outline, parameters: Parameters) -> dict[str, CutPoints]:
    items, settings, cuts = parameters.curves(), outline.settings, dict[str, CutPoints]()
    grades = {chapter.id: chapter.grade for chapter in outline.chapters}
    alike: dict[tuple[int, int], list[str]] = {}
    for chapter, pool in outline.pools.items():
        alike.setdefault((grades[chapter], len(pool)), []).append(chapter)
    for (grade, _), chapters in alike.items():
        newcomer = Belief.newcomer(parameters.grade_mean(grade))
        for first in range(0, len(chapters), _POOLS_AT_ONCE):
            some = chapters[first : first + _POOLS_AT_ONCE]
            pools = items[np.array([outline.pools[chapter] for chapter in some])]
            found = cut_points(pools, newcomer, QUIZ_LENGTH, settings.practice_target, ESTIMATORS[settings.ability])
            cuts |= {id: (round(low, 3), round(high, 3)) for id, (low, high) in zip(some, found, strict=True)}
    return cuts


def trial_release(course: Course) -> Release:
    """In memory and not typeset: enough to take its quizzes, but not to show them."""
    parts: dict[str, bytes] = {}

    def save(data: bytes) -> Part:
        parts[digest := digest_of(data)] = data
        return Part(digest, len(data))

    outline = Outline.of(course)
    chapters = {
        id: WrittenChapter(save(pack(ChapterText(tuple(own), course.readings.get(id, Reading()), Typeset()))), "")
        for id, own in course.questions_by_chapter().items()
    }
    manifest = write_release("trial", 1, bind_contents(outline, chapters, {}, "", save), outline, None, save)
    return Release(manifest.digest, parts.__getitem__)
