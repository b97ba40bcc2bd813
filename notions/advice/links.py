"""Which chapter builds on which."""

from collections.abc import Container
from functools import cache
from weakref import WeakKeyDictionary

from notions.course.content import Chapter
from notions.course.digraph import strong_components
from notions.course.graph import NotionGraph
from notions.course.release import Release


class Links:
    """Only what is asked for is worked out, so a large course costs little."""

    def __init__(self, graph: NotionGraph, playable: Container[str]) -> None:
        self.graph, self.playable = graph, playable
        self._order = graph.order
        self._provider = cache(self._latest_provider)
        self._preferred = cache(self._providers_by_preference)
        self._knots: dict[str, set[str]] = {}  # a chapter, with those that it needs and that need it

    def provider(self, chapter: Chapter, notion: str) -> Chapter | None:
        """A chapter that takes a notion further builds on an earlier grade, not on others that take it further."""
        return self._provider(notion, chapter.grade - (notion in chapter.expected))

    def teacher_of(self, notion: str, grade: int) -> Chapter | None:
        """Where a student of that grade would learn the notion: by their grade if it is taught by then."""
        return self._provider(notion, grade) or min(self._preferred(notion), key=lambda c: c.grade, default=None)

    def opened_by(self, chapter: Chapter) -> list[Chapter]:
        """The chapters that build on it, in the course's order."""
        opened = {
            other.id: other
            for notion in chapter.expected
            for other in self.graph.carriers(notion)
            if notion in other.prerequisites and self.provider(other, notion) is chapter
        }
        return sorted(opened.values(), key=lambda other: self._order[other.id])

    def comes_first(self, provider: Chapter, chapter: Chapter) -> bool:
        """Of chapters that need each other, the earliest in the course comes first, so that there is a way in."""
        if provider.id not in self.playable:
            return False
        return self._order[provider.id] < self._order[chapter.id] or chapter.id not in self._knot_of(provider)

    def _knot_of(self, start: Chapter) -> set[str]:
        """The chapters in a cycle with `start`. No link leads to a higher grade, so a cycle stays within one."""
        needs, waiting = dict[str, list[str]](), [start]
        while waiting:
            if (chapter := waiting.pop()).id not in needs and chapter.id not in self._knots:
                providers = (self.provider(chapter, notion) for notion in chapter.prerequisites)
                found = [
                    each for each in providers if each and each.grade == start.grade and each.id not in self._knots
                ]
                needs[chapter.id] = [each.id for each in found]
                waiting += found
        self._knots |= {id: knot for knot in strong_components(needs) for id in knot}
        return self._knots[start.id]

    def _latest_provider(self, notion: str, grade: int) -> Chapter | None:
        return next((chapter for chapter in self._preferred(notion) if chapter.grade <= grade), None)

    def _providers_by_preference(self, notion: str) -> list[Chapter]:
        """The chapters that teach a notion: first those with questions, then that introduce it, then the latest."""
        providers, pools = [c for c in self.graph.carriers(notion) if notion in c.expected], self.playable
        return sorted(providers, key=lambda c: (c.id not in pools, notion in c.prerequisites, -c.grade))


_known: WeakKeyDictionary[Release, Links] = WeakKeyDictionary()


def links_of(release: Release) -> Links:
    if release not in _known:
        _known[release] = Links(release.outline.graph, release.outline.pools)
    return _known[release]
