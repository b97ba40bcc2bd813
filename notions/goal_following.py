"""A goal that is a test follows what becomes of that test."""

from collections.abc import Iterable
from dataclasses import replace

from notions.agenda import Task
from notions.plan import goal_of_test
from notions.records import Goal


def as_it_stands(goal: Goal, tasks: Iterable[Task], now: float) -> Goal:
    """With the tutor's latest chapters, title and date. Once the test is taken or withdrawn, there is no date."""
    if not goal.assignment:
        return goal
    task = next((task for task in tasks if task.assignment.id == goal.assignment), None)
    if not task or task.ends:
        return replace(goal, due=None)
    test = task.assignment
    due = goal.due if goal.due in (test.opens, test.closes) else goal_of_test(goal.id, test, now).due
    return replace(goal, chapters=test.chapters, title=test.title, due=due)
