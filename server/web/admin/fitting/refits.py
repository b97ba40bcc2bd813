"""The pages on which an admin refits a course, looks at the result, pushes it and takes it back."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from notions.errors import Refused
from server.accounts.models import Role
from server.courses.models import Course
from server.fitting import jobs, least_data, ranking
from server.releases import publishing
from server.releases.models import Candidate
from server.web.admin.fitting import comparing
from server.web.admin.fitting.history import ModelHistory, address, models_in_words
from server.web.admin.fitting.job_progress import job_progress
from server.web.admin.fitting.ranking import ORDERS, Standings
from server.web.admin.fitting.tables import Column, RichCell, Table, download, english_downloads
from server.web.shared.params import choice_asked, page_of, row_asked
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest, only_for

_SCHEDULES = {
    0: gettext_lazy("Only when I ask"),
    1: gettext_lazy("Every night"),
    7: gettext_lazy("Every week"),
    30: gettext_lazy("Every 30 nights"),
}
_NIGHTS = forms.IntegerField(min_value=0, max_value=jobs.MOST_NIGHTS)


@only_for(Role.ADMIN)
@require_safe
@english_downloads
def courses(request: PageRequest) -> HttpResponse:
    every = list(Course.objects.order_by("title", "pk"))
    page = page_of(request, every)
    columns = [
        Column(gettext("Course")),
        Column(gettext("Last refit")),
        Column(gettext("Phones up to date"), ","),
        Column(gettext("Phones"), ","),
    ]
    table = Table(
        gettext("Models"), columns, [_summary(ModelHistory(each)) for each in (every if "csv" in request.GET else page)]
    )
    return download(request, {"courses": table}) or _show(request, "courses", {"table": table, "page": page})


@only_for(Role.ADMIN)
@require_safe
@english_downloads
def course_models(request: PageRequest, course: str) -> HttpResponse:
    return _course_page(request, _course(course))


@only_for(Role.ADMIN)
@require_POST
def start(request: PageRequest, course: str) -> HttpResponse:
    jobs.ask_for_refit(row := _course(course))
    return HttpResponseRedirect(address("course_models", row))


@only_for(Role.ADMIN)
@require_safe
def progress(request: PageRequest, course: str) -> HttpResponse:
    """Polled. Once the refit is over, it sends the browser to the result."""
    row = _course(course)
    watched = job_progress(jobs.job_name(row))
    if watched.busy:
        return _show(request, "progress", {"watch": watched})
    result = row.candidates.order_by("pk").last() if watched.job and watched.job.state == "done" else None
    return HttpResponseClientRedirect(address("refit", row, result) if result else address("course_models", row))


@only_for(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
@english_downloads
def refit(request: PageRequest, course: str) -> HttpResponse:
    """The form pushes the refit that the address names, and so the one that is shown."""
    row = _course(course)
    candidate = row_asked(request, "refit", row.candidates.all())
    if request.method != "POST":
        return _refit_page(request, candidate)
    try:
        if not candidate.fit:
            raise Refused(gettext("This refit was no better than the earlier models, so it cannot be pushed."))
        pushed = publishing.push(row, candidate.fit)
    except Refused as error:
        return _refit_page(request, candidate, *refusal(error))
    news = gettext("Release %(number)s is live, with the new models. Each phone takes it at its next sync.") % {
        "number": pushed.release
    }
    return done(request, news, address("course_models", row))


@only_for(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def rank(request: PageRequest, course: str) -> HttpResponse:
    """A GET is polled for the ranking so far, and a POST asks for it."""
    row = _course(course)
    candidate = row_asked(request, "refit", row.candidates.all())
    if request.method != "POST":
        return _show(request, "ranking", _ranked(request, candidate))
    try:
        ranking.ask(candidate)
    except Refused as error:
        return _refit_page(request, candidate, *refusal(error))
    return HttpResponseRedirect(f"{address('refit', row, candidate)}#ranking")


@only_for(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def rollback(request: PageRequest, course: str) -> HttpResponse:
    row = _course(course)
    if request.method != "POST":
        live = ModelHistory(row).live
        fit = live.fit if live else None
        words = {"now": models_in_words(fit), "earlier": models_in_words(fit.replaces if fit else None)}
        return _show(request, "rollback", {"course": row, "fit": fit, "nights": jobs.scheduled_nights(row)} | words)
    try:
        back = publishing.rollback(row, shown=_number(request.POST, "fit"))
    except Refused as error:
        return _course_page(request, row, *refusal(error))
    if "stop_schedule" in request.POST:
        jobs.set_schedule(row, None)
    news = gettext("Rolled back. Release %(number)s is live, and each phone takes it at its next sync.") % {
        "number": back.release
    }
    return done(request, news, address("course_models", row))


@only_for(Role.ADMIN)
@require_POST
def schedule(request: PageRequest, course: str) -> HttpResponse:
    row = _course(course)
    try:
        nights = _NIGHTS.clean(request.POST.get("nights"))
    except forms.ValidationError:
        return _course_page(request, row, *refusal(Refused(gettext("Choose one of the schedules in the list."))))
    jobs.set_schedule(row, nights)
    news = (
        gettext("Saved. A scheduled refit is pushed only if it is better.")
        if nights
        else gettext("Saved. No refit is scheduled.")
    )
    return done(request, news, address("course_models", row))


def _course(slug: str) -> Course:
    return get_object_or_404(Course, slug=slug)


def _number(fields: QueryDict, name: str) -> int:
    text = fields.get(name, "")
    if not (text.isdecimal() and len(text) < 10):
        raise Http404
    return int(text)


def _show(request: PageRequest, template: str, shown: dict[str, Any], status: int = HTTPStatus.OK) -> HttpResponse:
    return render(request, f"school/fitting/{template}.html", shown, status=status)


def _summary(history: ModelHistory) -> list[object]:
    course, live, last = history.course, history.live, history.waiting or next(iter(history.latest), None)
    note = (
        gettext("Release %(number)s, with %(models)s") % {"number": live.number, "models": history.live_models}
        if live
        else gettext("Not published yet")
    )
    result = RichCell(history.verdict_on(last), address("refit", course, last)) if last else gettext("Never refitted")
    return [RichCell(course.title, address("course_models", course), note), result, history.up_to_date, history.holders]


def _course_page(
    request: PageRequest, course: Course, error: dict[str, Any] | None = None, status: int = HTTPStatus.OK
) -> HttpResponse:
    history, nights = ModelHistory(course), jobs.scheduled_nights(course) or 0
    tables = {"refits": history.refits(), "releases": history.releases()}
    shown = {
        "course": course,
        "history": history,
        "tables": tables,
        "watch": job_progress(jobs.job_name(course)),
        "nights": nights,
        "schedules": sorted(({nights: gettext("Every %(nights)s nights") % {"nights": nights}} | _SCHEDULES).items()),
    }
    return download(request, tables) or _show(request, "course", shown | (error or {}), status)


def _ranked(request: PageRequest, candidate: Candidate) -> dict[str, Any]:
    return {
        "course": candidate.course,
        "candidate": candidate,
        "standings": Standings(candidate, choice_asked(request, "by", ORDERS, "score")),
        "least": least_data,
        "here": address("refit", candidate.course),
    }


def _refit_page(
    request: PageRequest, candidate: Candidate, error: dict[str, Any] | None = None, status: int = HTTPStatus.OK
) -> HttpResponse:
    history, ranked = ModelHistory(candidate.course), _ranked(request, candidate)
    tables = comparing.tables(candidate) | {
        "ranking": ranked["standings"].table,
        "left_out": comparing.left_out(candidate),
    }
    shown = {
        **ranked,
        "report": candidate.report,
        "preview": candidate.preview,
        "history": history,
        "state": history.state_of(candidate),
        "tables": tables,
    } | (comparing.findings(candidate) if candidate.preview else {})
    return download(request, tables) or _show(request, "refit", shown | (error or {}), status)
