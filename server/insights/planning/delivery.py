"""The learned plans that a student's phone and browser are given. Whoever follows one checks that it is fresh."""

from pydantic import TypeAdapter

from notions.advice.planning.plan import LearnedPlan
from server.infra.sql import rows

BODY = TypeAdapter(LearnedPlan)

_CURRENT = """
    SELECT o.body FROM planning_planorder o JOIN planning_policy p ON p.id = o.policy_id
    WHERE o.student_id = %s AND p."on" AND o.digest = p.digest AND o.body != ''
"""


def plans_of(student: int) -> list[LearnedPlan]:
    """At most one for each course, and only where an admin has switched them on."""
    return [BODY.validate_json(body) for (body,) in rows(_CURRENT, student)]


def learned_plan(student: int, course: str) -> LearnedPlan | None:
    """For `notions.advice.planning.planner.plan`. `course` is a slug."""
    return next((each for each in plans_of(student) if each.course == course), None)
