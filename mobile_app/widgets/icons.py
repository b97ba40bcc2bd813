"""Icons drawn with lines, so that they need no font and stay sharp at any density."""

from math import cos, pi, sin
from typing import Any, Literal

from kivy.graphics import Color, Line
from kivy.metrics import dp
from kivy.properties import ColorProperty, StringProperty
from kivy.uix.widget import Widget

from mobile_app.theme import PALETTE, Colour

IconName = Literal["back", "chevron", "tick", "cross", "dot", ""]

GRID = 24
# Each stroke is a list of points, counted from the middle of the grid with y running up.
_STROKES: dict[str, list[list[tuple[float, float]]]] = {
    "back": [[(-1, 7), (-8, 0), (-1, -7)], [(-8, 0), (8, 0)]],
    "chevron": [[(-3, 6), (3, 0), (-3, -6)]],
    "tick": [[(-7, 0), (-2.5, -5), (7.5, 6)]],
    "cross": [[(-6, -6), (6, 6)], [(-6, 6), (6, -6)]],
    "dot": [[(r * cos(n * pi / 8), r * sin(n * pi / 8)) for n in range(17)] for r in (1, 3, 5)],
    "": [],
}


class Icon(Widget):
    """A square of `side` dp, centred across its row. An empty name keeps the place and draws nothing."""

    name = StringProperty()
    color = ColorProperty()

    def __init__(self, name: IconName, color: Colour = PALETTE.text, side: float = GRID, **kwargs: Any) -> None:
        kwargs = {"size_hint": (None, None), "pos_hint": {"center_x": 0.5, "center_y": 0.5}} | kwargs
        super().__init__(name=name, color=color, size=(dp(side), dp(side)), **kwargs)
        self.bind(pos=self._draw, size=self._draw, name=self._draw, color=self._draw)
        self._draw()

    def _draw(self, *_: object) -> None:
        unit = min(self.size) / GRID
        middle_x, middle_y = self.x + self.width / 2, self.y + self.height / 2
        self.canvas.clear()
        self.canvas.add(Color(*self.color))
        for stroke in _STROKES[self.name]:
            points = [(middle_x + x * unit, middle_y + y * unit) for x, y in stroke]
            self.canvas.add(Line(points=points, width=1.1 * unit))
