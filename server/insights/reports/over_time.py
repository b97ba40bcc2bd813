"""A student's timeline as heat maps: ability, difficulty and predicted chance, period by period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext_lazy

from notions.course.release import Release
from notions.learner.mastery import shown_percent
from notions.learner.records import UNDATED
from server.insights.reports.models import Timeline
from server.insights.reports.timeline import LEVEL, STEP

SPANS = {
    "answer": gettext_lazy("Answers"),
    "day": gettext_lazy("Days"),
    "week": gettext_lazy("Weeks"),
    "month": gettext_lazy("Months"),
}
MEASURES = {
    "ability": gettext_lazy("Mastery"),
    "difficulty": gettext_lazy("Difficulty"),
    "chance": gettext_lazy("Chance"),
}  # of one notion
_FEWEST_DAYS = 3  # for days to be the usual span
_SHADES = 5


class Period(NamedTuple):
    start: date | None  # None where answers are undated
    steps: range


class PeriodSummary(NamedTuple):
    """Figures for some answers in one period. Shares run from 0 to 1."""

    answers: int
    right: float
    ability: float  # after the last of them; on one notion, its mastery
    difficulty: float  # the share of the grade who would get them wrong
    chance: float


class Shade(NamedTuple):
    """A cell of a heat map. Its number is always written, so colour is not the only signal."""

    percent: int
    depth: int

    @classmethod
    def of(cls, share: float, *, is_mastery: bool = False) -> "Shade":
        percent = shown_percent(share) if is_mastery else round(100 * share)
        return cls(percent, min(percent * _SHADES // 100, _SHADES - 1))


@dataclass(frozen=True)
class OverTime:
    timeline: Timeline
    release: Release
    grade: int

    @property
    def usual_span(self) -> str:
        return "day" if len(set(self._days)) >= _FEWEST_DAYS else "answer"

    def periods(self, span: str) -> list[Period]:
        """The periods in which the student answered, earliest first."""
        if span == "answer":
            return [Period(day, range(step, step + 1)) for step, day in enumerate(self._days)]
        periods, first = [], 0
        for start, days in groupby(day and _start_of(day, span) for day in self._days):
            periods.append(Period(start, range(first, first := first + len(list(days)))))
        return periods

    def overall(self, period: Period) -> PeriodSummary:
        return self._summary(period.steps, self._columns["ability"][period.steps[-1]])

    def by_notion(self, period: Period) -> Iterator[tuple[int, PeriodSummary]]:
        """The period's figures for each notion, given by its index in the outline."""
        met: dict[int, list[tuple[int, float]]] = {}
        first, end = self._first_levels[period.steps.start], self._first_levels[period.steps.stop]
        for step, notion, level in self._levels[first:end].tolist():
            met.setdefault(notion, []).append((step, level))
        for notion, own in met.items():
            yield notion, self._summary([step for step, _ in own], own[-1][1])

    def _summary(self, steps: Sequence[int], ability: float) -> PeriodSummary:
        right, difficulty, chance = (
            fmean([self._columns[name][step] for step in steps]) for name in ("right", "difficulty", "chance")
        )
        return PeriodSummary(len(steps), right, ability, difficulty, chance)

    @cached_property
    def _columns(self) -> dict[str, list[float]]:
        steps, tracer = np.frombuffer(self.timeline.steps, STEP), self.release.tracer
        usual = tracer.items[steps["question"]].expected_chance(tracer.parameters.grade_mean(self.grade), 1.0)
        stored = {name: steps[name].tolist() for name in ("time", "right", "chance", "ability")}
        return stored | {"difficulty": (1 - usual).tolist()}

    @cached_property
    def _levels(self) -> np.ndarray:
        return np.frombuffer(self.timeline.levels, LEVEL)

    @cached_property
    def _first_levels(self) -> list[int]:
        """Where each step's levels begin, and where the last one's end."""
        places: list[int] = np.searchsorted(self._levels["step"], np.arange(len(self._days) + 1)).tolist()
        return places

    @cached_property
    def _days(self) -> list[date | None]:
        zone = timezone.get_current_timezone()
        return [datetime.fromtimestamp(time, zone).date() if time > UNDATED else None for time in self._columns["time"]]


def _start_of(day: date, span: str) -> date:
    return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[span])
