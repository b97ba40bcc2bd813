"""The words around a plan: whose goal it is, how far the student has come, and what a step's button says."""

from notions.language import N_, _, ngettext
from notions.plan import Activity, Plan, Step

_ACTIONS = {
    Activity.LESSON: N_("Read the lesson"),
    Activity.QUIZ: N_("Start the quiz"),
    Activity.CHECK: N_("Start the check"),
    Activity.REVIEW: N_("Start the review"),
}


def step_action(step: Step) -> str:
    return _(_ACTIONS[step.activity])


def whose_goal(plan: Plan) -> str:
    return _("A goal from your teacher") if plan.goal.by_tutor else _("Your goal")


def headway(plan: Plan) -> tuple[float, str]:
    """The share of the way that is behind the student, and the same in words; none if there is no way."""
    done = len(plan.behind)
    if not (count := len({*plan.behind, *plan.assumed, *plan.chapters})):
        return 0.0, ""
    words = ngettext("{done} of {count} chapter behind you", "{done} of {count} chapters behind you", count)
    return done / count, words.format(done=done, count=count)


def assumed_note(plan: Plan) -> str:
    """Empty if the plan leaves nothing out."""
    if not (count := len(plan.assumed)):
        return ""
    return ngettext(
        "{count} earlier chapter is left out, unless a quiz shows that you need it.",
        "{count} earlier chapters are left out, unless a quiz shows that you need them.",
        count,
    ).format(count=count)
