"""Sealed questions are published as a release of their own, which stays on the server.

Devices get no trace of them, so their answers count in nobody's mastery, and no refit changes their parameters.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from notions.course.content import Course, Reading
from notions.course.outline import Outline
from notions.course.question import Question
from notions.course.release import ChapterText, Part, Release, unpack
from notions.formats.release_writer import WrittenChapter, bind_contents, chapter_text, write_chapter, write_release
from notions.plain import converter, folded
from server.courses import models
from server.courses.parts import Parts
from server.courses.stored import from_body
from server.releases.live_parts import plain_part


def write_apart(text: ChapterText, parts: Parts) -> tuple[WrittenChapter, WrittenChapter | None]:
    """What devices get of a chapter, and its sealed questions if it has any."""
    if not (sealed := [question for question in text.questions if question.sealed]):
        return write_chapter(text, parts.save), None
    sent = chapter_text([question for question in text.questions if not question.sealed], text.reading)
    kept = chapter_text(sealed, Reading())
    return write_chapter(sent, parts.save), write_chapter(kept, partial(parts.save, sealed=True))


def images_in(chapters: Iterable[WrittenChapter]) -> set[str]:
    return {name for chapter in chapters for name in chapter.images}


def write_sealed(slug: str, frame: Course, sealed: Mapping[str, WrittenChapter], media: Mapping[str, Part]) -> str:
    """The digest of the sealed release, which depends on the content alone. Empty if no question is sealed."""
    if not sealed:
        return ""
    parts = Parts(slug)
    save = partial(parts.save, sealed=True)
    texts = (unpack(parts.read(chapter.part.digest), ChapterText) for chapter in sealed.values())
    questions = tuple(question for text in texts for question in text.questions)
    outline = Outline.of(replace(frame, questions=questions, readings={}), with_sealed=True)
    empty = WrittenChapter(write_chapter(chapter_text([], Reading()), save).part, source="")
    chapters = {chapter.id: sealed.get(chapter.id, empty) for chapter in frame.chapters}
    contents = bind_contents(outline, chapters, {name: media[name] for name in images_in(sealed.values())}, "", save)
    return write_release(slug, 0, contents, outline, None, save).digest


def unsealed(course: models.Course, sealed: Release) -> list[str]:
    """The ids of its questions that the draft holds without a seal."""
    ids = [question.id for chapter in sealed.contents.chapters for question in sealed.text(chapter).questions]
    bodies = course.questions.filter(key__in=ids).order_by("position").values_list("draft__body", flat=True)
    return [question.id for question in map(from_body, bodies) if not question.sealed]


def already_sent(course: models.Course, sealed: Release, chapters: Collection[str]) -> int:
    """How many sealed questions of these chapters some release has sent to devices, under that id or in those words."""
    known = sealed.contents.chapters
    questions = [question for chapter in chapters if chapter in known for question in sealed.text(chapter).questions]
    rows = course.versions.filter(chapter__in=chapters).values("question")
    homes = {*chapters, *course.versions.filter(question__in=rows).values_list("chapter", flat=True).distinct()}
    digests = course.releases.values_list("digest", flat=True)
    sent = set[object]().union(*(_marks_in(course.slug, digest, frozenset(homes)) for digest in digests))
    return sum(not sent.isdisjoint(_marks(question)) for question in questions)


def _marks(question: Question) -> tuple[object, ...]:
    return question.id, (
        folded(question.passage + question.text),
        frozenset(c.text for each in question.keyed for c in each.choices),
    )


@lru_cache(maxsize=256)
def _marks_in(course: str, digest: str, chapters: frozenset[str]) -> frozenset[object]:
    release = Release(digest, Parts(course).read)
    parts = (part for chapter, part in release.contents.chapters.items() if chapter in chapters)
    plains = (plain for part in parts for plain in plain_part(release, part)["questions"])
    return frozenset(mark for plain in plains for mark in _marks(converter.structure(plain, Question)))
