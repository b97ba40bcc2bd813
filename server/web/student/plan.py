"""A student's plan, and picking the goal that it leads to."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from notions.errors import Refused
from notions.language import _
from server.insights.planning.goals import plan_for, set_goal, tests_ahead
from server.web.shared.params import page_of
from server.web.shared.roles import PageRequest
from server.web.student.access import Study
from server.web.student.agenda import between_tests, card_of
from server.web.student.chapters import listing
from server.web.student.steps import ShownPlan


@between_tests
def plan(request: PageRequest, study: Study) -> HttpResponse:
    if not (shown := shown_plan(study)):
        return redirect(study.address("goal"))
    return render(request, "play/plan.html", {"plan": shown, "page": page_of(request, shown.steps)})


@between_tests
def goal(request: PageRequest, study: Study) -> HttpResponse:
    if request.method != "POST":
        return _choices(request, study)
    try:
        chosen = set_goal(study.student.pk, study.release, request.POST.get("goal", ""), study.now)
    except Refused as refusal:
        return _choices(request, study, str(refusal))
    if chosen.chapters:
        return redirect(study.address("plan"))
    messages.success(request, _("You have no goal now."))
    return redirect(study.address("course"))


def shown_plan(study: Study) -> ShownPlan | None:
    found = plan_for(study.student.pk, study.learner, study.now)
    return ShownPlan.of(found, study.release.outline, study.now) if found else None


def _choices(request: PageRequest, study: Study, error: str = "") -> HttpResponse:
    tests = [card_of(task, study.now, None) for task in tests_ahead(study.student.pk, study.release, study.now)]
    shown = listing(request, study) | {"tests": tests, "error": error}
    return render(request, "play/goal.html", shown, status=HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK)
