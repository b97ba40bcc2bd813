"""The geometry of the quality pages' charts."""

from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext

from irt.items import Items
from server.courses.models import Course
from server.insights.quality.models import FEWEST_TO_JUDGE, CurvePoint, QuestionDetails
from server.web.shared.charts import Axis, Plot

MOST_DOTS = 800
MAP_SIZE = 440
_MAP_MARGIN = 20


class CurveMark(NamedTuple):
    x: float
    y: float
    low: float
    high: float
    point: CurvePoint


class Dot(NamedTuple):
    question: str
    x: float
    y: float
    kind: int | None  # its concern, or its group


@dataclass(frozen=True)
class Curve:
    plot: Plot
    line: str
    marks: list[CurveMark]


def curve_of(details: QuestionDetails) -> Curve:
    across = Axis.around(
        gettext("Level (0 is the grade's average)"), [-3, 3, *(point.ability for point in details.points)]
    )
    plot = Plot(across, Axis(gettext("Right answers"), 0, 1, ".0%"))
    abilities = np.linspace(across.low, across.high, 49)
    chances = Items(*np.array([[details.a.value], [details.b.value], [details.c.value]])).chance(abilities)
    marks = [
        CurveMark(plot.x(p.ability), plot.y(p.right.value), plot.y(p.right.low), plot.y(p.right.high), p)
        for p in details.points
    ]
    return Curve(plot, plot.line(zip(abilities.tolist(), chances.tolist(), strict=True)), marks)


def scatter_of(course: Course) -> tuple[Plot, list[Dot]]:
    """The most answered questions, by difficulty and discrimination."""
    judged = course.statistics.filter(current__in=[True], students__gte=FEWEST_TO_JUDGE).order_by("-students")
    rows = list(judged.values_list("question", "difficulty", "discrimination", "concern")[:MOST_DOTS])
    plot = Plot(
        Axis(gettext("Difficulty"), -4, 4), Axis.around(gettext("Discrimination"), [0, 2, *(row[2] for row in rows)])
    )
    return plot, [Dot(question, plot.x(b), plot.y(a), concern) for question, b, a, concern in rows]


def map_of(course: Course) -> list[Dot]:
    rows = course.statistics.filter(group__isnull=False).values_list("question", "x", "y", "group")
    return [Dot(question, _on_map(x or 0), _on_map(y or 0), group) for question, x, y, group in rows]


def centre_of(dots: list[Dot]) -> tuple[float, float]:
    """Where a group's label goes: a little above its dots, so that it hides none of a tight group."""
    x, y = median(dot.x for dot in dots), median(dot.y for dot in dots)
    return round(x, 1), round(y - _MAP_MARGIN if y > 2 * _MAP_MARGIN else y + _MAP_MARGIN, 1)


def _on_map(share: float) -> float:
    return round(_MAP_MARGIN + share * (MAP_SIZE - 2 * _MAP_MARGIN), 1)
