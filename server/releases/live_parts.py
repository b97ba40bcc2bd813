"""Quick looks into a release, for pages that need only a little of a large one."""

import gzip
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json

from notions.course import Course
from notions.release import Part, Release

_FRAME = TypeAdapter(Course)


def plain_part(release: Release, part: Part) -> dict[str, Any]:
    """Its JSON, without the time that turning it into dataclasses takes."""
    plain: dict[str, Any] = from_json(gzip.decompress(release.part(part)))
    return plain


def frame_of(release: Release) -> Course:
    """Its settings, notions and chapters, which an outline names as a course does. The listings are passed over."""
    return _FRAME.validate_json(gzip.decompress(release.part(release.contents.outline)))
