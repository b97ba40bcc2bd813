"""An icon."""

from typing import Any

from kivy.graphics import Color, InstructionGroup, Line, PopMatrix, PushMatrix, Translate
from kivy.metrics import dp
from kivy.properties import ColorProperty, StringProperty
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, Colour
from mobile_app.screens.icons import GRID, STROKES, IconName


class Icon(Widget):
    """A square of `side` dp, centred across its row. An empty name keeps the place and draws nothing."""

    name = StringProperty()
    color = ColorProperty()

    def __init__(self, name: IconName, color: Colour | None = None, side: float = GRID, **kwargs: Any) -> None:
        kwargs = {"size_hint": (None, None), "pos_hint": {"center_x": 0.5, "center_y": 0.5}} | kwargs
        super().__init__(name=name, color=color or PALETTE.text, size=(dp(side), dp(side)), **kwargs)
        self._ink, self._middle, self._lines = Color(), Translate(), InstructionGroup()
        for instruction in (PushMatrix(), self._middle, self._ink, self._lines, PopMatrix()):
            self.canvas.add(instruction)
        self.bind(pos=self._move, size=self._draw, name=self._draw, color=self._draw)
        self._draw()

    def _move(self, *_: object) -> None:
        self._middle.xy = round(self.x + self.width / 2), round(self.y + self.height / 2)

    def _draw(self, *_: object) -> None:
        unit = min(self.size) / GRID
        self._move()
        self._ink.rgba = self.color
        self._lines.clear()
        for stroke in STROKES[self.name] if unit else ():
            points = [(x * unit, y * unit) for x, y in stroke]
            self._lines.add(Line(points=points, width=1.1 * unit, joint_precision=3, cap_precision=6))
