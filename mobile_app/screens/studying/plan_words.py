"""A study plan in a student's words, which their tutor is shown too."""

from collections.abc import Mapping
from datetime import tzinfo

from mobile_app.screens.dates import when
from mobile_app.screens.words import YOUR_GOAL
from notions.advice.planning.plan import STEP_MINUTES, Plan
from notions.language import _, ngettext

_NAMED = 3  # notions in one sentence


def whose_goal(plan: Plan) -> str:
    return _("A goal from your teacher") if plan.goal.by_tutor else _(YOUR_GOAL)


def goal_title(plan: Plan) -> str:
    return plan.goal.title or ", ".join(chapter.title for chapter in plan.targets) or _(YOUR_GOAL)


def my_plan(plan: Plan) -> str:
    return _("My plan: {goal}").format(goal=goal_title(plan))


def outlook(plan: Plan, now: float, zone: tzinfo | None = None) -> str:
    """How far there is to go and, with a date, whether that fits in the time."""
    if plan.reached:
        return _("You have reached your goal. Well done!")
    if not plan.steps:
        return _("The course has nothing for this goal yet. Pick another.")
    if plan.goal.due is None:
        return _("About {minutes} minutes to go, five at a time.").format(minutes=plan.minutes)
    if (pace := plan.steps_a_day(now)) is None:
        return _("The date has passed, but you can still finish: about {minutes} minutes.").format(minutes=plan.minutes)
    date = when(plan.goal.due, now, zone)
    if plan.fits(now):
        words = _("The test is {when}. With about {minutes} minutes a day, you can be ready.")
        return words.format(when=date, minutes=STEP_MINUTES * pace)
    words = _("The test is {when}, and this takes about {minutes} minutes. It may not all fit, so start at the top.")
    return words.format(when=date, minutes=plan.minutes)


def headway(plan: Plan) -> tuple[float, str]:
    """The share of the way that is behind the student, and the same in words; none if there is no way."""
    done = len(plan.behind)
    if not (count := len({*plan.behind, *(step.chapter for step in plan.steps)})):
        return 0.0, ""
    words = ngettext(
        "{done} of {count} chapter mastered on the way", "{done} of {count} chapters mastered on the way", count
    )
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


def untaught_note(plan: Plan, notion_titles: Mapping[str, str]) -> str:
    """Empty if the course teaches all that the plan needs."""
    if not plan.untaught:
        return ""
    names = [notion_titles.get(notion, notion) for notion in plan.untaught[:_NAMED]]
    words = _("This course expects you to know these already: {notions}. Ask your teacher if they are new to you.")
    return words.format(notions=", ".join(names + ["…"] * (len(plan.untaught) > _NAMED)))
