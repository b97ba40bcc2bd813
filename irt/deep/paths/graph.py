"""The way from what a student has met to their goal, and which of its chapters may come next."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from irt.bank import numbered

Needs = Mapping[str, Sequence[str]]  # each chapter's direct prerequisites, which are listed before it


class ChapterGraph:
    """A chapter is its index in `needs`. A set of chapters may be a bit mask."""

    def __init__(self, needs: Needs) -> None:
        if not needs:
            raise ValueError("there is no chapter to plan")
        self.chapters, self.place = tuple(needs), numbered(needs)
        self.needs = [sorted(set(self.places(own))) for own in needs.values()]
        self.under: list[int] = []  # prerequisites, however indirect
        for chapter, own in enumerate(self.needs):
            if own and own[-1] >= chapter:
                raise ValueError(
                    f"{self.chapters[chapter]!r} needs {self.chapters[own[-1]]!r}, which is not listed before it: "
                    "open every cycle and list prerequisites first"
                )
            under = 0
            for need in own:
                under |= 1 << need | self.under[need]
            self.under.append(under)
        pairs = [(need, chapter) for chapter, own in enumerate(self.needs) for need in own]
        self.links = np.array(pairs, dtype=np.intp).reshape(-1, 2)

    def places(self, chapters: Iterable[str]) -> list[int]:
        try:
            return [self.place[chapter] for chapter in chapters]
        except KeyError as error:
            raise ValueError(f"the course has no chapter {error}") from None

    def way(self, goal: Iterable[int], met: Collection[int]) -> list[int]:
        """The goal and its prerequisites, stopping at the chapters in `met`, in the course's order."""
        way = [chapter for chapter in set(goal) if chapter not in met]
        seen = set(way)
        for chapter in way:
            for need in self.needs[chapter]:
                if need not in seen and need not in met:
                    seen.add(need)
                    way.append(need)
        return sorted(way)


class Walk:
    """Takes a path one chapter at a time. Only open chapters, whose prerequisites are all taken, may come next."""

    def __init__(self, graph: ChapterGraph, way: Sequence[int]) -> None:
        self.order: list[int] = []
        self.open: dict[int, int | None] = {}  # the step that opened each; None if open from the start
        self._under, self._waiting = graph.under, sum(1 << chapter for chapter in way)
        self._held_by = defaultdict[int, list[int]](list)
        self._try_to_open(way, None)

    def take(self, chapter: int) -> None:
        del self.open[chapter]
        self.order.append(chapter)
        self._waiting ^= 1 << chapter
        self._try_to_open(self._held_by.pop(chapter, ()), len(self.order))

    def _try_to_open(self, chapters: Iterable[int], step: int | None) -> None:
        for chapter in chapters:
            if unmet := self._under[chapter] & self._waiting:
                self._held_by[unmet.bit_length() - 1].append(chapter)
            else:
                self.open[chapter] = step
