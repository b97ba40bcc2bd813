"""Scales and axes for charts that are drawn on the server. `pages/axes.html` draws a `Plot`'s frame."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_MOST_STEPS = 6
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 16, 12, 50  # room for the labels


class Tick(NamedTuple):
    at: float
    label: str


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    form: str = "g"  # of a tick's label, such as ".0%"

    @classmethod
    def around(cls, title: str, values: Iterable[float], form: str = "g") -> "Axis":
        """An axis that covers all the values, and ends on round numbers."""
        values = list(values)
        low, high = min(values, default=0), max(values, default=1)
        step = _round_step(high - low or 1)
        first = math.floor(low / step)
        return cls(title, first * step, max(math.ceil(high / step), first + 1) * step, form)

    def share(self, value: float) -> float:
        """From 0 to 1. A value beyond an end is drawn at that end."""
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def ticks(self) -> list[tuple[float, str]]:
        step = _round_step(self.high - self.low)
        steps = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(n * step, format(n * step, self.form).replace("-", "−")) for n in steps]


@dataclass(frozen=True)
class Plot:
    """A chart's frame. The default size keeps labels legible when it is shrunk to a phone's width."""

    across: Axis
    up: Axis
    width: int = 440
    height: int = 300

    left = _LEFT
    top = _TOP

    @property
    def right(self) -> int:
        return self.width - _RIGHT

    @property
    def bottom(self) -> int:
        return self.height - _BOTTOM

    @property
    def middle(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def x(self, value: float) -> float:
        return round(self.left + self.across.share(value) * (self.right - self.left), 1)

    def y(self, value: float) -> float:
        return round(self.bottom - self.up.share(value) * (self.bottom - self.top), 1)

    def line(self, points: Iterable[tuple[float, float]]) -> str:
        """For the `points` of a polyline."""
        return " ".join(f"{self.x(across)},{self.y(up)}" for across, up in points)

    @property
    def x_ticks(self) -> list[Tick]:
        return [Tick(self.x(value), label) for value, label in self.across.ticks()]

    @property
    def y_ticks(self) -> list[Tick]:
        return [Tick(self.y(value), label) for value, label in self.up.ticks()]


def _round_step(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / _MOST_STEPS))
    return next(power * times for times in (1, 2, 5, 10) if span / (power * times) <= _MOST_STEPS + 1e-9)
