"""A student's last weeks, and the notions that they have mastered or are learning."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from mobile_app.screens.progress_wording import area_title, level_words, percent
from notions.advice.guidance import next_step
from notions.learner.progress import WEEKS_SHOWN, Week, areas, weeks
from server.web.shared.roles import PageRequest
from server.web.student.access import Study
from server.web.student.agenda import between_tests

# In pixels from the top of each drawing. Across, places are percentages, so that the figures never shrink.
_TOP, _LEVEL_FLOOR, _BAR_FLOOR = 24, 120, 72
_BAR_WIDTH = 7


@dataclass(frozen=True)
class Column:
    ago: int
    answers: int
    level: str  # empty before any answer
    x: float
    left: float
    y: float  # of the level
    top: float  # of the bar
    height: float


@between_tests
def progress(request: PageRequest, study: Study) -> HttpResponse:
    learner = study.learner
    if learner.is_newcomer:
        return render(request, "play/no_progress.html", {"step": next_step(learner), "has_answered": learner.tries})
    begun = [(area_title(area), area, area.learning | area.mastered) for area in areas(learner, study.now)]
    return render(request, "play/progress.html", {"areas": begun} | _chart(weeks(learner, study.now, WEEKS_SHOWN)))


def _chart(shown: list[Week]) -> dict[str, Any]:
    most = max(1, *(week.answers for week in shown))
    columns = [_column(week, place, most) for place, week in enumerate(shown)]
    known = [column for column in columns if column.level]
    return {
        "level": level_words(shown[-1].level),
        "columns": columns,
        "known": known,
        "joins": list(pairwise(known)),
        "bar_width": _BAR_WIDTH,
    }


def _column(week: Week, place: int, most: int) -> Column:
    x, height = 100 * (place + 0.5) / WEEKS_SHOWN, round(max((_BAR_FLOOR - _TOP) * week.answers / most, 3), 1)
    return Column(
        ago=WEEKS_SHOWN - 1 - place,
        answers=week.answers,
        level="" if week.level is None else percent(week.level),
        x=x,
        left=x - _BAR_WIDTH / 2,
        y=round(_LEVEL_FLOOR - (_LEVEL_FLOOR - _TOP) * (week.level or 0), 1),
        top=round(_BAR_FLOOR - height, 1),
        height=height,
    )
