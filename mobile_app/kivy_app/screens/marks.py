"""A test's result, as it ends or any time later: the score, mastery per notion, and the chapters for the weakest."""

from functools import partial

from mobile_app.device.study import Study
from mobile_app.kivy_app.screens import chapter, past, practice, result
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Card
from mobile_app.kivy_app.widgets.listing import caption, section
from mobile_app.kivy_app.widgets.tiles import banner, signpost
from mobile_app.screens.progress_wording import score
from mobile_app.screens.quiz_wording import not_reached
from mobile_app.screens.task_wording import cheer
from notions.advice.marks import Marks
from notions.advice.recommendation import Suggestion
from notions.language import _
from notions.learner.progress import PastSitting

_MARKS_A_ROW = 10


class MarksScreen(SteadyScreen):
    def __init__(self, visit: Visit, study: Study, sitting: str, *, just_taken: bool = False) -> None:
        super().__init__("", visit.navigator.back)
        self._visit, self._study, self._sitting, self._just_taken = visit, study, sitting, just_taken
        self._sync_state = caption("")

    def refresh(self) -> None:
        self._sync_state.text = self._visit.sync_state()
        if not self.has_changed(self._study.learner):
            return
        self.body.clear_widgets()
        self.set_actions(PrimaryButton(_("Done"), self._visit.navigator.back))
        if marks := self._study.marks(self._sitting):
            self._draw(marks)
        else:
            self.add(result.nothing_to_mark())
        self.add(self._sync_state)

    def _draw(self, marks: Marks) -> None:
        visit, study, chapters = self._visit, self._study, marks.result.chapters
        self.title.text = marks.end.title
        self.add(self._score(marks))
        if marks.answers:
            self.add(signpost("search", _("See my answers"), "", partial(self._look_back, marks)))
        if cards := practice.notion_cards(visit, study, marks.result.notions):
            self.add(section(_("Where you stand")), *cards)
        if chapters:
            self.add(section(_("Study next")))
            for rank, each in enumerate(chapters, 1):
                self.add(result.suggestion_card(each, marks.result, study.release, partial(self._follow, each, rank)))
            label = _("Go to “{chapter}”").format(chapter=chapters[0].chapter.title)
            self.set_actions(PrimaryButton(label, partial(self._follow, chapters[0], 1)))

    def _score(self, marks: Marks) -> Card:
        right, asked, unanswered = marks.result.right, marks.result.asked, marks.result.unanswered
        task = self._study.task(marks.end.assignment)
        kicker = _("Handed in late") if task and task.late else _("Handed in")
        title = score(right, asked).replace("\xa0", " ")  # this large, it has to wrap
        card = banner(kicker, title, cheer(right, asked) if marks.answers else "")
        for first in range(0, len(marks.answers), _MARKS_A_ROW):
            card.add_widget(result.ticks(marks.answers[first : first + _MARKS_A_ROW], spacing=2), index=1)
        if unanswered:
            card.add(caption(not_reached(unanswered)))
        return card

    def _look_back(self, marks: Marks) -> None:
        sitting = PastSitting(marks.answers, marks.end)
        self._visit.navigator.open(past.PastSittingScreen(self._visit, self._study, sitting))

    def _follow(self, suggestion: Suggestion, rank: int) -> None:
        if self._just_taken:  # later, the advice may no longer be the one that was recorded
            self._just_taken = False
            self._study.note_followed(self._sitting, suggestion.chapter.id, rank)
        self._visit.navigator.open(chapter.ChapterScreen(self._visit, self._study, suggestion.chapter.id))
