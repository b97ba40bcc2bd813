"""Gaps in a course that do not stop it being published, but that its authors should hear of."""

from notions.course import QUIZ_LENGTH
from notions.outline import Outline

_MOST_NAMED = 5


def advice(outline: Outline) -> list[str]:
    sizes = {chapter.id: len(outline.pools.get(chapter.id, ())) for chapter in outline.chapters}
    untagged = {listing.chapter for listing in outline.listings if not listing.notions}
    gaps = {
        "No questions, so no quiz": [id for id, size in sizes.items() if not size],
        "Fewer than five questions, so a short quiz": [id for id, size in sizes.items() if 0 < size < QUIZ_LENGTH],
        "No notions, so never ranked": [chapter.id for chapter in outline.chapters if not chapter.notions],
        "Questions that test no notion, so no mastery": [
            chapter.id for chapter in outline.chapters if chapter.notions and chapter.id in untagged
        ],
    }
    return [f"{gap}: {some(chapters)}." for gap, chapters in gaps.items() if chapters]


def some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
