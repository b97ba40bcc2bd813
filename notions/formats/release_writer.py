"""Turns a course and its models into the parts of a release."""

from collections.abc import Callable
from typing import Any

from irt.ability import Belief
from irt.parameters import Models, Parameters
from irt.strategy import CutPoints, cut_points
from notions.course import QUIZ_LENGTH, Course, Reading
from notions.formats.glyphs import font_characters, phone_characters
from notions.formats.markdown import images_of, typeset
from notions.outline import Outline
from notions.plain import fingerprint
from notions.release import FORMAT, ChapterText, Contents, Manifest, Part, Tuning, pack
from notions.result import ESTIMATORS

SavePart = Callable[[bytes], Part]


def write_contents(course: Course, save: SavePart, earlier: Contents | None = None) -> Part:
    """Everything that authors wrote. A chapter that is unchanged since `earlier` keeps its part."""
    chapters, sources = {}, {}
    grades = {chapter.id: chapter.grade for chapter in course.chapters}
    images: dict[int, set[str]] = {grade: set() for grade in grades.values()}
    for chapter, questions in course.questions_by_chapter().items():
        reading = course.readings.get(chapter, Reading())
        sources[chapter] = fingerprint([[question.version for question in questions], reading])
        texts = [text for question in questions for text in question.texts] + reading.texts
        images[grades[chapter]].update(name for text in texts for name in images_of(text))
        if earlier and earlier.sources.get(chapter) == sources[chapter]:
            chapters[chapter] = earlier.chapters[chapter]
        else:
            chapters[chapter] = save(pack(ChapterText(tuple(questions), reading, typeset(texts))))
    media = {name: save(data) for name, data in course.media.items()}
    font = media.pop(course.font) if course.font else None
    added = "".join(sorted(font_characters(course.media[course.font]) - phone_characters())) if course.font else ""
    grade_media = {grade: tuple(sorted(names & media.keys())) for grade, names in images.items()}
    return save(pack(Contents(save(pack(Outline.of(course))), chapters, media, sources, grade_media, font, added)))


def write_release(
    course: str, number: int, contents: Part, outline: Outline, fitted: Models | None, save: SavePart, /, **refit: Any
) -> Part:
    """The manifest. Without `fitted` models, the parameters come from the authors' labels.

    `refit` is what the manifest records of how the models were fitted.
    """
    models = outline.models(fitted)
    tuning = save(pack(Tuning(models.parameters, chapter_cut_points(outline, models.parameters))))
    networks = {name: save(onnx) for name, onnx in models.networks.items()}
    return save(pack(Manifest(FORMAT, course, number, contents, tuning, networks, refit)))


def chapter_cut_points(outline: Outline, parameters: Parameters) -> dict[str, CutPoints]:
    items, settings, cuts = parameters.curves(), outline.settings, {}
    for chapter, pool in outline.pools.items():
        newcomer = Belief.newcomer(parameters.grade_mean(outline.graph.chapters[chapter].grade))
        low, high = cut_points(
            items[pool], newcomer, QUIZ_LENGTH, settings.practice_target, ESTIMATORS[settings.ability]
        )
        cuts[chapter] = round(low, 3), round(high, 3)
    return cuts
