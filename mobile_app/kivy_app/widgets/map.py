"""Chapters drawn as nodes, with an arrow from each to those that build on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from kivy.clock import Clock
from kivy.graphics import InstructionGroup
from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import MARGIN, PALETTE, TYPE
from mobile_app.kivy_app.widgets.cards import Column, Row, TapCard
from mobile_app.kivy_app.widgets.footing import Badge, Point, arrow, footing_ink, footing_word
from mobile_app.kivy_app.widgets.icons import Icon, IconName
from mobile_app.kivy_app.widgets.richtext import Text
from notions.advice.guidance import Footing, Place, next_step
from notions.advice.planning.plan import Plan
from notions.course.content import Chapter
from notions.language import _
from notions.learner.state import Learner

_TITLE_LINES = 4  # in a node that is not in focus
_NARROWEST_PAIR = 24  # em of a node's title: two nodes side by side, the gutter and the margins
_GUTTER, _FIRST_LANE, _LANE, _PADDING = 48, 11, 9, 10  # dp
_MOST_LANES = 5


Mark = tuple[IconName, str]


class Node(TapCard):
    def __init__(self, place: Place, title: Text, nodes: "Nodes", on_tap: Callable[[], object], *notes: Widget) -> None:
        suggested, marks = place.chapter == nodes.suggested, nodes.marks_on(place.chapter)
        self.place, footing = place, place.footing
        state = Row(Badge(footing), Text(footing_word(footing), TYPE.caption, footing_ink(footing)), spacing=dp(6))
        ground = PALETTE.right_soft if footing is Footing.KNOWN else PALETTE.surface
        super().__init__(
            *map(_mark, marks),
            title,
            state,
            *notes,
            on_tap=on_tap,
            padding=dp(_PADDING),
            spacing=dp(4),
            fill=PALETTE.primary_soft if suggested else ground,
            border=PALETTE.primary if marks else PALETTE.outline,
        )


def _mark(mark: Mark) -> Row:
    icon, words = mark
    return Row(Icon(icon, PALETTE.primary, 20), Text(words, TYPE.caption, PALETTE.primary, bold=True), spacing=dp(6))


@dataclass(frozen=True)
class Nodes:
    """Makes a map's nodes."""

    suggested: Chapter | None
    on_tap: Callable[[Chapter], object]
    way: Mapping[Chapter, Mark]  # to the goal

    @classmethod
    def for_student(cls, learner: Learner, plan: Plan | None, on_tap: Callable[[Chapter], object]) -> "Nodes":
        """With a plan, what is next is its first chapter."""
        ahead, step = plan.chapters if plan else [], next_step(learner)
        way: dict[Chapter, Mark] = dict.fromkeys(ahead[1:], ("arrow", _("On your way")))
        way.update(dict.fromkeys(plan.targets if plan else (), ("target", _("Your goal"))))
        return cls(ahead[0] if ahead else step.chapter if step else None, on_tap, way)

    def marks_on(self, chapter: Chapter) -> list[Mark]:
        marks: list[Mark] = [("flag", _("Up next"))] if chapter == self.suggested else []
        return [*marks, self.way[chapter]] if chapter in self.way else marks

    def of(self, place: Place, size: float, *notes: Widget) -> Node:
        title = Text(place.chapter.title, size, bold=True, most_lines=_TITLE_LINES)
        return Node(place, title, self, partial(self.on_tap, place.chapter), *notes)


@dataclass(frozen=True)
class Edge:
    provider: Node
    needer: Node
    lane: int  # counted from the nodes outwards

    @property
    def in_the_way(self) -> bool:
        return self.needer.place.is_held_up_by(self.provider.place.chapter)


class _Drawing(Column):
    """Its arrows follow its nodes."""

    def __init__(self) -> None:
        super().__init__(spacing=dp(8))
        self.edges: list[Edge] = []
        self._arrows = InstructionGroup()
        self.canvas.after.add(self._arrows)
        self._draw_soon = Clock.create_trigger(self._draw, -1)

    def _join(self, edge: Edge) -> None:
        self.edges.append(edge)
        for node in (edge.provider, edge.needer):
            node.bind(pos=self._draw_soon, size=self._draw_soon)

    def _draw(self, *_: object) -> None:
        self._arrows.clear()
        for edge in self.edges:
            self._arrows.add(arrow(self._route(edge), edge.in_the_way))

    def _route(self, edge: Edge) -> list[Point]:
        raise NotImplementedError


