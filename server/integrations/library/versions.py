"""A version of a course, small enough for a row: its images are kept once, among the course's parts."""

from dataclasses import dataclass, replace

from notions.course.content import Course
from notions.course.release import pack, unpack
from server.courses.parts import Parts


@dataclass(frozen=True)
class _Version:
    course: Course
    digests: dict[str, str]


def packed(slug: str, course: Course) -> bytes:
    digests = Parts(slug).save_each(course.media)
    return pack(_Version(replace(course, media={}), digests))


def unpacked(slug: str, data: bytes | memoryview) -> Course:
    version = unpack(bytes(data), _Version)
    return replace(version.course, media=Parts(slug).read_each(version.digests))


def image_in(data: bytes | memoryview, name: str) -> str | None:
    """Its digest."""
    return unpack(bytes(data), _Images).digests.get(name)


@dataclass(frozen=True)
class _Images:
    digests: dict[str, str]
