"""What a student's home shows, in words. It imports no engine, so that the app can draw a kept one at once."""

from dataclasses import dataclass
from typing import TypedDict

_MOST_TASKS = 3  # under the one that leads


class TaskCard(TypedDict):
    """An assignment or a test, in words."""

    id: str
    course: str
    is_test: bool
    title: str
    extent: str
    status: str
    to_do: bool
    worth_a_look: bool  # though it is not to do now
    begun_elsewhere: bool
    left: list[str]  # chapters
    next_title: str  # of the first of them


class PlanCard(TypedDict):
    """A study plan and its first step, in words. The step's are empty if there is none."""

    goal: str
    from_tutor: str  # empty if the student chose it
    outlook: str
    step: str
    reason: str
    action: str


@dataclass(frozen=True)
class Glance:
    title: str  # of the course
    newcomer: bool  # has answered nothing
    next_chapter: str  # empty if the course has no questions
    next_title: str
    next_reason: str
    due: int  # notions
    due_titles: list[str]  # of the faintest few
    tasks: list[TaskCard]  # the most pressing first
    plan: PlanCard | None = None

    def lead(self, course: str) -> TaskCard | None:
        """What is to do first in that course: a test before any chapters."""
        to_do = (task for task in self.tasks if task["course"] == course and task["to_do"])
        return min(to_do, key=lambda task: not task["is_test"], default=None)

    def under(self, lead: TaskCard | None) -> list[TaskCard]:
        others = [task for task in self.tasks if task is not lead and (task["to_do"] or task["worth_a_look"])]
        return sorted(others, key=lambda task: not task["to_do"])[:_MOST_TASKS]
