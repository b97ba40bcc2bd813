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
from django.utils.translation import gettext, gettext_lazy, pgettext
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
from server.web.admin.fitting.comparing import strategy_in_words
from server.web.admin.fitting.job_progress import job_progress
from server.web.admin.fitting.tables import Column, Table, download, english_downloads
from server.web.shared.charts import Axis, Plot
from server.web.shared.params import choice_asked, row_asked
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for

_ORIGINS = {
    Origin.PERSON: gettext_lazy("Real students"),
    Origin.SIMULATED: gettext_lazy("Simulated students"),
    Origin.IMPORTED: gettext_lazy("Imported students"),
}
_TOTALS = {
    "students": gettext_lazy("Students who came"),
    "visits": gettext_lazy("Visits"),
    "visits_with_quiz": gettext_lazy("Visits with a quiz"),
    "quizzes": gettext_lazy("Quizzes begun"),
    "finished": gettext_lazy("Quizzes finished"),
    "answers": gettext_lazy("Answers"),
    "lessons": gettext_lazy("Lessons read"),
    "students_with_quiz": gettext_lazy("Students who began a quiz"),
    "followed_once": gettext_lazy("Students who followed a recommendation"),
    "followed_twice": gettext_lazy("Students who followed two or more"),
    "imported": gettext_lazy("Imported answers, left out of the rest"),
}
_USUAL_DAYS = 30


@only_for(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
@english_downloads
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
        news = gettext("The survey of “%(title)s” is open. Each student is asked once, on their home screen.") % {
            "title": course.title
        }
    else:
        surveys.close_survey(course)
        jobs.queue_count()
        news = gettext("The survey of “%(title)s” is closed.") % {"title": course.title}
    return done(request, news, reverse("school:usage"))


def _courses_to_survey() -> QuerySet[Course]:
    is_open = Exists(Survey.objects.filter(course=OuterRef("pk"), closed=None))
    return Course.objects.filter(releases__live=True).annotate(is_open=is_open).order_by("title")


def _figures(request: PageRequest, count: UseCount) -> dict[str, Any]:
    courses = {EVERY_COURSE: gettext("All courses")} | dict(
        Course.objects.order_by("title").values_list("slug", "title")
    )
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
        "periods": [(days, gettext(words)) for days, words in PERIODS.items()],
        "tally": tally,
        "shown": tally["offered/all"],
        "followed": tally["followed/all"],
        "opinions": opinions_in(tally, ever, surveys.surveys_of(scope.course)),
        "tables": _tables(tally, str(_ORIGINS[Origin(scope.origin)])) | {"weeks": _weeks(count, weekly)},
        "is_behind": (Record.objects.aggregate(last=Max("pk"))["last"] or 0) != count.last_record,
        "gap": MINUTES_BETWEEN_VISITS,
    } | _chart(weekly)


def _tables(tally: Counter[str], who: str) -> dict[str, Table]:
    grades = [name.rpartition("/")[2] for name in tally if name.startswith("offered/grade/")]
    in_order = sorted(grades, key=lambda grade: (not grade, len(grade), grade))
    totals = [[str(words), tally[name]] for name, words in _TOTALS.items()]
    strategies = {each.value: strategy_in_words(each).capitalize() for each in Strategy}
    strategies[""] = gettext("None (other kinds of quiz)")
    ranks = {
        "1": pgettext("recommendation", "First"),
        "2": pgettext("recommendation", "Second"),
        "3": pgettext("recommendation", "Third"),
        str(ESSENTIAL): gettext("The Essential"),
    }
    return {
        "totals": Table(
            gettext("Totals, %(who)s") % {"who": who.lower()},
            [Column(who), Column(pgettext("column", "Count"), ",")],
            totals,
        ),
        "strategy": _following(tally, who, "strategy", strategies),
        "rank": _following(tally, who, "rank", ranks),
        "grade": _following(
            tally,
            who,
            "grade",
            {g: gettext("Grade %(grade)s") % {"grade": g} if g else gettext("Not known") for g in in_order},
        ),
    }


def _following(tally: Counter[str], who: str, aspect: str, groups: Mapping[str, str]) -> Table:
    counts = [
        (words, tally[f"offered/{aspect}/{key}"], tally[f"followed/{aspect}/{key}"]) for key, words in groups.items()
    ]
    heading, title = {
        "strategy": (gettext("Strategy"), gettext("Recommendations by strategy, %(who)s")),
        "rank": (gettext("Rank"), gettext("Recommendations by rank, %(who)s")),
        "grade": (gettext("Grade"), gettext("Recommendations by grade, %(who)s")),
    }[aspect]
    columns = [
        Column(heading),
        Column(pgettext("recommendations", "Shown"), ","),
        Column(pgettext("recommendations", "Followed"), ","),
        Column(pgettext("recommendations", "Share"), ".0%"),
    ]
    rows = [[words, offered, followed, followed / offered] for words, offered, followed in counts if offered]
    return Table(title % {"who": who.lower()}, columns, rows)


def _weeks(count: UseCount, weekly: list[int]) -> Table:
    last_day = timezone.localdate(count.counted)
    rows = [[str(last_day - timedelta(weeks=ago)), visits] for ago, visits in enumerate(weekly)]
    return Table(gettext("Visits by week"), [Column(gettext("Seven days up to")), Column(gettext("Visits"), ",")], rows)


def _chart(weekly: list[int]) -> dict[str, Any]:
    plot = Plot(
        Axis(gettext("Weeks from the latest"), 0.5 - WEEKS, 0.5),
        Axis.around(gettext("Visits"), [0, 5, *weekly], ",.0f"),
    )
    return {"plot": plot, "bars": [(plot.x(-ago), plot.y(visits)) for ago, visits in enumerate(weekly)]}
