"""The student's week: their goal in quizzes, and their streak. Nothing here tells them off."""

from functools import partial

from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Banner,
    Button,
    Group,
    Link,
    Screen,
    Steps,
    Tabs,
    Tone,
    caption,
    card,
    heading,
    main,
    signpost,
    some,
)
from mobile_app.screens.commands import SetWeeklyGoal
from mobile_app.screens.places import Place, ToHome, ToReminder, ToWeek
from mobile_app.screens.studying.study import Study, StudyState
from notions.language import N_, _, ngettext
from notions.learner.habit import GOALS, Habit, habit_of
from notions.learner.progress import WEEKS_SHOWN
from notions.learner.records import SittingEnd, WeeklyGoal, new_id, time_after

_MY_WEEK, _PICK_A_GOAL = N_("My week"), N_("Pick a weekly goal")


def week_link(study: StudyState) -> Link:
    """For home."""
    habit = _habit(study)
    if not habit.goal:
        return signpost("calendar", _(_PICK_A_GOAL), "", ToWeek())
    said = "\n".join(filter(None, [_so_far(habit), _streak(habit.streak) if habit.streak else ""]))
    return Link(_(_MY_WEEK), ToWeek(), (_steps(habit, said),), "calendar")


def week(study: StudyState, place: ToWeek) -> Screen:
    habit = _habit(study)
    choices = tuple(Button(str(quizzes), SetWeeklyGoal(quizzes)) for quizzes in GOALS)
    body = some(
        _this_week(habit),
        Tabs(_("Quizzes a week"), choices, GOALS.index(habit.goal) if habit.goal in GOALS else -1),
        caption(_("A quiz counts if you try at least half of its questions. A week starts on Monday.")),
        _past_weeks(habit) if habit.goal and habit.best else None,
        signpost("clock", _(words.REMIND_ME), _("In your own calendar, on the days that you pick."), ToReminder()),
        bool(habit.goal) and Button(_("Go without a weekly goal"), SetWeeklyGoal(0)),
    )
    return Screen(_(_MY_WEEK), body, (main(_(words.DONE), ToHome()),), summary=_so_far(habit) if habit.goal else "")


def set_goal(study: Study, command: SetWeeklyGoal) -> Place:
    if command.quizzes in (0, *GOALS):
        time = time_after(study.records_of_kind(WeeklyGoal), study.now)
        study.add(WeeklyGoal(id=new_id(), course=study.course, time=time, quizzes=command.quizzes))
    return ToWeek()


def _habit(study: StudyState) -> Habit:
    goals, ends_since = study.records_of_kind(WeeklyGoal), partial(study.records_of_kind, SittingEnd)
    return habit_of(goals, ends_since, study.records_of, study.now, study.zone)


def _so_far(habit: Habit) -> str:
    if habit.done >= habit.goal:
        return _("Goal reached")
    said = ngettext("{done} of {goal} quiz", "{done} of {goal} quizzes", habit.goal)
    return said.format(done=habit.done, goal=habit.goal)


def _streak(weeks: int) -> str:
    return ngettext("Streak: {count} week", "Streak: {count} weeks", weeks).format(count=weeks)


def _steps(habit: Habit, said: str = "") -> Steps:
    tone: Tone = "right" if habit.done >= habit.goal else "main"
    return Steps(tuple(tone if number < habit.done else "plain" for number in range(habit.goal)), said)


def _this_week(habit: Habit) -> Banner:
    if not habit.goal:
        return Banner(_(_PICK_A_GOAL), _("A quiz takes about five minutes. Start small: you can change it any time."))
    if habit.done >= habit.goal:
        said = _("Well done. Anything more this week is a bonus.")
    else:
        said = _("You are on your way.") if habit.done else _("Start whenever you are ready.")
    return Banner(_so_far(habit), said, details=(_steps(habit),))


def _past_weeks(habit: Habit) -> Group:
    shown = habit.reached[-WEEKS_SHOWN:]
    tally = _("Goal reached in {count} of the last {weeks} weeks").format(count=sum(shown), weeks=len(shown))
    best = ngettext("Your best: {count} week", "Your best: {count} weeks", habit.best).format(count=habit.best)
    return card(
        heading(_streak(habit.streak) if habit.streak else _("A fresh start")),
        Steps(tuple("right" if each else "plain" for each in shown), tally) if any(shown) and shown[1:] else None,
        caption(best if habit.best > habit.streak else ""),
        caption(_("Holidays are fine. Your streak waits for two weeks, and for longer as it grows.")),
    )
