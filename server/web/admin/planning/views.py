from http import HTTPStatus
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect

from notions.errors import Refused
from server.accounts.models import Role
from server.courses.models import Course
from server.insights.planning import policies
from server.web.admin.fitting.history import address
from server.web.admin.fitting.tables import download
from server.web.admin.planning.review import Review
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest, only_for


@only_for(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def plans(request: PageRequest, course: str) -> HttpResponse:
    row = get_object_or_404(Course, slug=course)
    if request.method != "POST":
        return _page(request, row)
    try:
        news = _act(row, request.POST.get("action", ""), request.POST.get("shown", ""))
    except Refused as error:
        return _page(request, row, *refusal(error))
    return done(request, news, address("plans", row))


@only_for(Role.ADMIN)
@require_safe
def progress(request: PageRequest, course: str) -> HttpResponse:
    """Polled. Once the training is over, it sends the browser to the result."""
    review = Review(get_object_or_404(Course, slug=course))
    if review.busy:
        return render(request, "school/planning/progress.html", {"review": review})
    return HttpResponseClientRedirect(address("plans", review.course))


def _act(course: Course, action: str, shown: str) -> str:
    match action:
        case "train":
            policies.ask(course)
            return "Training is queued. Students follow the graph planner meanwhile."
        case "on":
            policies.switch_on(course, shown if shown.isalnum() else "")
            return "Learned plans are on. A student who has a goal gets one at a sync, once the worker has made it."
        case "off":
            policies.switch_off(course)
            return "Learned plans are off. Each phone drops its own at its next sync."
    raise Refused("Use one of the buttons on this page.")


def _page(
    request: PageRequest, course: Course, error: dict[str, Any] | None = None, status: int = HTTPStatus.OK
) -> HttpResponse:
    review = Review(course)
    shown = {"course": course, "review": review, "here": address("plans", course)} | (error or {})
    return download(request, review.tables) or render(request, "school/planning/plans.html", shown, status=status)
