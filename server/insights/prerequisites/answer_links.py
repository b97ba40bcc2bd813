"""Prerequisites that the answers point to: earlier notions on which a chapter's strong students are strong too."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from irt.arrays import Ints
from irt.bank import numbered
from irt.fitting.analysis.association import associations, discoveries, residuals
from irt.fitting.answers import Answers
from irt.fitting.tracer.item_layer import fit_items
from notions.course.outline import Outline

FALSE_SHARE = 0.05
MOST_A_CHAPTER = 2
_ROUGH = 0.01  # a tolerance that is enough for curves that are only subtracted


@dataclass(frozen=True)
class AnswerLink:
    chapter: str
    notion: str
    students: int
    strength: float


def answer_links(outline: Outline, answers: Answers) -> list[AnswerLink]:
    """The links, strongest first. Answers cannot show a link's direction, so the course's order decides it."""
    firsts = answers.firsts()
    if not len(firsts):
        return []
    chapters, notions = list(outline.graph.chapters), list(outline.notion_pools)
    in_chapter = _members([[listing.chapter] for listing in outline.listings], chapters)
    of_notion = _members([listing.notions for listing in outline.listings], notions)
    fitted = fit_items(outline.bank, firsts, outline.parameters(), tolerance=_ROUGH)
    pairs = associations(firsts, residuals(firsts, fitted), in_chapter, of_notion)
    possible = _Possible(outline)
    tested = [
        AnswerLink(chapters[chapter], notions[notion], int(students), float(z))
        for chapter, notion, students, z in zip(pairs.first, pairs.second, pairs.learners, pairs.z, strict=True)
        if possible.allows(chapters[chapter], notions[notion])
    ]
    strengths = np.array([link.strength for link in tested])
    found = [tested[place] for place in discoveries(strengths, _families(outline, tested), FALSE_SHARE)]
    return list(_few_each(sorted(found, key=lambda link: -link.strength)))


class _Possible:
    """Which links are worth testing: not to later notions, nor those that the chapter's tags already explain."""

    def __init__(self, outline: Outline) -> None:
        self._chapters = outline.graph.chapters
        self._place = numbered(self._chapters)
        self._homes: dict[str, set[str]] = defaultdict(set)
        self._always_with: dict[str, frozenset[str]] = {}  # the notions that every question of this one also tests
        for listing in outline.listings:
            together = frozenset(listing.notions)
            for notion in together:
                self._homes[notion].add(listing.chapter)
                self._always_with[notion] = self._always_with.get(notion, together) & together
        self._first = {notion: min(map(self._place.__getitem__, homes)) for notion, homes in self._homes.items()}

    def allows(self, chapter: str, notion: str) -> bool:
        earlier = self._first[notion] < self._place[chapter] and chapter not in self._homes[notion]
        return earlier and self._always_with[notion].isdisjoint(self._chapters[chapter].notions)


def _families(outline: Outline, links: Sequence[AnswerLink]) -> Ints:
    """A number for each area that holds both ends of a link, and 0 for the links across areas."""
    numbers = {area: n for n, area in enumerate(dict.fromkeys(notion.area for notion in outline.notions), 1)}
    area = {notion.id: numbers[notion.area] for notion in outline.notions}
    taught = {chapter.id: {area[notion] for notion in chapter.expected} for chapter in outline.chapters}
    return np.array([area[link.notion] if area[link.notion] in taught[link.chapter] else 0 for link in links], int)


def _members(sets_of_items: Sequence[Iterable[str]], names: Sequence[str]) -> sparse.csr_array:
    place = numbered(names)
    cells = np.array([(item, place[n]) for item, sets in enumerate(sets_of_items) for n in sets], int).reshape(-1, 2)
    return sparse.csr_array((np.ones(len(cells)), tuple(cells.T)), shape=(len(sets_of_items), len(names)))


def _few_each(links: Iterable[AnswerLink]) -> Iterator[AnswerLink]:
    counts: Counter[str] = Counter()
    for link in links:
        counts[link.chapter] += 1
        if counts[link.chapter] <= MOST_A_CHAPTER:
            yield link
