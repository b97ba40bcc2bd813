"""Quick looks into a release, for pages that need only a little of a large one."""

import gzip
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json

from notions.course.content import Course
from notions.course.question import Question
from notions.course.release import Part, Release
from notions.plain import converter
from server.courses.parts import Parts
from server.releases import models

_FRAME = TypeAdapter(Course)


def plain_part(release: Release, part: Part) -> dict[str, Any]:
    """A part as plain JSON, which is much quicker than turning it into dataclasses."""
    plain: dict[str, Any] = from_json(gzip.decompress(release.part(part)))
    return plain


def frame_of(release: Release) -> Course:
    """The release's settings, notions and chapters, read from its outline without the list of questions."""
    return _FRAME.validate_json(gzip.decompress(release.part(release.contents.outline)))


def published_question(live: models.Release, versions: Sequence[Question]) -> Question | None:
    """Which of a question's versions students have. It reads only the chapters that the question has been in."""
    for digest, chapter in product(filter(None, [live.digest, live.sealed]), {each.chapter for each in versions}):
        if plain := _questions_of(live.course.slug, digest, chapter).get(versions[0].id):
            return converter.structure(plain, Question)
    return None


@lru_cache(maxsize=16)
def _questions_of(course: str, digest: str, chapter: str) -> dict[str, Any]:
    release = Release(digest, Parts(course).read)
    part = release.contents.chapters.get(chapter)
    return {question["id"]: question for question in plain_part(release, part)["questions"]} if part else {}
