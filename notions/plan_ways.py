"""Which chapters lie under which, with every cycle opened. It is worked out once for a release."""

from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

from notions.guidance import Links
from notions.outline import Outline
from notions.release import Release


class Ways:
    """A set of chapters is an integer with one bit for each, so that a long course costs little."""

    def __init__(self, outline: Outline) -> None:
        self.untaught: dict[str, tuple[str, ...]] = {}  # the notions that a chapter needs and nothing teaches by then
        teachers = self._teachers(outline)
        self.order = tuple(_prerequisites_first(teachers))
        self.bit = {chapter: 1 << place for place, chapter in enumerate(self.order)}
        self.grade = {chapter.id: chapter.grade for chapter in outline.chapters}
        self.needs: dict[str, tuple[str, ...]] = {}  # direct prerequisites, seen through those with no questions
        self.readings: dict[str, tuple[str, ...]] = {}  # direct prerequisites with no questions
        self.under: dict[str, int] = {}  # prerequisites with questions, however indirect
        for chapter in self.order:
            own = teachers[chapter]
            needs = (need for each in own for need in ((each,) if each in outline.pools else self.needs[each]))
            self.needs[chapter] = tuple(dict.fromkeys(needs))
            self.readings[chapter] = tuple(each for each in own if each not in outline.pools)
            self.under[chapter] = self.with_all_under(self.needs[chapter])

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

    def _teachers(self, outline: Outline) -> dict[str, list[str]]:
        links, place = Links(outline), {chapter: place for place, chapter in enumerate(outline.graph.chapters)}
        teachers = {}
        for id, chapter in outline.graph.chapters.items():
            found = {notion: links.teacher(chapter, notion) for notion in chapter.prerequisites}
            self.untaught[id] = tuple(n for n, teacher in found.items() if not teacher and n not in chapter.expected)
            first = {t.id for t in found.values() if t and (place[t.id] < place[id] or links.comes_first(t, chapter))}
            teachers[id] = sorted(first, key=place.__getitem__)
        return teachers


_known: WeakKeyDictionary[Release, Ways] = WeakKeyDictionary()


def ways_of(release: Release) -> Ways:
    if release not in _known:
        _known[release] = Ways(release.outline)
    return _known[release]


def _prerequisites_first(teachers: dict[str, list[str]]) -> Iterator[str]:
    """Depth first, which keeps the course's order where it can; graphlib would go level by level."""
    seen: set[str] = set()
    path: list[tuple[str, Iterator[str]]] = [("", iter(teachers))]
    while path:
        if (below := next((each for each in path[-1][1] if each not in seen), None)) is not None:
            seen.add(below)
            path.append((below, iter(teachers[below])))
        elif done := path.pop()[0]:
            yield done
