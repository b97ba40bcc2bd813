"""A course's chapters, one grade at a time."""

from functools import partial

from kivy.metrics import dp
from kivy.uix.gridlayout import GridLayout

from mobile_app.navigation import Screen
from mobile_app.screens.chapter import ChapterScreen
from mobile_app.screens.quiz import QuizScreen
from mobile_app.study import Study
from mobile_app.theme import PALETTE
from mobile_app.visit import Visit
from mobile_app.widgets.buttons import PrimaryButton
from mobile_app.widgets.cards import TapCard
from mobile_app.widgets.listing import caption, link
from mobile_app.widgets.richtext import Text
from notions.course import Chapter
from notions.learner import Learner


class ChaptersScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__("", visit.navigator.back)
        self._visit, self._study = visit, study
        self._grade = study.learner.grade
        self._sync_state = caption("")
        self._shown: object = None

    def refresh(self) -> None:
        self._sync_state.text = self._visit.sync_state()
        learner, unfinished = self._study.learner, self._study.unfinished
        if (learner, self._grade, unfinished) == self._shown:
            return
        outline = learner.release.outline
        grades = sorted({chapter.grade for chapter in outline.chapters})
        self._grade = min(grades, key=lambda grade: abs(grade - self._grade))
        self._shown = learner, self._grade, unfinished
        self.title.text = outline.title
        self.body.clear_widgets()
        if len(grades) > 1:
            self.add(caption("Grade"), self._grade_tabs(grades))
        self.add(*(self._card(learner, chapter) for chapter in outline.chapters if chapter.grade == self._grade))
        self.add(self._sync_state)
        self.set_actions(*[PrimaryButton("Finish my quiz", self._resume)] if unfinished else [])

    def _grade_tabs(self, grades: list[int]) -> GridLayout:
        tabs = GridLayout(cols=min(len(grades), 6), spacing=dp(6), size_hint_y=None)
        tabs.bind(minimum_height=tabs.setter("height"))
        for grade in grades:
            current = grade == self._grade
            label = Text(str(grade), color=PALETTE.on_primary if current else PALETTE.text, bold=True, align="center")
            fill = PALETTE.primary if current else PALETTE.surface
            tabs.add_widget(TapCard(label, on_tap=partial(self._show_grade, grade), fill=fill, padding=(0, dp(13))))
        return tabs

    def _card(self, learner: Learner, chapter: Chapter) -> TapCard:
        if last := learner.past.studied.get(chapter.id):
            state = f"Last quiz: {last.right} of {last.asked} right"
        else:
            state = "No quiz taken yet" if chapter.id in learner.release.outline.pools else "No questions yet"
        return link(chapter.title, partial(self._open, chapter), caption(state))

    def _show_grade(self, grade: int) -> None:
        self._grade = grade
        self.refresh()

    def _open(self, chapter: Chapter) -> None:
        self._visit.navigator.open(ChapterScreen(self._visit, self._study, chapter.id))

    def _resume(self) -> None:
        if sitting := self._study.resume():
            self._visit.navigator.open(QuizScreen(self._visit, self._study, sitting))
