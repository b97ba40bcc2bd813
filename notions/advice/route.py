"""The chapters between a student and their goal."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from notions.advice.standings import Standings
from notions.advice.suggestions import Suggestion, Why
from notions.course.content import Chapter


@dataclass(frozen=True)
class Route:
    targets: Sequence[Chapter]
    way: Sequence[Chapter]  # the targets that are not mastered, each after what stands in its way
    under: Container[str]  # the targets and all that they build on
    is_learned: bool  # the way is in the server's order, which outranks similarity


def steps_along(standings: Standings, way: Sequence[Chapter], targets: Sequence[Chapter]) -> list[Suggestion]:
    """Each chapter of the way, with the first one after it that needs it."""
    needed_by = {n.provider: each.chapter for each in standings.positions(reversed(way)) for n in each.obstacles}
    return [
        Suggestion(chapter, Why.GOAL)
        if chapter in targets
        else Suggestion(chapter, Why.NEEDED, (), needed_by.get(chapter))
        for chapter in way
    ]
