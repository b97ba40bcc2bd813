"""Setting a student's goal from a page, and the plan that they then follow."""

from notions.advice.advising import advise
from notions.advice.planning.goals import chosen_goal
from notions.advice.planning.plan import Plan, as_it_stands
from notions.advice.planning.planner import plan_of
from notions.advice.suggestions import Advice
from notions.course.release import Release
from notions.learner.records import Goal
from notions.learner.state import Learner
from server.classes.enrolment import grade_of
from server.insights.planning.delivery import learned_plan
from server.sittings.agenda import tasks_in
from server.traces import log


def advice_for(student: int, learner: Learner, now: float) -> tuple[Advice, Plan | None]:
    """What the student's phone shows once it has synced. There is no plan without a goal."""
    if not (goal := learner.goal):
        return advise(learner, now), None
    goal = as_it_stands(goal, tasks_in(student, learner.release, now) if goal.assignment else (), now)
    advice = advise(learner, now, goal, learned_plan(student, goal.course))
    return advice, plan_of(advice, learner, goal)


def set_goal(student: int, release: Release, choice: str, now: float, *, by_tutor: bool = False) -> Goal:
    """The goal goes in their log, and so to each of their phones."""
    goal = chosen_goal(choice, release, lambda: tasks_in(student, release, now), now, by_tutor=by_tutor)
    log.append(student, [log.entry(goal)], grade_of(student), now)
    return goal
