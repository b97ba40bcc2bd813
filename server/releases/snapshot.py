"""One revision of a draft, read without its questions' text, which later edits cannot change under a publish."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256
from importlib.metadata import version

from notions import course as plain
from notions.course import Reading
from notions.plain import converter
from notions.question import Question
from server.courses.drafts import load_frame
from server.courses.models import Course, QuestionVersion
from server.prepared import Prepared

_IDS_A_QUERY = 900

_placed = Prepared(
    lambda course: Course(pk=course).questions.order_by("position").values_list("chapter", "draft_id"), int
)
_latest: dict[int, "Snapshot"] = {}  # of the one course that was last asked for


@dataclass(frozen=True, eq=False)
class Snapshot:
    course: Course
    frame: plain.Course  # with its lessons, but no questions or images
    versions: dict[str, list[int]]  # the rows of each chapter's questions, in order

    @cached_property
    def stamps(self) -> dict[str, str]:
        """For each chapter, a name that changes with its questions, its lessons or the program that checks them."""
        return {chapter.id: self._stamp(chapter.id) for chapter in self.frame.chapters}

    def reading(self, chapter: str) -> Reading:
        return self.frame.readings.get(chapter, Reading())

    def bodies(self, chapter: str) -> list[str]:
        """Its questions, as JSON."""
        ids, bodies = self.versions.get(chapter, []), dict[int, str]()
        for first in range(0, len(ids), _IDS_A_QUERY):
            bodies.update(QuestionVersion.objects.filter(pk__in=ids[first:][:_IDS_A_QUERY]).values_list("pk", "body"))
        return [bodies[id] for id in ids]

    def questions(self, chapter: str) -> list[Question]:
        return [converter.loads(body, Question) for body in self.bodies(chapter)]

    def _stamp(self, chapter: str) -> str:
        reading = self.reading(chapter)
        pages = [sha256(page.encode()).hexdigest() for page in (*reading.lessons, reading.essential)]
        return sha256(f"{_program()} {self.versions.get(chapter)} {pages}".encode()).hexdigest()[:32]


def snapshot(course: Course) -> Snapshot:
    """The draft as it is now. It takes no lock, which on SQLite would hold up syncs: it reads again after an edit."""
    taken = _latest.get(course.pk)
    while True:
        now = Course.objects.get(pk=course.pk)
        if taken and taken.course.revision == now.revision:
            break
        taken = _read(now)
    _latest.clear()
    _latest[course.pk] = taken
    return taken


def _read(course: Course) -> Snapshot:
    versions = defaultdict[str, list[int]](list)
    for chapter, id in _placed(course.pk):
        versions[chapter].append(id)
    pages = course.chapters.values_list("key", "lessons", "essential")
    readings = {key: Reading(tuple(lessons), essential) for key, lessons, essential in pages}
    return Snapshot(course, replace(load_frame(course), readings=readings), dict(versions))


@cache
def _program() -> str:
    return version("cinq")
