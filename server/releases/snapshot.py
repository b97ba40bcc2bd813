"""One revision of a draft, frozen so that later edits cannot change it during a publish."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from importlib.metadata import version

from notions.course import content as plain
from notions.course.compatibility import FORMAT
from notions.course.content import Reading
from notions.course.missing_media import WANTED
from notions.course.question import Question
from server.courses.drafts import at_one_revision, load_frame, load_readings
from server.courses.models import Course
from server.courses.stored import bodies_at, from_body


@dataclass(frozen=True, eq=False)
class FrozenDraft:
    course: Course
    frame: plain.Course  # with its lessons, but no questions or images
    versions: dict[str, list[int]]  # the rows of each chapter's questions, in order
    waiting: list[int]  # those that lack an image, and are left out

    @cached_property
    def stamps(self) -> dict[str, str]:
        """For each chapter, a name that changes with its questions, its lessons or the program that checks them."""
        return {chapter.id: self._stamp(chapter.id) for chapter in self.frame.chapters}

    def reading(self, chapter: str) -> Reading:
        return self.frame.readings.get(chapter, Reading())

    def bodies(self, chapter: str) -> list[str]:
        """Its questions, as JSON."""
        return bodies_at(self.versions.get(chapter, []))

    def questions(self, chapter: str) -> list[Question]:
        return list(map(from_body, self.bodies(chapter)))

    def _stamp(self, chapter: str) -> str:
        reading = self.reading(chapter)
        pages = [sha256(page.encode()).hexdigest() for page in (*reading.lessons, reading.essential)]
        return sha256(f"{_program()} {self.versions.get(chapter)} {pages}".encode()).hexdigest()[:32]


def snapshot(course: Course) -> FrozenDraft:
    """The draft as it is now."""
    return _at_revision(course, Course.objects.values_list("revision", flat=True).get(pk=course.pk))


@lru_cache(maxsize=1)
def _at_revision(course: Course, _revision: str) -> FrozenDraft:
    return at_one_revision(course, _read)


def _read(course: Course) -> FrozenDraft:
    versions = defaultdict[str, list[int]](list)
    waiting = _waiting(course)
    for chapter, id in course.questions.order_by("position").values_list("chapter", "draft_id"):
        if id not in waiting:
            versions[chapter].append(id)
    frame = replace(load_frame(course), readings=load_readings(course))
    return FrozenDraft(course, frame, dict(versions), sorted(waiting))


@cache
def _program() -> str:
    return f"{version('cinq')} {FORMAT}"


def _waiting(course: Course) -> set[int]:
    """The versions that lack an image, and those of their problems' later parts."""
    rows = course.questions.filter(draft__words__contains=WANTED)
    if not (found := dict(rows.values_list("key", "draft_id"))):
        return set()
    parts = course.questions.filter(chapter__in=rows.values("chapter"), draft__body__contains='"after":')
    later = [(key, id, from_body(body).after) for key, id, body in parts.values_list("key", "draft_id", "draft__body")]
    while more := {key: id for key, id, before in later if before in found and key not in found}:
        found |= more
    return set(found.values())