class Trail(_Drawing):
    """Chapters one under another, with the arrows between them in lanes on their left."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        super().__init__()
        self.add(*nodes)
        rows = {node.place.chapter.id: row for row, node in enumerate(nodes)}
        lanes: list[set[int]] = [set() for _lane in range(_MOST_LANES)]  # the rows that each passes
        targets: dict[int, list[int]] = {}
        for row, node in enumerate(nodes):
            for provider in node.place.providers:
                if provider.id in rows:
                    targets.setdefault(rows[provider.id], []).append(row)
        self._lanes_in: dict[Node, list[int]] = {node: [] for node in nodes}
        # The arrows from one chapter share a lane, and short ones keep closest. With no lane free, a tap shows them.
        spans = {row: set(range(min(row, *ends), max(row, *ends) + 1)) for row, ends in targets.items()}
        for row in sorted(spans, key=lambda row: len(spans[row])):
            if (lane := next((n for n, taken in enumerate(lanes) if not taken & spans[row]), None)) is not None:
                lanes[lane] |= spans[row]
                for end in targets[row]:
                    self._join(Edge(nodes[row], nodes[end], lane))
                    self._lanes_in[nodes[end]].append(lane)
        if used := sum(map(bool, lanes)):
            self.padding = (dp(_FIRST_LANE + _LANE * used), 0, 0, 0)

    def _route(self, edge: Edge) -> list[Point]:
        """It leaves a node low down, and each arrow enters at a height of its own."""
        source, target, entries = edge.provider, edge.needer, sorted(self._lanes_in[edge.needer])
        x, leaves = source.x - dp(_FIRST_LANE + _LANE * (edge.lane + 0.7)), source.y + dp(15)
        enters = target.y + target.height - dp(15) - entries.index(edge.lane) * min(dp(_LANE), dp(28) / len(entries))
        return [(source.x, leaves), (x, leaves), (x, enters), (target.x, enters)]


class Neighbourhood(_Drawing):
    """One chapter, with those that it builds on above it and those that it opens below."""

    def __init__(self, focus: Node, width: float) -> None:
        super().__init__()
        self.focus, focus.border, focus.padding = focus, PALETTE.text, dp(MARGIN)
        self._columns = 2 if width >= sp(TYPE.caption) * _NARROWEST_PAIR else 1
        self.room = 4 if self._columns == 2 else 3  # for nodes on each side of the focus

    def show(self, above: Sequence[Node], below: Sequence[Node], headings: tuple[Widget, Widget]) -> None:
        """The first nodes are the nearest to the focus."""
        self.add(headings[0], *reversed(self._rows(above)))
        if above:
            self.add(Widget(size_hint_y=None, height=dp(2)))
        self.add(self.focus, self._row([headings[1]]) if below else headings[1], *self._rows(below))
        for number, node in enumerate(above):
            self._join(Edge(node, self.focus, number // self._columns))
        for number, node in enumerate(below):
            self._join(Edge(self.focus, node, number // self._columns))

    def _rows(self, nodes: Sequence[Node]) -> list[Row]:
        return [self._row(nodes[first : first + self._columns]) for first in range(0, len(nodes), self._columns)]

    def _row(self, cells: Sequence[Widget]) -> Row:
        if self._columns == 1:
            return Row(*cells, padding=(dp(_GUTTER), 0, 0, 0))
        return Row(*cells, *[Widget()] * (2 - len(cells)), spacing=dp(_GUTTER))

    def _route(self, edge: Edge) -> list[Point]:
        """The further a node is from the focus, the further out is its lane, so that no two arrows cross."""
        node = edge.needer if edge.provider is self.focus else edge.provider
        on_left = self._columns == 2 and node.x < self.x + self.width / 2
        side, reach = (node.x + node.width, 1) if on_left else (node.x, -1)
        x, y = side + reach * dp(_FIRST_LANE + _LANE * edge.lane), node.y + node.height / 2
        if node is edge.provider:
            return [(side, y), (x, y), (x, self.focus.y + self.focus.height)]
        return [(x, self.focus.y), (x, y), (side, y)]
