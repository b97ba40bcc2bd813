"""The page on how the app is used. It only reads the last count."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from irt.strategy import Strategy
from server.accounts.models import Origin, Role
from server.courses.models import Course
from server.insights.usage import jobs, surveys
from server.insights.usage.models import (
    ESSENTIAL,
    EVERY_COURSE,
    MINUTES_BETWEEN_VISITS,
    PERIODS,
    WEEKS,
    Survey,
    UseCount,
    UseScope,
)
from server.insights.usage.opinions import opinions_in
from server.traces.models import Record
from server.web.admin.fitting.job_progress import job_progress
from server.web.admin.fitting.tables import Column, Table, download
from server.web.shared.charts import Axis, Plot
from server.web.shared.params import choice_asked, row_asked
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for

_ORIGINS = {
    Origin.PERSON: "Real students",
    Origin.SIMULATED: "Simulated students",
    Origin.IMPORTED: "Imported students",
}
_STRATEGIES = {each.value: each.capitalize() for each in Strategy} | {"": "None (other kinds of quiz)"}
_RANKS = {"1": "First", "2": "Second", "3": "Third", str(ESSENTIAL): "The Essential"}
_TOTALS = {
    "students": "Students who came",
    "visits": "Visits",
    "visits_with_quiz": "Visits with a quiz",
    "quizzes": "Quizzes begun",
    "finished": "Quizzes finished",
    "answers": "Answers",
    "lessons": "Lessons read",
    "students_with_quiz": "Students who began a quiz",
    "followed_once": "Students who followed a recommendation",
    "followed_twice": "Students who followed two or more",
    "imported": "Imported answers, left out of the rest",
}
_USUAL_DAYS = 30


@only_for(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def usage(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        jobs.queue_count()
        return HttpResponseRedirect(request.get_full_path())
    watched, count = job_progress(jobs.NAME), UseCount.objects.order_by("pk").last()
    shown: dict[str, Any] = {"watch": watched, "count": count} | (_figures(request, count) if count else {})
    shown["surveyed"] = _courses_to_survey()
    return download(request, shown.get("tables", {})) or render(request, "school/fitting/use.html", shown)


@only_for(Role.ADMIN)
@require_safe
def progress(request: PageRequest) -> HttpResponse:
    if (watched := job_progress(jobs.NAME)).busy:
        return render(request, "school/fitting/progress.html", {"watch": watched})
    return HttpResponseClientRefresh()


@only_for(Role.ADMIN)
@require_POST
def survey(request: PageRequest) -> HttpResponse:
    course = row_asked(request, "course", Course.objects.all())
    if request.POST.get("do") == "open":
        surveys.open_survey(course)
        news = f"The survey of “{course.title}” is open. Each student is asked once, on their home screen."
    else:
        surveys.close_survey(course)
        jobs.queue_count()
        news = f"The survey of “{course.title}” is closed."
    return done(request, news, reverse("school:usage"))


def _courses_to_survey() -> QuerySet[Course]:
    is_open = Exists(Survey.objects.filter(course=OuterRef("pk"), closed=None))
    return Course.objects.filter(releases__live=True).annotate(is_open=is_open).order_by("title")


def _figures(request: PageRequest, count: UseCount) -> dict[str, Any]:
    courses = {EVERY_COURSE: "All courses"} | dict(Course.objects.order_by("title").values_list("slug", "title"))
    origins = [each for each in _ORIGINS if str(UseScope(each, EVERY_COURSE, 0)) in count.tallies] or [Origin.PERSON]
    scope = UseScope(
        origin=choice_asked(request, "who", _ORIGINS, origins[0]),
        course=choice_asked(request, "course", courses, EVERY_COURSE),
        days=int(choice_asked(request, "days", [str(days) for days in PERIODS], str(_USUAL_DAYS))),
    )
    tally, ever = (Counter[str](count.tallies.get(str(each), {})) for each in (scope, scope._replace(days=0)))
    weekly = [ever[f"week/{ago}"] for ago in range(WEEKS)]
    return {
        "scope": scope,
        "origins": _ORIGINS.items(),
        "courses": courses.items(),
        "periods": PERIODS.items(),
        "tally": tally,
        "shown": tally["offered/all"],
        "followed": tally["followed/all"],
        "opinions": opinions_in(tally, ever, surveys.surveys_of(scope.course)),
        "tables": _tables(tally, _ORIGINS[Origin(scope.origin)]) | {"weeks": _weeks(count, weekly)},
        "is_behind": (Record.objects.aggregate(last=Max("pk"))["last"] or 0) != count.last_record,
        "gap": MINUTES_BETWEEN_VISITS,
    } | _chart(weekly)


def _tables(tally: Counter[str], who: str) -> dict[str, Table]:
    grades = [name.rpartition("/")[2] for name in tally if name.startswith("offered/grade/")]
    in_order = sorted(grades, key=lambda grade: (not grade, len(grade), grade))
    totals = [[words, tally[name]] for name, words in _TOTALS.items()]
    return {
        "totals": Table(f"Totals, {who.lower()}", [Column(who), Column("Count", ",")], totals),
        "strategy": _following(tally, who, "strategy", _STRATEGIES),
        "rank": _following(tally, who, "rank", _RANKS),
        "grade": _following(tally, who, "grade", {g: f"Grade {g}" if g else "Not known" for g in in_order}),
    }


def _following(tally: Counter[str], who: str, aspect: str, groups: Mapping[str, str]) -> Table:
    counts = [
        (words, tally[f"offered/{aspect}/{key}"], tally[f"followed/{aspect}/{key}"]) for key, words in groups.items()
    ]
    columns = [Column(aspect.capitalize()), Column("Shown", ","), Column("Followed", ","), Column("Share", ".0%")]
    rows = [[words, offered, followed, followed / offered] for words, offered, followed in counts if offered]
    return Table(f"Recommendations by {aspect}, {who.lower()}", columns, rows)


def _weeks(count: UseCount, weekly: list[int]) -> Table:
    last_day = timezone.localdate(count.counted)
    rows = [[str(last_day - timedelta(weeks=ago)), visits] for ago, visits in enumerate(weekly)]
    return Table("Visits by week", [Column("Seven days up to"), Column("Visits", ",")], rows)


def _chart(weekly: list[int]) -> dict[str, Any]:
    plot = Plot(Axis("Weeks from the latest", 0.5 - WEEKS, 0.5), Axis.around("Visits", [0, 5, *weekly], ",.0f"))
    return {"plot": plot, "bars": [(plot.x(-ago), plot.y(visits)) for ago, visits in enumerate(weekly)]}
