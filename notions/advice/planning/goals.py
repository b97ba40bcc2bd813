"""The goals that a student or their tutor can choose. A choice is `chapter:<id>`, `test:<id>` or `none`."""

from collections.abc import Callable, Iterable

from notions.advice.planning.plan import chapter_goal, goal_of_test, no_goal
from notions.advice.reasons import CHAPTER_GONE
from notions.course.release import Release
from notions.errors import Refused
from notions.language import _
from notions.learner.agenda import Stage, Task
from notions.learner.records import Goal, new_id

NO_GOAL = "none"


def tests_ahead(tasks: Iterable[Task]) -> list[Task]:
    """Those that the student has yet to begin."""
    return [task for task in tasks if task.assignment.is_test and task.stage in (Stage.UPCOMING, Stage.DUE)]


def choice_of(goal: Goal) -> str:
    return f"test:{goal.assignment}" if goal.assignment else f"chapter:{goal.chapters[0]}"


def chosen_goal(
    choice: str, release: Release, tasks: Callable[[], Iterable[Task]], now: float, *, by_tutor: bool = False
) -> Goal:
    course = release.manifest.course
    match choice.split(":", 1):
        case ["none"]:
            return no_goal(new_id(), course, now, by_tutor=by_tutor)
        case ["chapter", id]:
            if id not in release.outline.graph.chapters:
                raise Refused(_(CHAPTER_GONE))
            return chapter_goal(new_id(), course, now, id, by_tutor=by_tutor)
        case ["test", id]:
            for task in tests_ahead(tasks()):
                if task.assignment.id == id:
                    return goal_of_test(new_id(), task.assignment, now, by_tutor=by_tutor)
            raise Refused(_("That test is no longer to come. Pick another goal."))
    raise Refused(_("Pick a chapter or a test."))
