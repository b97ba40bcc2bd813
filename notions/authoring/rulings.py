"""The rules that a chapter's pins and bans keep, whether they come from the studio or from a file."""

from dataclasses import replace

from notions.course.content import Chapter, Ruling
from notions.errors import Refused

MOST_PINS = 3  # for one strategy: as many as a student is offered
MOST_RULINGS = 200  # of one chapter


def with_ruling(source: Chapter, ruling: Ruling) -> Chapter:
    """It takes the place of an opposite ruling, and comes after the others."""
    if ruling in source.rulings:
        return source
    if ruling.chapter == source.id:
        raise Refused("a chapter cannot be pinned or forbidden after itself. Choose another.")
    kept = without_ruling(source, ruling).rulings
    if ruling.pinned and sum(each.pinned and each.strategy is ruling.strategy for each in kept) >= MOST_PINS:
        raise Refused(f"{ruling.strategy} already has {MOST_PINS} pins here, which fill the list. Remove one.")
    if len(kept) >= MOST_RULINGS:
        raise Refused(f"the chapter already has {MOST_RULINGS} pins and bans, which is the most. Remove one.")
    return replace(source, rulings=(*kept, ruling))


def without_ruling(source: Chapter, ruling: Ruling) -> Chapter:
    """Neither pinned nor forbidden."""
    kept = (each for each in source.rulings if (each.strategy, each.chapter) != (ruling.strategy, ruling.chapter))
    return replace(source, rulings=tuple(kept))
