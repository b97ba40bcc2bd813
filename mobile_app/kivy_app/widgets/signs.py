"""The signs of the map: a shape for each standing, and arrows."""

from collections.abc import Callable, Sequence

import numpy as np
from kivy.graphics import Color, InstructionGroup, Line, Mesh, SmoothEllipse, SmoothLine, SmoothTriangle
from kivy.metrics import dp
from kivy.uix.widget import Widget
from numpy.typing import NDArray

from mobile_app.kivy_app.theme import PALETTE, Colour
from mobile_app.screens.blocks import Sign

Point = tuple[float, float]
Path = NDArray[np.complex128]  # x + iy

_BADGE, _DASH, _HEAD = 20, 4, 7  # dp


def sign_ink(sign: Sign) -> Colour:
    return PALETTE.right if sign == "mastered" else PALETTE.muted if sign in ("later", "no quiz") else PALETTE.primary


class _Mark(Widget):
    def __init__(self, draw: Callable[..., None]) -> None:
        super().__init__(size_hint=(None, None), size=(dp(_BADGE), dp(_BADGE)))
        self.bind(pos=draw)


class Badge(_Mark):
    """A ticked disc, a half-filled ring, an empty ring, an hourglass, or a dash."""

    def __init__(self, sign: Sign) -> None:
        super().__init__(self._redraw)
        self._sign = sign

    def _redraw(self, *_: object) -> None:
        self.canvas.clear()
        with self.canvas:
            self._draw(self.x + self.width / 2, self.y + self.height / 2, self.width / 2)

    def _draw(self, x: float, y: float, radius: float) -> None:
        def stroke(*points: Point) -> None:
            Line(points=[(x + right * radius, y + up * radius) for right, up in points], width=dp(1.1))

        Color(*sign_ink(self._sign))
        match self._sign:
            case "mastered":
                SmoothEllipse(pos=self.pos, size=self.size)
                Color(*PALETTE.surface)
                stroke((-0.45, 0), (-0.12, -0.35), (0.45, 0.35))
            case "later":
                stroke((-0.55, 0.75), (0.55, 0.75), (-0.55, -0.75), (0.55, -0.75), (-0.55, 0.75))
            case "no quiz":
                stroke((-0.6, 0), (0.6, 0))
            case _:
                SmoothLine(circle=(x, y, radius - dp(1.5)), width=dp(1.1))
                if self._sign == "learning":
                    corner, side = (self.x + dp(1), self.y + dp(1)), self.width - dp(2)
                    SmoothEllipse(pos=corner, size=(side, side), angle_start=180, angle_end=360)


def arrow(corners: Sequence[Point], in_the_way: bool) -> InstructionGroup:
    """Through the corners, which are rounded off. One that is in the way is dashed."""
    path = np.array([complex(*corner) for corner in corners])
    heading = (path[-1] - path[-2]) / (abs(path[-1] - path[-2]) or 1)
    tip, neck = path[-1], path[-1] - heading * dp(_HEAD)
    path = _rounded([*path[:-1], neck])
    drawn, half = InstructionGroup(), max(dp(0.9), 1.01)  # Kivy draws a line of half-width 1 as a hairline
    drawn.add(Color(*(PALETTE.muted if in_the_way else PALETTE.outline)))
    drawn.add(_dashes(path, half) if in_the_way else Line(points=path.view(float).tolist(), width=half, cap="none"))
    wing = heading * 1j * dp(_HEAD) * 0.55
    drawn.add(SmoothTriangle(points=np.array([tip, neck + wing, neck - wing]).view(float).tolist()))
    return drawn


def _dashes(path: Path, half_width: float) -> Mesh:
    """Kivy dashes only hairlines."""
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(path)))])
    stops = np.interp(np.arange(along[-1], 0, -dp(_DASH)), along, path)
    ends = stops[1::2]
    starts = stops[::2][: len(ends)]
    across = 1j * half_width * np.exp(1j * np.angle(ends - starts))
    corners = np.stack(
        [starts + across, starts - across, ends + across, starts - across, ends + across, ends - across], 1
    )
    vertices = np.stack([corners.ravel(), np.zeros(corners.size)], 1).view(float)  # x, y, u, v
    return Mesh(vertices=vertices.ravel().tolist(), indices=list(range(corners.size)), mode="triangles")


def _rounded(corners: list[complex]) -> Path:
    path, t = [corners[0]], np.linspace(0, 1, 6)
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        start, end = (corner + (to - corner) * min(0.45, dp(10) / (abs(to - corner) or 1)) for to in (before, after))
        path += list((1 - t) ** 2 * start + 2 * t * (1 - t) * corner + t**2 * end)
    return np.array([*path, corners[-1]])


class SampleArrow(_Mark):
    def __init__(self, in_the_way: bool) -> None:
        super().__init__(self._redraw)
        self._in_the_way = in_the_way

    def _redraw(self, *_: object) -> None:
        y = self.y + self.height / 2
        self.canvas.clear()
        self.canvas.add(arrow([(self.x - dp(2), y), (self.x + self.width + dp(2), y)], self._in_the_way))
