"""The page that sets a post-test beside its pre-test."""

import math
from collections.abc import Sequence
from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.utils.translation import pgettext

from notions.learner.assignment import Kind
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.insights.outcomes.gain import NotionGain, compare
from server.insights.outcomes.sittings import answers_in
from server.web.shared.charts import Axis
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest
from server.web.tutor.access import assignment_asked, class_page, show

_COLUMNS = ("notion", "before", "after", "change", "change at least", "change at most", "verdict")
_MARGIN = 4  # percent of a drawing's width, for the ends of a range


@class_page
def gain(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    test = assignment_asked(request, school_class, kind=Kind.TEST)
    post_tests = _post_tests(test, school_class) if test else []
    shown: dict[str, Any] = {"assignment": test, "others": post_tests[1:]}
    if not (post_tests and (pre := post_tests[0].follows) and (release := pre.live_release())):
        return show(request, school_class, "outcomes/gain", shown)
    post = post_tests[0]
    before, after = answers_in(pre, school_class), answers_in(post, school_class)
    found = compare(before, after, list({*pre.chapters, *post.chapters}), release, school_class.grade)
    changes = [found.overall, *found.notions] if found.overall else []
    if "csv" in request.GET:
        header = (*_COLUMNS, "answers before", "answers after")
        return csv_response(f"{school_class.name} {post.title} gain", header, map(_cells, changes))
    shown |= {"pre": pre, "post": post, "before": len(before), "after": len(after), "found": found}
    return show(request, school_class, "outcomes/gain", shown | _drawn(changes))


def _post_tests(test: Assignment, school_class: SchoolClass) -> list[Assignment]:
    """The test itself if it has a pre-test, then those that follow it, the latest first."""
    related = school_class.assignments.filter(Q(pk=test.pk, follows__isnull=False) | Q(follows=test, withdrawn=False))
    return sorted(related.select_related("course", "follows__course"), key=lambda each: (each != test, -each.opens))


def _verdict(change: NotionGain) -> str:
    if not (gain := change.gain):
        return "In one test only"
    points = _points(change)
    if gain.clear and not points[3] <= 0 <= points[4]:
        return "Up" if gain.change > 0 else "Down"
    return "Cannot tell" if points[3] <= 0 <= points[4] else "Could be chance"


def _verdict_label(verdict: str) -> str:
    return {
        "In one test only": pgettext("verdict", "In one test only"),
        "Up": pgettext("verdict", "Up"),
        "Down": pgettext("verdict", "Down"),
        "Cannot tell": pgettext("verdict", "Cannot tell"),
        "Could be chance": pgettext("verdict", "Could be chance"),
    }[verdict]


def _points(change: NotionGain) -> list[int]:
    """Before, after, the change and its bounds. The bounds are rounded outwards, and the change adds up."""
    if not (gain := change.gain):
        return []
    before, after = round(100 * gain.before), round(100 * gain.after)
    return [before, after, after - before, math.floor(100 * gain.low), math.ceil(100 * gain.high)]


def _cells(change: NotionGain) -> list[object]:
    points: Sequence[int | None] = _points(change) or (None,) * 5
    return [change.title, *points, _verdict(change), *change.answers]


def _signed(points: float) -> str:
    return f"{points:+.0f}".replace("-", "−") if points else "0"


def _drawn(changes: Sequence[NotionGain]) -> dict[str, Any]:
    """Each range is drawn in its row of the table, on one scale."""
    axis = Axis.around("", [0, *(bound for change in changes for bound in _points(change)[3:])])

    def across(points: float) -> str:
        return f"{_MARGIN + (100 - 2 * _MARGIN) * axis.share(points):.1f}%"

    rows = []
    for change in changes:
        row: dict[str, Any] = {"title": change.title, "answers": change.answers, "verdict": _verdict(change)}
        row["verdict_label"] = _verdict_label(row["verdict"])
        if points := _points(change):
            row |= {"before": points[0], "after": points[1]}
            for name, value in zip(("change", "low", "high"), points[2:], strict=True):
                row |= {name: _signed(value), f"{name}_at": across(value)}
        rows.append(row)
    return {"rows": rows, "nought": across(0), "ticks": [(across(at), _signed(at)) for at, _ in axis.ticks()]}
