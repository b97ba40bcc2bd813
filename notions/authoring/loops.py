"""Chapters that need each other, so that none of them can come first."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

from notions.course.content import Chapter
from notions.course.digraph import strong_components

Node = int | str  # a chapter's place in the course, or a notion
Edges = dict[Node, list[Node]]


@dataclass(frozen=True)
class Loop:
    """The shortest cycle through the earliest chapter of a knot (a strongly connected component)."""

    steps: tuple[tuple[Chapter, str], ...]  # each chapter, and the notion that it needs from the next
    others: int  # further chapters in the same knot


def loops(chapters: Sequence[Chapter]) -> list[Loop]:
    """A notion closes no loop if it can be learned elsewhere first, or if the chapter that needs it teaches it too."""
    needs = _unmet_needs(chapters)
    knots = [knot for knot in strong_components(needs) if len(knot) > 1]
    found = []
    for knot in sorted(knots, key=lambda knot: min(_places(knot))):
        way = _way_round(min(_places(knot)), needs, knot)
        steps = tuple((chapters[int(place)], str(notion)) for place, notion in zip(way[::2], way[1::2], strict=True))
        found.append(Loop(steps, len(_places(knot)) - len(steps)))
    return found


def _places(knot: set[Node]) -> list[int]:
    return [node for node in knot if isinstance(node, int)]


def _unmet_needs(chapters: Sequence[Chapter]) -> Edges:
    """Removes every chapter that can be reached. The rest are edges: chapter → needed notion → its chapters."""
    providers, needers = defaultdict[str, list[Node]](list), defaultdict[str, list[int]](list)
    for place, chapter in enumerate(chapters):
        for notion in chapter.expected:
            providers[notion].append(place)
    unmet = [dict.fromkeys(n for n in c.prerequisites if n in providers and n not in c.expected) for c in chapters]
    for place, notions in enumerate(unmet):
        for notion in notions:
            needers[notion].append(place)
    ready = [place for place, notions in enumerate(unmet) if not notions]
    while ready:
        for notion in chapters[ready.pop()].expected:
            for needer in needers.pop(notion, ()):
                del unmet[needer][notion]
                if not unmet[needer]:
                    ready.append(needer)
    needs: Edges = {place: list(notions) for place, notions in enumerate(unmet) if notions}
    return needs | {notion: providers[notion] for notion in needers}


def _way_round(start: Node, edges: Edges, knot: set[Node]) -> list[Node]:
    came_from: dict[Node, Node] = {}
    waiting = deque([start])
    while start not in came_from:
        node = waiting.popleft()
        for target in edges[node]:
            if target in knot and target not in came_from:
                came_from[target] = node
                waiting.append(target)
    way = [came_from[start]]
    while way[-1] != start:
        way.append(came_from[way[-1]])
    return way[::-1]
