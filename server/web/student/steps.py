"""A plan in words, for the student's pages and their tutor's, and the way back from a button to its step."""

from dataclasses import dataclass

from django.utils import timezone

from mobile_app.screens import plan_wording
from notions.advice.planning.plan import Plan, Step
from notions.course.outline import Outline
from notions.errors import Refused
from notions.language import _
from notions.learner.brief import Brief
from notions.plain import fingerprint, to_json


@dataclass(frozen=True)
class ShownStep:
    """Worded only when a page asks, since a long plan is shown a part at a time."""

    step: Step

    @property
    def title(self) -> str:
        return plan_wording.step_title(self.step)

    @property
    def reason(self) -> str:
        return plan_wording.step_reason(self.step)

    @property
    def action(self) -> str:
        return plan_wording.step_action(self.step)

    @property
    def ticket(self) -> str:
        """Names its quiz in a form. Its place would not do, since the plan moves with each answer."""
        return fingerprint(to_json(self.step.brief), 16)


@dataclass(frozen=True)
class ShownPlan:
    by_tutor: bool
    learned: bool
    whose: str
    title: str
    outlook: str
    headway: tuple[float, str]  # the share of the way that is done, and the same in words
    notes: list[str]
    steps: list[ShownStep]

    @classmethod
    def of(cls, plan: Plan, outline: Outline, now: float) -> "ShownPlan":
        notes = plan_wording.assumed_note(plan), plan_wording.untaught_note(plan, outline.notion_titles)
        return cls(
            plan.goal.by_tutor,
            plan.learned,
            plan_wording.whose_goal(plan),
            plan_wording.goal_title(plan),
            plan_wording.outlook(plan, now, timezone.get_default_timezone()),
            plan_wording.headway(plan),
            [note for note in notes if note],
            [ShownStep(step) for step in plan.steps],
        )


def brief_of_step(plan: Plan | None, ticket: str) -> Brief:
    for step in plan.steps if plan else ():
        if step.brief and ShownStep(step).ticket == ticket:
            return step.brief
    raise Refused(_("Your plan has changed since that page was opened."))
