"""The learned plans that a student's phone and browser are given. Whoever follows one checks that it is fresh."""

from django.db.models import F
from pydantic import TypeAdapter

from notions.advice.planning.plan import LearnedPlan
from server.insights.planning.models import PlanOrder

BODY = TypeAdapter(LearnedPlan)


def plans_of(student: int) -> list[LearnedPlan]:
    """At most one for each course, and only where an admin has switched them on."""
    current = PlanOrder.objects.filter(student=student, policy__on=True, digest=F("policy__digest")).exclude(body="")
    return [BODY.validate_json(body) for body in current.values_list("body", flat=True)]


def learned_plan(student: int, course: str) -> LearnedPlan | None:
    """For `notions.advice.planning.planner.plan`. `course` is a slug."""
    return next((each for each in plans_of(student) if each.course == course), None)
