"""Releases that are kept in memory, for simulations that need no server."""

from pathlib import Path

from irt.parameters import Models
from notions.course.content import Course, Reading
from notions.course.outline import Outline
from notions.course.release import Part, Release, digest_of
from notions.formats.release_writer import SavePart, bind_contents, chapter_text, write_chapter, write_release
from notions.formats.text.glyphs import added_characters

SAMPLE_COURSE = Path(__file__).parents[1] / "server/run/demo/course"


def write_contents(course: Course, save: SavePart) -> Part:
    """Everything that authors wrote, for a course that is held whole in memory."""
    chapters = {
        chapter: write_chapter(chapter_text(questions, course.readings.get(chapter, Reading())), save)
        for chapter, questions in course.questions_by_chapter().items()
    }
    media = {name: save(data) for name, data in course.media.items()}
    added = added_characters(course.media[course.font]) if course.font else ""
    return bind_contents(Outline.of(course), chapters, media, added, save)


class Publisher:
    def __init__(self, course: Course, name: str = "simulated") -> None:
        self.outline, self._name = Outline.of(course), name
        self._parts: dict[str, bytes] = {}
        self._contents = write_contents(course, self._save)

    def release(self, models: Models | None = None) -> Release:
        manifest = write_release(self._name, 1, self._contents, self.outline, models, self._save)
        return Release(manifest.digest, self._parts.__getitem__)

    def _save(self, data: bytes) -> Part:
        self._parts[digest_of(data)] = data
        return Part(digest_of(data), len(data))
