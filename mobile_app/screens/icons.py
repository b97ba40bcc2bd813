"""Icons as lines, so that they need no font and stay sharp at any density."""

from math import cos, radians, sin
from typing import Literal

IconName = Literal[
    "back", "chevron", "chevron_left", "down", "tick", "cross", "plus", "search", "settings", "map", "chart", "book",
    "repeat", "flag", "lock", "person", "download", "home", "ring", "ring_on", "box", "box_on", "erase", "space",
    "arrow", "clock", "target", "calendar", "star", "",
    "play", "stop", "minus",
]  # fmt: skip
Stroke = list[tuple[float, float]]  # points, counted from the middle of the grid with y running up

GRID = 24


def _arc(x: float, y: float, radius: float, start: int = 0, end: int = 360) -> Stroke:
    angles = map(radians, range(start, end + 1, 15))
    return [(x + radius * cos(angle), y + radius * sin(angle)) for angle in angles]


def _frame(left: float, bottom: float, right: float, top: float) -> Stroke:
    return [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]


STROKES: dict[str, list[Stroke]] = {
    "back": [[(-1, 7), (-8, 0), (-1, -7)], [(-8, 0), (8, 0)]],
    "arrow": [[(2, 6), (8, 0), (2, -6)], [(-8, 0), (8, 0)]],
    "chevron": [[(-3, 6), (3, 0), (-3, -6)]],
    "chevron_left": [[(3, 6), (-3, 0), (3, -6)]],
    "down": [[(-6, 3), (0, -3), (6, 3)]],
    "tick": [[(-7, 0), (-2.5, -5), (7.5, 6)]],
    "cross": [[(-6, -6), (6, 6)], [(-6, 6), (6, -6)]],
    "plus": [[(-7, 0), (7, 0)], [(0, -7), (0, 7)]],
    "minus": [[(-7, 0), (7, 0)]],
    "play": [[(1 - 5 * size, 7 * size), (1 + 7 * size, 0), (1 - 5 * size, -7 * size), (1 - 5 * size, 7 * size)]
             for size in (1, 0.6, 0.2)],
    "stop": [_frame(-side, -side, side, side) for side in (6, 4, 2, 0.5)],
    "search": [_arc(-2, 2, 6.5), [(3, -3), (8.5, -8.5)]],
    "settings": [
        [(r * cos(radians(60 * tooth + turn)), r * sin(radians(60 * tooth + turn)))
         for tooth in range(7) for r, turn in ((7, 10), (9.8, 19), (9.8, 41), (7, 50))],
        _arc(0, 0, 2.8),
    ],
    "map": [_arc(-6, 0, 3), _arc(6, 6.5, 3), _arc(6, -6.5, 3), [(-3, 1.6), (3, 4.9)], [(-3, -1.6), (3, -4.9)]],
    "chart": [[(-9, 9), (-9, -8), (9, -8)], [(-5, -3), (-1, 2), (3, -1), (8, 6)]],
    "book": [[(0, 5), (-4, 7.5), (-10, 7.5), (-10, -6), (-4, -6), (0, -8.5), (4, -6), (10, -6), (10, 7.5), (4, 7.5),
              (0, 5), (0, -8.5)]],
    "repeat": [_arc(0, 0, 8, 30, 330), [(7.5, 9), (7.5, 3.5), (2, 3.5)]],
    "flag": [[(-6, -9), (-6, 8), (8, 8), (4.5, 3.5), (8, -1), (-6, -1)]],
    "lock": [_frame(-7, -9, 7, 2), [(4, 2), *_arc(0, 5, 4, 0, 180), (-4, 2)], [(0, -2.5), (0, -4.5)]],
    "person": [_arc(0, 5, 4), _arc(0, -10, 8, 15, 165)],
    "download": [[(0, 9), (0, -3)], [(-5, 2), (0, -3), (5, 2)], [(-8, -4), (-8, -8), (8, -8), (8, -4)]],
    "home": [[(0, 9), (8, 2), (8, -8), (2.5, -8), (2.5, -2), (-2.5, -2), (-2.5, -8), (-8, -8), (-8, 2), (0, 9)]],
    "ring": [_arc(0, 0, 9)],
    "ring_on": [_arc(0, 0, radius) for radius in (1, 2.5, 4, 9)],
    "box": [_frame(-8, -8, 8, 8)],
    "box_on": [_frame(-8, -8, 8, 8), [(-4, 0), (-1.2, -3.2), (4.2, 3.5)]],
    "erase": [[(-10, 0), (-4, 7), (10, 7), (10, -7), (-4, -7), (-10, 0)], [(-1, -3), (5, 3)], [(-1, 3), (5, -3)]],
    "clock": [_arc(0, 0, 9), [(0, 5), (0, 0), (3.5, -2.5)]],
    "target": [_arc(0, 0, radius) for radius in (1, 5.2, 9.5)],
    "calendar": [_frame(-8.5, -8.5, 8.5, 7), [(-8.5, 2), (8.5, 2)], [(-4, 9.5), (-4, 7)], [(4, 9.5), (4, 7)]],
    "star": [[(r * sin(radians(36 * n)), r * cos(radians(36 * n)) - 1) for n, r in enumerate([11, 5.2] * 6)]],
    "space": [[(-8, 0), (-8, -5), (8, -5), (8, 0)]],
    "": [],
}  # fmt: skip
