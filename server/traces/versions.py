"""The version of a question that a release holds, for a client that does not work versions out."""

from functools import lru_cache

from server.releases.models import Release
from server.traces.learners import opened


def version_in(course: str, release: str, question: str) -> str:
    """Empty if the course has no such release, or the release no such question."""
    try:
        return _versions(course, release, _chapters(course, release)[question])[question]
    except LookupError:
        return ""


@lru_cache(maxsize=32)
def _chapters(course: str, release: str) -> dict[str, str]:
    """An unknown release raises `LookupError`, which is not cached."""
    if not (release.isalnum() and Release.objects.filter(course__slug=course, digest=release).exists()):
        raise LookupError
    return {listing.question: listing.chapter for listing in opened(course, release).outline.listings}


@lru_cache(maxsize=1000)
def _versions(course: str, release: str, chapter: str) -> dict[str, str]:
    return {question.id: question.version for question in opened(course, release).text(chapter).questions}
