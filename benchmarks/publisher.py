"""Releases that are kept in memory, for simulations that need no server."""

from pathlib import Path

from irt.parameters import Models
from notions.course.content import Course
from notions.course.outline import Outline
from notions.course.release import Part, Release, digest_of
from notions.formats.release_writer import write_contents, write_release

SAMPLE_COURSE = Path(__file__).parents[1] / "server/run/demo/course"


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
