"""The study plan: the goal, how far there is to go, and every step with its reason."""

from collections.abc import Iterator

from mobile_app.screens import words
from mobile_app.screens.blocks import Banner, Block, Button, Link, Meter, Screen, caption, heading, main, signpost, some
from mobile_app.screens.commands import SetGoal
from mobile_app.screens.places import ToChapter, ToMap, ToPlan, ToWay
from mobile_app.screens.studying import parts, plan_words, suggesting, task_words
from mobile_app.screens.studying.study import StudyState
from notions.advice.planning.goals import NO_GOAL, choice_of, tests_ahead
from notions.advice.planning.plan import Plan
from notions.advice.suggestions import Advice
from notions.language import N_, _
from notions.learner.assignment import Assignment

_PAGE = 8  # steps
_SEE_PLAN = N_("See my plan")


def goal_button(study: StudyState, chapter: str) -> Button:
    goal, choice = study.learner.goal, f"chapter:{chapter}"
    if goal and choice_of(goal) == choice:
        return Button(_(_SEE_PLAN), ToPlan())
    return Button(_("Make this my goal instead") if goal else _("Make this my goal"), SetGoal(choice))


def goal_link(study: StudyState, test: Assignment) -> Link:
    if (goal := study.learner.goal) and goal.assignment == test.id:
        return signpost("target", _(_SEE_PLAN), _("This test is your goal."), ToPlan())
    aim = SetGoal(f"test:{test.id}")
    return signpost("target", _("Get ready for this test"), _("Make it your goal, and get a plan."), aim)


def plan_screen(study: StudyState, place: ToPlan) -> Screen:
    pick = main(_("Pick a goal on the map"), ToMap())
    if not (plan := study.plan(advice := study.advice())):
        why = _("Pick a chapter that you want to reach. You get the shortest way there, in five-minute steps.")
        undo = bool(place.dropped) and signpost("back", _("Bring back my goal"), "", SetGoal(place.dropped))
        body = some(Banner(_("What are you aiming for?"), why), undo, *_tests(study, ""))
        return Screen(_(words.MY_PLAN), body, (pick,))
    middle = _steps(study, advice, plan, place) if plan.steps else _tests(study, plan.goal.assignment)
    body = _summary(study, plan), *middle, Button(_("Drop this goal"), SetGoal(NO_GOAL))
    return Screen(_(words.MY_PLAN), body, (suggesting.main_button(study, plan.steps[0]) if plan.steps else pick,))


def _summary(study: StudyState, plan: Plan) -> Banner:
    share, done = plan_words.headway(plan)
    meter = bool(done) and Meter(share, done, "right" if plan.reached else "main")
    outlook = plan_words.outlook(plan, study.school_time.now, study.zone)
    return Banner(plan_words.goal_title(plan), outlook, plan_words.whose_goal(plan), details=some(meter))


def _steps(study: StudyState, advice: Advice, plan: Plan, place: ToPlan) -> tuple[Block, ...]:
    shown, pager = parts.paged(list(enumerate(plan.steps, 1)), place, _PAGE)
    links = (
        Link(
            suggesting.title_of(step),
            suggesting.follow(study, step, 1) if number == 1 else ToChapter(step.chapter.id),
            some(caption(suggesting.reason_for(study, advice, step))),
            "book" if step.lesson is not None else "arrow" if step.is_a_chapter else "repeat",
            _(words.UP_NEXT) if number == 1 else _("Step {number}").format(number=number),
            marked=number == 1,
        )
        for number, step in shown
    )
    return some(
        pager,
        *links,
        caption(_("Your plan changes after each quiz.")),
        caption(plan_words.assumed_note(plan)),
        caption(plan_words.untaught_note(plan, study.outline.notion_titles)),
        signpost("map", _("See the way on the map"), "", ToWay()),
    )


def _tests(study: StudyState, besides: str) -> Iterator[Block]:
    if tests := [task for task in tests_ahead(study.tasks()) if task.assignment.id != besides]:
        yield heading(_("Get ready for a test"))
    for task in tests:
        given = task.assignment
        yield signpost("flag", given.title, task_words.status(task, study), SetGoal(f"test:{given.id}"))
