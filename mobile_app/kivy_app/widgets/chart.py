"""Weeks drawn side by side: a line for the level, and bars for the practice."""

from kivy.graphics import Color, Rectangle, SmoothEllipse, SmoothLine, SmoothRoundedRectangle
from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.screens.blocks import Chart


class _Plot(Widget):
    """A share of its height for each week, with words over some."""

    def __init__(self, chart: Chart, height: float) -> None:
        self._headroom = sp(TYPE.caption) * 1.5 + dp(4)
        super().__init__(size_hint_y=None, height=dp(height) + self._headroom)
        self._shares = [column.share for column in chart.columns]
        words = {week: column.figure for week, column in enumerate(chart.columns) if column.is_written}
        self._labels = {
            week: Text(text, TYPE.caption, align="center", size_hint_x=None) for week, text in words.items()
        }
        for label in self._labels.values():
            self.add_widget(label)
        self.bind(pos=self._redraw, size=self._redraw)

    @property
    def points(self) -> dict[int, tuple[float, float]]:
        step = self.width / len(self._shares)
        return {n: (self.x + (n + 0.5) * step, self._y(s)) for n, s in enumerate(self._shares) if s is not None}

    def _y(self, share: float) -> float:
        return float(self.y + share * (self.height - self._headroom))

    def _redraw(self, *_: object) -> None:
        points = self.points
        for week, label in self._labels.items():
            label.width = sp(TYPE.caption) * 4
            label.pos = points[week][0] - label.width / 2, points[week][1] + dp(4)
        self.canvas.before.clear()
        with self.canvas.before:
            self._draw(list(points.values()))

    def _rule(self, share: float) -> None:
        Color(*PALETTE.line)
        Rectangle(pos=(self.x, round(self._y(share))), size=(self.width, dp(1)))

    def _draw(self, points: list[tuple[float, float]]) -> None:
        raise NotImplementedError


class LevelLine(_Plot):
    """From nothing at the bottom to everything at the top, with its two ends in figures."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart, 96)

    def _draw(self, points: list[tuple[float, float]]) -> None:
        self._rule(0)
        self._rule(1)
        Color(*PALETTE.primary)
        if len(points) > 1:
            SmoothLine(points=points, width=dp(1.3))
        for x, y in points:
            SmoothEllipse(pos=(x - dp(4), y - dp(4)), size=(dp(8), dp(8)))


class PracticeBars(_Plot):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart, 48)

    def _draw(self, points: list[tuple[float, float]]) -> None:
        self._rule(0)
        Color(*PALETTE.primary)
        width = 0.55 * self.width / len(points)
        for x, y in points:
            if y > self.y:
                size = width, max(y - self.y, dp(4))
                SmoothRoundedRectangle(pos=(x - width / 2, self.y), size=size, radius=[dp(2)])
