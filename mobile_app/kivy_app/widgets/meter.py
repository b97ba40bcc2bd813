"""Bars that show a share, or the steps of a quiz."""

from collections.abc import Sequence

from kivy.graphics import Color, SmoothRoundedRectangle
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, Colour

_THICKNESS = 8  # dp


class _Bars(Widget):
    def __init__(self, bars: Sequence[tuple[float, float, Colour]]) -> None:
        """Each bar runs from one share of the width to another."""
        super().__init__(size_hint_y=None, height=dp(_THICKNESS))
        self._bars = bars
        self.bind(pos=self._draw, size=self._draw)

    def _draw(self, *_: object) -> None:
        self.canvas.clear()
        for start, end, colour in self._bars:
            size = max((end - start) * self.width, self.height), self.height
            self.canvas.add(Color(*colour))
            self.canvas.add(
                SmoothRoundedRectangle(pos=(self.x + start * self.width, self.y), size=size, radius=[self.height / 2])
            )


class Meter(_Bars):
    def __init__(self, share: float, colour: Colour | None = None) -> None:
        super().__init__([(0, 1, PALETTE.line), *([(0, share, colour or PALETTE.primary)] if share else [])])


class Steps(_Bars):
    def __init__(self, colours: Sequence[Colour]) -> None:
        gap = min(0.015, 0.2 / len(colours))
        step = (1 + gap) / len(colours)
        super().__init__([(n * step, (n + 1) * step - gap, colour) for n, colour in enumerate(colours)])
