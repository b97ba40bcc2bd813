"""The page on which an admin trains a course's learned plans, weighs them and switches them on."""

from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect

from irt import deep
from notions.course.release import Release
from notions.errors import Refused
from notions.plain import converter
from server.accounts.models import Role
from server.courses.models import Course
from server.infra.jobs.queue import worker_is_running
from server.insights.planning import policies
from server.insights.planning.evaluation import FEWEST_CHANGES, MOST_QUIZZES, PlanEvaluation, stamp_of
from server.insights.planning.models import Policy
from server.traces.learners import live
from server.web.admin.fitting.history import address
from server.web.admin.fitting.tables import Column, Table, download, english_downloads
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest, only_for

_PLANNERS = [
    Column(gettext_lazy("Planner")),
    Column(gettext_lazy("Quizzes"), ".1f"),
    Column(gettext_lazy("Reached the goal"), ".0%"),
]
_GUESSES = [
    Column(gettext_lazy("Method")),
    Column(gettext_lazy("In its top three"), ".0%"),
    Column("NDCG", ".3f"),
    Column("F1", ".3f"),
]


@dataclass(frozen=True)
class PlansReview:
    course: Course

    fewest_changes = FEWEST_CHANGES
    most_quizzes = MOST_QUIZZES

    @cached_property
    def policy(self) -> Policy | None:
        return policies.policy_of(self.course)

    @cached_property
    def release(self) -> Release | None:
        return live(self.course)

    @property
    def installed(self) -> bool:
        return deep.INSTALLED

    @property
    def busy(self) -> bool:
        return self.policy is not None and self.policy.state == Policy.State.WAITING

    @property
    def lacks_worker(self) -> bool:
        return self.policy is not None and (self.busy or self.policy.on) and not worker_is_running()

    @cached_property
    def evaluation(self) -> PlanEvaluation | None:
        kept = self.policy and self.policy.evaluation
        return converter.structure(kept, PlanEvaluation) if kept else None

    @property
    def course_has_changed(self) -> bool:
        return bool(self.policy and self.release and self.policy.chapters != stamp_of(self.release))

    @property
    def planned(self) -> int:
        return self.policy.plans.filter(digest=self.policy.digest).exclude(body="").count() if self.policy else 0

    @property
    def guesses_best(self) -> bool:
        own, *rivals = [each.hits for each in self.evaluation.guesses] if self.evaluation else [0.0]
        return own > max(rivals, default=1.0)

    @cached_property
    def tables(self) -> dict[str, Table]:
        if not (found := self.evaluation):
            return {}
        ways = {
            gettext("Graph planner"): found.race.graph,
            gettext("Learned plans"): found.race.learned,
            gettext("Prerequisites in order"): found.race.untrained,
        }
        race = [[name, each.quizzes, each.reached] for name, each in ways.items()]
        guesses = [[each.method, each.hits, each.ndcg, each.f1] for each in found.guesses]
        return {
            "simulated": Table(gettext("Simulated quizzes to a goal"), _PLANNERS, race),
            "guesses": Table(gettext("Naming the next chapter"), _GUESSES, guesses),
        }


@only_for(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
@english_downloads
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
    review = PlansReview(get_object_or_404(Course, slug=course))
    if review.busy:
        return render(request, "school/planning/progress.html", {"review": review})
    return HttpResponseClientRedirect(address("plans", review.course))


def _act(course: Course, action: str, shown: str) -> str:
    match action:
        case "train":
            policies.ask(course)
            return gettext("Training is queued. Students follow the graph planner meanwhile.")
        case "on":
            policies.switch_on(course, shown if shown.isalnum() else "")
            return gettext(
                "Learned plans are on. A student who has a goal gets one at a sync, once the worker has made it."
            )
        case "off":
            policies.switch_off(course)
            return gettext("Learned plans are off. Each phone drops its own at its next sync.")
    raise Refused(gettext("Use one of the buttons on this page."))


def _page(
    request: PageRequest, course: Course, error: dict[str, Any] | None = None, status: int = HTTPStatus.OK
) -> HttpResponse:
    review = PlansReview(course)
    shown = {"course": course, "review": review, "here": address("plans", course)} | (error or {})
    return download(request, review.tables) or render(request, "school/planning/plans.html", shown, status=status)
