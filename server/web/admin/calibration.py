"""A shared course's calibration: what other schools have given, and what this one gives."""

from typing import Any

from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods

from irt.fitting.calibration.pooling.totals import FEWEST_ANSWERS
from notions.errors import Refused
from server.accounts.models import Role, User
from server.courses.models import Course
from server.infra.jobs.queue import worker_is_running
from server.integrations.pooling import contributing, jobs, pool, terms
from server.integrations.pooling.budget import Budget
from server.releases import publishing, shared_difficulties
from server.releases.models import live_release
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest, only_for


@only_for(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def calibration(request: PageRequest) -> HttpResponse:
    course = get_object_or_404(Course, slug=request.GET.get("course", ""))
    if request.method != "POST":
        return _page(request, course, {})
    try:
        news = _act(course, request.POST.get("action", ""))
    except Refused as error:
        return _page(request, course, *refusal(error))
    here = request.get_full_path()
    return done(request, news, here) if news else HttpResponseRedirect(here)


def _act(course: Course, action: str) -> str:
    match action:
        case "contribute":
            contributing.opt_in(course)
            jobs.ask_for_totals(course)
            return gettext("This school now contributes totals to %(title)s.") % {"title": course.title}
        case "stop":
            contributing.opt_in(course, on=False)
            return gettext("This school no longer contributes totals to %(title)s.") % {"title": course.title}
        case "publish":
            return gettext("Release %(number)s is live, with the new models. Each phone takes it at its next sync.") % {
                "number": publishing.push_shared(course).release
            }
    return ""


def _page(request: PageRequest, course: Course, error: dict[str, Any], status: int = 200) -> HttpResponse:
    live, spent = live_release(course), Budget()
    shown = {
        "course": course,
        "live": live,
        "questions": len(shared_difficulties.latest(course)),
        "waiting": shared_difficulties.are_waiting(course, live),
        "refit_waits": publishing.waiting_fit(course, live),
        "senders": course.received_totals.values("sender").distinct().count(),
        "on": pool.is_contributed(course),
        "has_worker": worker_is_running(),
        "everyone": User.objects.real_students().count(),
        "unspent": sum(mark not in spent.counted for mark in contributing.marks(spent).values()),
        "set_aside": sum(len(each.students) for each in spent.waiting(course.slug).values()),
        "made": len(spent.spent_on(course.slug)),
        "terms": terms,
        "fewest_answers": FEWEST_ANSWERS,
    }
    return render(request, "school/calibration.html", shown | error, status=status)
