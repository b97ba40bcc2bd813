"""The study plan: the goal, how far there is to go, and every step with its reason."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.device.study import Study
from mobile_app.kivy_app.screens import steps
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Card, Column, Row, TapCard
from mobile_app.kivy_app.widgets.icons import Icon, IconName
from mobile_app.kivy_app.widgets.listing import caption, section
from mobile_app.kivy_app.widgets.meter import Meter
from mobile_app.kivy_app.widgets.pager import Paged
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tiles import banner, signpost
from mobile_app.screens.plan_wording import (
    assumed_note,
    goal_title,
    headway,
    outlook,
    step_action,
    step_reason,
    step_title,
    untaught_note,
    whose_goal,
)
from mobile_app.screens.task_wording import status
from notions.advice.planning.plan import Activity, Plan, Step
from notions.language import _
from notions.learner.agenda import Stage
from notions.learner.assignment import Assignment
from notions.learner.records import Goal

_PAGE = 8  # steps
_ICONS: dict[Activity, IconName] = {
    Activity.LESSON: "book",
    Activity.QUIZ: "box_on",
    Activity.CHECK: "search",
    Activity.REVIEW: "repeat",
}


def chapter_goal_button(visit: Visit, study: Study, chapter: str) -> QuietButton:
    goal = study.learner.goal
    if goal and goal.chapters == (chapter,) and not goal.assignment:
        return _plan_button(visit, study, _("See my plan"))
    words = _("Make this my goal instead") if goal else _("Make this my goal")
    return _plan_button(visit, study, words, partial(study.aim_at_chapter, chapter))


def goal_card_of_test(visit: Visit, study: Study, test: Assignment) -> Card:
    if (goal := study.learner.goal) and goal.assignment == test.id:
        return signpost("target", _("See my plan"), _("This test is your goal."), partial(_show, visit, study))
    aim = partial(_show, visit, study, partial(study.aim_at_test, test))
    return signpost("target", _("Get ready for this test"), _("Make it your goal, and get a plan."), aim)


def _plan_button(visit: Visit, study: Study, words: str, aim: Callable[[], object] | None = None) -> QuietButton:
    return QuietButton(words, partial(_show, visit, study, aim))


def _show(visit: Visit, study: Study, aim: Callable[[], object] | None = None) -> None:
    if aim:
        aim()
        visit.syncer.soon()
    visit.navigator.open(PlanScreen(visit, study))


class PlanScreen(SteadyScreen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__(_("My plan"), visit.navigator.back)
        self._visit, self._study = visit, study
        self._dropped: Plan | None = None

    def refresh(self) -> None:
        study = self._study
        plan = study.plan()
        words = outlook(plan, study.school_time.now) if plan else ""
        if not self.has_changed(plan, words, study.unfinished, study.tasks()):
            return
        self.hold()
        self.body.clear_widgets()
        self.scroll.scroll_y = 1
        if plan:
            self.add(_summary(plan, words))
        else:
            why = _("Pick a chapter that you want to reach. You get the shortest way there, in five-minute steps.")
            self.add(banner("", _("What are you aiming for?"), why))
        if plan and plan.steps:
            self._list_steps(plan)
        else:
            self._offer_goals(plan)
        if plan:
            self.add(QuietButton(_("Drop this goal"), partial(self._drop, plan)))

    def _list_steps(self, plan: Plan) -> None:
        first, numbered = plan.steps[0], list(enumerate(plan.steps, 1))
        self.add(Paged(numbered, _PAGE, self._cards), caption(_("Your plan changes after each quiz.")))
        notes = assumed_note(plan), untaught_note(plan, self._study.release.outline.notion_titles)
        self.add(*map(caption, filter(None, notes)))
        self.add(signpost("map", _("See the way on the map"), "", self._open_map))
        action = _("Finish my quiz") if steps.is_under_way(self._study, first) else step_action(first)
        self.set_actions(PrimaryButton(action, partial(self._take, first)))

    def _cards(self, numbered: Sequence[tuple[int, Step]]) -> list[Widget]:
        return [_step_card(number, step, partial(self._take, step)) for number, step in numbered]

    def _offer_goals(self, plan: Plan | None) -> None:
        study = self._study
        if (dropped := self._dropped) and not plan:
            undo = partial(self._change, study.aim_again, dropped.goal)
            self.add(signpost("back", _("Bring back my goal"), goal_title(dropped), undo))
        aimed_at = plan.goal.assignment if plan else ""
        coming = (task for task in study.tasks() if task.stage in (Stage.UPCOMING, Stage.DUE))
        if tests := [task for task in coming if task.assignment.is_test and task.assignment.id != aimed_at]:
            self.add(section(_("Get ready for a test")))
        for task in tests:
            aim = partial(self._change, study.aim_at_test, task.assignment)
            self.add(signpost("flag", task.assignment.title, status(task, study.school_time.now), aim))
        self.set_actions(PrimaryButton(_("Pick a goal on the map"), self._open_map))

    def _drop(self, plan: Plan) -> None:
        self._dropped = plan
        self._change(self._study.drop_goal)

    def _change(self, aim: Callable[..., None], *at: Goal | Assignment) -> None:
        aim(*at)
        self._visit.syncer.soon()
        self.refresh()

    def _take(self, step: Step) -> None:
        self._visit.navigator.open(steps.step_screen(self._visit, self._study, step))

    def _open_map(self) -> None:
        from mobile_app.kivy_app.screens.map import MapScreen

        self._visit.navigator.open(MapScreen(self._visit, self._study))


def _summary(plan: Plan, words: str) -> Card:
    card, (share, done) = banner(whose_goal(plan), goal_title(plan), words), headway(plan)
    if done:
        meter = Meter(share, PALETTE.right if plan.reached else PALETTE.primary)
        card.add(Column(meter, caption(done), spacing=dp(4), padding=(0, dp(6), 0, 0)))
    return card


def _step_card(number: int, step: Step, on_tap: Callable[[], object]) -> TapCard:
    is_next = number == 1
    place = _("Up next") if is_next else _("Step {number}").format(number=number)
    words = Column(
        Text(place, TYPE.caption, PALETTE.primary if is_next else PALETTE.muted, bold=is_next),
        Text(step_title(step), bold=True),
        caption(step_reason(step)),
        spacing=dp(2),
    )
    row = Row(Icon(_ICONS[step.activity], PALETTE.primary), words)
    return TapCard(row, on_tap=on_tap, border=PALETTE.primary if is_next else PALETTE.line)
