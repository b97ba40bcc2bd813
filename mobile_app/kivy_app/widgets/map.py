"""Chapters drawn as nodes, with an arrow from each to those that build on it."""

from collections.abc import Callable, Sequence

from kivy.clock import Clock
from kivy.graphics import InstructionGroup
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.widgets.cards import Column, Row, TapCard
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.richtext import Text, caption
from mobile_app.kivy_app.widgets.signs import Badge, Point, arrow, sign_ink
from mobile_app.screens.blocks import Arrow, Node

_TITLE_LINES = 4  # in a node that is not in focus
_FIRST_LANE, _LANE = 11, 9  # dp


class NodeCard(TapCard):
    def __init__(self, node: Node, on_tap: Callable[[], object]) -> None:
        self.node = node
        marks = (
            Row(Icon(icon, PALETTE.primary, 20), Text(words, TYPE.caption, PALETTE.primary, bold=True), spacing=dp(6))
            for icon, words in node.marks
        )
        size, lines = (TYPE.question, None) if node.in_focus else (TYPE.body, _TITLE_LINES)
        ground = PALETTE.right_soft if node.sign == "mastered" else PALETTE.surface
        super().__init__(
            *marks,
            Text(node.title, size, bold=True, most_lines=lines),
            Row(Badge(node.sign), Text(node.standing, TYPE.caption, sign_ink(node.sign)), spacing=dp(6)),
            *map(caption, node.notes),
            on_tap=on_tap,
            padding=dp(16 if node.in_focus else 10),
            spacing=dp(4),
            fill=PALETTE.primary_soft if node.is_next else ground,
            border=PALETTE.text if node.in_focus else PALETTE.primary if node.marks else PALETTE.outline,
        )


class TrailColumn(Column):
    """Its arrows follow its rows."""

    def __init__(self, rows: Sequence[Widget], arrows: Sequence[Arrow]) -> None:
        lanes = max((each.lane + 1 for each in arrows), default=0)
        super().__init__(*rows, spacing=dp(8), padding=(dp(_FIRST_LANE + _LANE * lanes) if lanes else 0, 0, 0, 0))
        self.rows, self.arrows, self._drawn = rows, arrows, InstructionGroup()
        self.canvas.after.add(self._drawn)
        self._draw_soon = Clock.create_trigger(self._draw, -1)
        for row in rows:
            row.bind(pos=self._draw_soon, size=self._draw_soon)

    def _draw(self, *_: object) -> None:
        self._drawn.clear()
        for each in self.arrows:
            self._drawn.add(arrow(self._route(each), each.in_the_way))

    def _route(self, way: Arrow) -> list[Point]:
        """It leaves a node low down, and each arrow enters at a height of its own."""
        source, target = self.rows[way.source], self.rows[way.target]
        entries = sorted(each.lane for each in self.arrows if each.target == way.target)
        x, leaves = source.x - dp(_FIRST_LANE + _LANE * (way.lane + 0.7)), source.y + dp(15)
        enters = target.y + target.height - dp(15) - entries.index(way.lane) * min(dp(_LANE), dp(28) / len(entries))
        return [(source.x, leaves), (x, leaves), (x, enters), (target.x, enters)]
