"""A study plan in a student's words, which their tutor is shown too."""

from collections.abc import Mapping
from datetime import tzinfo

from mobile_app.screens.dates import when
from mobile_app.screens.words import START_QUIZ, YOUR_GOAL
from notions.advice.planning.plan import STEP_MINUTES, Activity, Plan, Reason, Step
from notions.language import N_, _, ngettext

_NAMED = 3  # notions in one sentence
_TITLES = {
    Activity.LESSON: N_("Read: {chapter}"),
    Activity.QUIZ: N_("Quiz: {chapter}"),
    Activity.CHECK: N_("Quick check: {chapter}"),
    Activity.REVIEW: N_("Quick review"),
}
_ACTIONS = {
    Activity.LESSON: N_("Read the lesson"),
    Activity.QUIZ: START_QUIZ,
    Activity.CHECK: N_("Start the check"),
    Activity.REVIEW: N_("Start the review"),
}
_REASONS = {
    Reason.GOAL: N_("This is what you are aiming for. Get four out of five and it is done."),
    Reason.NEEDED: N_("You need this for “{chapter}”."),
    Reason.AGAIN: N_("Not there yet. Get four out of five and you move on."),
    Reason.DOUBT: N_("“{chapter}” is proving hard, and it builds on this. Let's make sure of it."),
    Reason.READ_FIRST: N_("Read this first, and what comes next will be easier."),
    Reason.READ_AGAIN: N_("The last quiz was tough. Read this before you try again."),
    Reason.FADING: N_("You learned this a while ago, and you will need it soon."),
}


def step_title(step: Step) -> str:
    return _(_TITLES[step.activity]).format(chapter=step.chapter.title if step.chapter else "")


def step_reason(step: Step) -> str:
    if step.reason is Reason.SHORTCUT:
        return ngettext(
            "You may know this already. Pass it and you skip {count} chapter.",
            "You may know this already. Pass it and you skip {count} chapters.",
            step.skips,
        ).format(count=step.skips)
    return _(_REASONS[step.reason]).format(chapter=step.leads_to.title if step.leads_to else "")


def step_action(step: Step) -> str:
    return _(_ACTIONS[step.activity])


def whose_goal(plan: Plan) -> str:
    return _("A goal from your teacher") if plan.goal.by_tutor else _(YOUR_GOAL)


def goal_title(plan: Plan) -> str:
    return plan.goal.title or ", ".join(chapter.title for chapter in plan.targets) or _(YOUR_GOAL)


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


def untaught_note(plan: Plan, notion_titles: Mapping[str, str]) -> str:
    """Empty if the course teaches all that the plan needs."""
    if not plan.untaught:
        return ""
    names = [notion_titles.get(notion, notion) for notion in plan.untaught[:_NAMED]]
    words = _("This course expects you to know these already: {notions}. Ask your teacher if they are new to you.")
    return words.format(notions=", ".join(names + ["…"] * (len(plan.untaught) > _NAMED)))
