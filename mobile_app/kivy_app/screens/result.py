"""The end of a sitting: the score, what it shows, and where to go from here."""

from collections.abc import Iterable
from functools import partial

from kivy.metrics import dp

from mobile_app.device.study import Study
from mobile_app.kivy_app.screens import chapter, plan, practice, quiz, steps
from mobile_app.kivy_app.screens.reading import ReadingScreen
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Card, Column, Row, TapCard
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.listing import caption, link, section
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tiles import Action, banner, signpost
from mobile_app.screens.plan_wording import goal_title, outlook, step_reason, step_title
from mobile_app.screens.progress_wording import score
from mobile_app.screens.quiz_wording import closing_words, shared_notions, sitting_title
from notions.advice.planning.plan import Plan, Step
from notions.advice.reasons import reason
from notions.advice.recommendation import Suggestion, Why
from notions.advice.result import Result
from notions.course.release import Release
from notions.language import _
from notions.learner.brief import Brief, Purpose
from notions.learner.records import Answer
from notions.quiz.sitting import Sitting


def nothing_to_mark() -> Card:
    return banner("", _("Nothing to mark"), _("Every question was set aside, so this quiz does not count."))


def ticks(answers: Iterable[Answer], spacing: float = 4) -> Row:
    marks = (Icon("tick", PALETTE.right) if answer.correct else Icon("cross", PALETTE.muted) for answer in answers)
    return Row(*marks, spacing=dp(spacing))


def suggestion_card(suggestion: Suggestion, result: Result, release: Release, on_tap: Action) -> TapCard:
    titles = release.outline.notion_titles
    tags = shared_notions(suggestion, titles)
    why = caption(reason(suggestion, result.chapter, result.strategy, titles))
    return link(suggestion.chapter.title, on_tap, Text(tags, TYPE.caption, PALETTE.primary), why)


class ResultScreen(SteadyScreen):
    def __init__(self, visit: Visit, study: Study, sitting: Sitting, result: Result) -> None:
        super().__init__(sitting_title(sitting), visit.navigator.back)
        self._visit, self._study, self._sitting, self.result = visit, study, sitting, result
        self._sync_state, self._notions = caption(""), Column()
        if not result.asked:
            self.add(nothing_to_mark())
            self.set_actions(PrimaryButton(_("Done"), visit.navigator.back))
            return
        self.add(self._score())
        self._offer_main_action()
        if planned := study.plan():
            self._offer_plan(planned)
        if result.chapters:
            self.add(
                section(_("Study next")), *(self._card(each, rank) for rank, each in enumerate(result.chapters, 1))
            )
        if result.essential:
            self.add(section(_("The Essential")), self._card(result.essential, 0))
        self.add(self._notions, self._sync_state)

    def refresh(self) -> None:
        self._sync_state.text = self._visit.sync_state()
        if not self.result.chapter and self.has_changed(self._study.learner):
            self._notions.clear_widgets()
            cards = practice.notion_cards(self._visit, self._study, self.result.notions)
            self._notions.add(section(_("Where you stand")), *cards)

    def _score(self) -> Card:
        result = self.result
        title, words = closing_words(self._sitting.brief.purpose, result)
        card = banner(score(result.right, result.asked), title, words)
        card.add_widget(ticks(self._sitting.answers), index=len(card.children))
        return card

    def _offer_main_action(self) -> None:
        brief = self._sitting.brief
        if brief.purpose is Purpose.PRACTICE:
            self._levels = practice.level_tabs(brief.level)
            self.add(self._levels)
            self.set_actions(PrimaryButton(_("Practise again"), self._practise_again))
        elif brief.purpose is Purpose.REVIEW or not self.result.chapters:
            self.set_actions(PrimaryButton(_("Done"), self._visit.navigator.back))
        else:
            best = self.result.chapters[0]
            label = _("Go to “{chapter}”").format(chapter=best.chapter.title)
            self.set_actions(PrimaryButton(label, partial(self._follow, best, 1)))

    def _offer_plan(self, planned: Plan) -> None:
        """Its next step takes the place of the main action, but for practice, which goes in rounds."""
        if planned.steps:
            step = planned.steps[0]
            take = partial(self._take, step)
            self.add(section(_("Next in your plan")), signpost("target", step_title(step), step_reason(step), take))
            if self._sitting.brief.purpose is not Purpose.PRACTICE:
                self.set_actions(PrimaryButton(_("Go on with my plan"), take))
        elif planned.reached and self._sitting.brief.chapter in planned.goal.chapters:
            words = outlook(planned, self._study.school_time.now)
            self.add(signpost("target", words, goal_title(planned), self._open_plan))

    def _take(self, step: Step) -> None:
        self._visit.navigator.replace(steps.step_screen(self._visit, self._study, step))

    def _open_plan(self) -> None:
        self._visit.navigator.replace(plan.PlanScreen(self._visit, self._study))

    def _card(self, suggestion: Suggestion, rank: int) -> TapCard:
        return suggestion_card(suggestion, self.result, self._sitting.release, partial(self._follow, suggestion, rank))

    def _follow(self, suggestion: Suggestion, rank: int) -> None:
        visit, study, id = self._visit, self._study, suggestion.chapter.id
        study.note_followed(self._sitting.id, id, rank)
        if suggestion.why is Why.ESSENTIAL:
            visit.navigator.open(ReadingScreen(visit, study, self._sitting.release, id, 0))
        else:
            visit.navigator.replace(chapter.ChapterScreen(visit, study, id, harder=suggestion.why is Why.HARDER))

    def _practise_again(self) -> None:
        sitting = self._study.start(Brief.of_notion(self._sitting.brief.notions[0], self._levels.chosen))
        self._visit.navigator.replace(quiz.QuizScreen(self._visit, self._study, sitting))
