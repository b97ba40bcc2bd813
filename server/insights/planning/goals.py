"""Setting a student's goal from a page, and the plan that they then follow."""

from notions.advice.planning.plan import Plan, as_it_stands, chapter_goal, goal_of_test, no_goal
from notions.advice.planning.planner import plan
from notions.course.release import Release
from notions.errors import Refused
from notions.language import _
from notions.learner.agenda import Stage, Task
from notions.learner.records import Goal, new_id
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


def tests_ahead(student: int, release: Release, now: float) -> list[Task]:
    """The tests that the student has been set and has yet to begin."""
    return [task for task in tasks_in(student, release, now) if _is_ahead(task)]


def set_goal(student: int, release: Release, choice: str, now: float, *, by_tutor: bool = False) -> Goal:
    """`choice` is `chapter:<id>`, `test:<id>` or `none`. The goal goes in their log, and so to each of their phones."""
    goal = _goal(student, release, choice, now, by_tutor)
    log.append(student, [log.entry(goal)], grade_of(student), now)
    return goal


def _goal(student: int, release: Release, choice: str, now: float, by_tutor: bool) -> Goal:
    course = release.manifest.course
    match choice.split(":", 1):
        case ["none"]:
            return no_goal(new_id(), course, now, by_tutor=by_tutor)
        case ["chapter", id]:
            if id not in release.outline.graph.chapters:
                raise Refused(_("This chapter is no longer part of the course."))
            return chapter_goal(new_id(), course, now, id, by_tutor=by_tutor)
        case ["test", id]:
            for task in tests_ahead(student, release, now):
                if task.assignment.id == id:
                    return goal_of_test(new_id(), task.assignment, now, by_tutor=by_tutor)
            raise Refused(_("That test is no longer to come. Pick another goal."))
    raise Refused(_("Pick a chapter or a test."))


def _is_ahead(task: Task) -> bool:
    return task.assignment.is_test and task.stage in (Stage.UPCOMING, Stage.DUE)
