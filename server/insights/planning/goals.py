"""Setting a student's goal from a page, and the plan that they then follow."""

from notions.advice.planning.goals import chosen_goal
from notions.advice.planning.plan import Plan, as_it_stands
from notions.advice.planning.planner import plan
from notions.course.release import Release
from notions.learner.records import Goal
from notions.learner.state import Learner
from server.classes.enrolment import grade_of
from server.insights.planning.delivery import learned_plan
from server.sittings.agenda import tasks_in
from server.traces import log


def plan_for(student: int, learner: Learner, now: float) -> Plan | None:
    """The plan that the student's phone shows once it has synced. None without a goal."""
    if not (goal := learner.goal):
        return None
    goal = as_it_stands(goal, tasks_in(student, learner.release, now) if goal.assignment else (), now)
    return plan(learner, goal, now, learned_plan(student, goal.course))


def set_goal(student: int, release: Release, choice: str, now: float, *, by_tutor: bool = False) -> Goal:
    """The goal goes in their log, and so to each of their phones."""
    goal = chosen_goal(choice, release, lambda: tasks_in(student, release, now), now, by_tutor=by_tutor)
    log.append(student, [log.entry(goal)], grade_of(student), now)
    return goal
