"""The parts of a student's page that look back and ahead: the heat maps over time, and how notions will fade."""

import time
from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse
from django.utils.timezone import localdate

from notions.course.release import Release
from notions.learner.mastery import shown_percent
from server.classes.models import SchoolClass
from server.insights.reports import fading, timeline
from server.insights.reports.class_cards import StudentCard
from server.insights.reports.models import Timeline
from server.insights.reports.over_time import MEASURES, SPANS, OverTime, Period, PeriodSummary, Shade
from server.traces import log
from server.web.shared.params import choice_asked, page_of
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest
from server.web.tutor.access import address
from server.web.tutor.reports.access import UPDATING

FILES = ("over-time", "fading")
_PERIODS_A_PAGE = 12
_MOST_NOTIONS = 20  # rows of a map; the download has them all
_FADING_A_PAGE = 10
_SHORT_LOG, _QUICK_SECONDS = 300, 0.06  # a log this short is traced within the request, for this long


def sections(request: PageRequest, school_class: SchoolClass, card: StudentCard, release: Release) -> dict[str, Any]:
    stored = timeline.current(card.pk, release, card.grade)
    if not stored and log.last_number(card.pk) <= _SHORT_LOG:
        stored = _quick_timeline(card, release)
    if not stored:
        return {"tracing": address(school_class, "trace", course=release.manifest.course, student=card.pk)}
    if not stored.steps:
        return {}
    learner, now = timeline.learner_in(stored, release, card.grade), time.time()
    notions = page_of(request, fading.faintest_first(learner, now), _FADING_A_PAGE, "fading")
    return {
        "maps": _maps(request, OverTime(stored, release, learner.grade)),
        "fading": {"page": notions, "rows": fading.fading_of(learner, list(notions), now), "ahead": fading.AHEAD},
    }


def download(request: PageRequest, card: StudentCard, release: Release) -> HttpResponse:
    name = f"{card.name} {release.manifest.course} {request.GET['csv']}"
    stored = timeline.current(card.pk, release, card.grade) or _quick_timeline(card, release)
    if not stored:
        return csv_response(name, ["Note"], [[UPDATING]])
    if request.GET["csv"] == "fading":
        return _fading_file(name, stored, release, card.grade)
    over_time = OverTime(stored, release, release.outline.grade_or_first(card.grade))
    header = ["From", "First answer", "Notion", "Answers", "Right (%)", "Ability (% of grade behind them)"]
    header += ["Mastery (%)", "Difficulty (%)", "Predicted chance (%)"]
    return csv_response(name, header, _rows(over_time, choice_asked(request, "by", SPANS, over_time.usual_span)))


def _quick_timeline(card: StudentCard, release: Release) -> Timeline | None:
    """The timeline, if one short step completes it."""
    stored = timeline.advance(card.pk, release, card.grade, _QUICK_SECONDS)
    return stored if stored.taken == stored.total else None


def _maps(request: PageRequest, over_time: OverTime) -> dict[str, Any]:
    span = choice_asked(request, "by", SPANS, over_time.usual_span)
    measure = choice_asked(request, "map", MEASURES, "ability")
    page = page_of(request, over_time.periods(span)[::-1], _PERIODS_A_PAGE, "earlier")
    periods: list[Period] = list(page)[::-1]
    overall = [over_time.overall(each) for each in periods]
    columns = [dict(over_time.by_notion(each)) for each in periods]
    met = list(dict.fromkeys(notion for column in columns for notion in column))
    busiest = sorted(met, key=lambda notion: -sum(each[notion].answers for each in columns if notion in each))
    notions = over_time.release.outline.notions
    return {
        "span": span,
        "spans": SPANS,
        "measure": measure,
        "measures": MEASURES,
        "page": page,
        "periods": periods,
        "answers": [each.answers for each in overall],
        "overall": {name: [Shade.of(getattr(each, name)) for each in overall] for name in (*MEASURES, "right")},
        "notions": [
            (notions[notion].title, [_shade(each[notion], measure) if notion in each else None for each in columns])
            for notion in sorted(busiest[:_MOST_NOTIONS], key=met.index)
        ],
        "left_out": len(busiest[_MOST_NOTIONS:]),
    }


def _shade(of_notion: PeriodSummary, measure: str) -> Shade:
    return Shade.of(getattr(of_notion, measure), is_mastery=measure == "ability")


def _rows(over_time: OverTime, span: str) -> Iterator[list[object]]:
    notions = over_time.release.outline.notions
    for period in over_time.periods(span):
        own = [(notions[notion].title, summary) for notion, summary in over_time.by_notion(period)]
        for title, (answers, *shares) in [(None, over_time.overall(period)), *own]:
            right, ability, difficulty, chance = (round(100 * share) for share in shares)
            levels = [ability, None] if title is None else [None, shown_percent(shares[1])]
            yield [
                period.start,
                period.steps.start + 1,
                title or "All notions",
                answers,
                right,
                *levels,
                difficulty,
                chance,
            ]


def _fading_file(name: str, stored: Timeline, release: Release, grade: int | None) -> HttpResponse:
    learner, now = timeline.learner_in(stored, release, grade), time.time()
    figures = [f"{what} {when.lower()} (%)" for what in ("Recall", "Mastery") for when in fading.AHEAD]
    rows = (
        [
            each.notion.title,
            localdate(each.due) if each.due else None,
            *(each.recall[n].percent if each.recall else None for n in range(len(fading.AHEAD))),
            *(shade.percent for shade in each.mastery),
        ]
        for each in fading.fading_of(learner, fading.faintest_first(learner, now), now)
    )
    return csv_response(name, ["Notion", "Review due", *figures], rows)
