"""Each chapter's prerequisite chapters, with cycles broken. They are worked out once for a release."""

from collections.abc import Iterable
from itertools import chain
from weakref import WeakKeyDictionary

from irt.bank import numbered
from notions.advice.links import Links, links_of
from notions.course.content import Chapter
from notions.course.digraph import depth_first
from notions.course.outline import Outline
from notions.course.release import Release


class Ways:
    """A set of chapters is an integer with one bit for each, so that a long course costs little."""

    def __init__(self, outline: Outline, links: Links | None = None) -> None:
        links = links or Links(outline.graph, outline.pools)
        self.chapters, self._pools, self._links = links.graph.chapters, links.playable, links
        self._place = numbered(self.chapters)
        self._direct = {id: self._comes_after(chapter) for id, chapter in self.chapters.items()}
        self.order = depth_first(self._direct)
        self.bit = {chapter: 1 << place for place, chapter in enumerate(self.order)}
        self.needs: dict[str, tuple[str, ...]] = {}  # direct prerequisites, seen through those with no questions
        self.under: dict[str, int] = {}  # prerequisites with questions, however indirect
        for chapter in self.order:
            self.needs[chapter] = self._with_questions(self._direct[chapter])
            self.under[chapter] = self.with_all_under(self.needs[chapter])

    def untaught(self, id: str) -> list[str]:
        """The notions that it needs and that nothing teaches by then."""
        chapter = self.chapters[id]
        return [n for n in chapter.prerequisites if n not in chapter.expected and not self._links.provider(chapter, n)]

    def set_of(self, chapters: Iterable[str]) -> int:
        found = 0
        for chapter in chapters:
            found |= self.bit[chapter]
        return found

    def with_all_under(self, chapters: Iterable[str]) -> int:
        found = 0
        for chapter in chapters:
            found |= self.bit[chapter] | self.under[chapter]
        return found

    def listed(self, chapters: int) -> list[str]:
        """Prerequisites first, and otherwise in the course's order."""
        return [chapter for chapter, digit in zip(self.order, f"{chapters:b}"[::-1], strict=False) if digit == "1"]

    def _with_questions(self, chapters: list[str]) -> tuple[str, ...]:
        """Replaces each chapter that has no questions by its own prerequisites."""
        if all(map(self._pools.__contains__, chapters)):
            return tuple(chapters)
        own = ((each,) if each in self._pools else self.needs[each] for each in chapters)
        return tuple(dict.fromkeys(chain.from_iterable(own)))

    def _comes_after(self, chapter: Chapter) -> list[str]:
        place, links, found = self._place, self._links, set()
        for notion in chapter.prerequisites:
            first = links.provider(chapter, notion)
            if first and (place[first.id] < place[chapter.id] or links.comes_first(first, chapter)):
                found.add(first.id)
        return sorted(found, key=place.__getitem__)


_known: WeakKeyDictionary[Release, Ways] = WeakKeyDictionary()


def ways_of(release: Release) -> Ways:
    if release not in _known:
        _known[release] = Ways(release.outline, links_of(release))
    return _known[release]
