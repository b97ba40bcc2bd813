"""Works out a `Glance`."""

from datetime import tzinfo

from mobile_app.screens import task_wording
from mobile_app.screens.glance import Glance, PlanCard, TaskCard
from mobile_app.screens.plan_wording import goal_title, outlook, step_action, step_reason, step_title, whose_goal
from notions.advice.guidance import next_step
from notions.advice.planning.plan import Plan
from notions.advice.reasons import plain_reason
from notions.course.outline import Outline
from notions.learner.agenda import Stage, Task
from notions.learner.state import Learner
from notions.quiz.question_pools import due_notions
from notions.quiz.taking_tests import Entry, SchoolTime, entry_to

_DUE_NAMED = 3


def glance_at(learner: Learner, tasks: list[TaskCard], now: float, plan: PlanCard | None = None) -> Glance:
    outline, step, due = learner.release.outline, next_step(learner), due_notions(learner, now)
    return Glance(
        title=outline.title,
        newcomer=not learner.tries,
        next_chapter=step.chapter.id if step else "",
        next_title=step.chapter.title if step else "",
        next_reason=plain_reason(step.why) if step else "",
        due=len(due),
        due_titles=[outline.notion_titles[notion] for notion in due[:_DUE_NAMED]],
        tasks=tasks,
        plan=plan,
    )


def plan_card(plan: Plan, now: float, zone: tzinfo | None = None) -> PlanCard:
    step = plan.steps[0] if plan.steps else None
    return PlanCard(
        goal=goal_title(plan),
        from_tutor=whose_goal(plan) if plan.goal.by_tutor else "",
        outlook=outlook(plan, now, zone),
        step=step_title(step) if step else "",
        reason=step_reason(step) if step else "",
        action=step_action(step) if step else "",
    )


def task_card(task: Task, time: SchoolTime, outline: Outline | None, zone: tzinfo | None = None) -> TaskCard:
    """A task of another course has no `outline`."""
    assignment = task.assignment
    entry = entry_to(task, time) if assignment.is_test else None
    chapter = outline.graph.chapters[task.left[0]] if outline and task.left else None
    return TaskCard(
        id=assignment.id,
        course=assignment.course,
        is_test=assignment.is_test,
        title=assignment.title,
        extent=task_wording.extent(task),
        status=task_wording.status(task, time.now, zone),
        to_do=task.to_do and entry is not Entry.CLOSED,
        worth_a_look=task.stage is Stage.UPCOMING or entry is Entry.MAYBE_LATE,
        begun_elsewhere=entry is Entry.AGAIN,
        left=list(task.left),
        next_title=chapter.title if chapter else "",
    )
