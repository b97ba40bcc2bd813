"""The map, a grade at a time: its chapters, how the student stands in each, and which leads to which."""

from collections.abc import Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens.neighbourhood import NeighbourhoodScreen, first_things
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Column
from mobile_app.kivy_app.widgets.footing import legend
from mobile_app.kivy_app.widgets.map import Nodes, Trail
from mobile_app.kivy_app.widgets.pager import Paged, Stepper
from mobile_app.kivy_app.widgets.richtext import Text
from notions.advice.guidance import places
from notions.course.content import Chapter
from notions.language import _, ngettext
from notions.learner.mastery import Standing, chapter_mastery
from notions.learner.state import Learner

_PAGE = 10  # chapters


class MapScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__(_("My map"), visit.navigator.back)
        self._visit, self._study = visit, study
        self._grade: int | None = None

    def refresh(self) -> None:
        learner = self._study.learner
        if not self.has_changed(learner, self._study.learned_plan):
            return
        self._nodes = Nodes.for_student(learner, self._study.plan(), self._look_at)
        ahead = self._nodes.suggested
        self.set_actions(*[PrimaryButton(_("Show what is next"), partial(self._look_at, ahead))] if ahead else [])
        if self._grade is None:
            self._show(learner, ahead.grade if ahead else learner.grade)
        else:
            self._show(learner, self._grade, self.pages.first)

    def _show(self, learner: Learner, wanted: int, at: int | None = None) -> None:
        every, grades = learner.release.outline.chapters, learner.release.outline.grades
        self._grade = grade = min(grades, key=lambda grade: abs(grade - wanted))
        chapters = [chapter for chapter in every if chapter.grade == grade]
        if at is None:
            marked = (self._nodes.suggested, *self._nodes.way)
            at = next((chapters.index(each) for each in marked if each and each.grade == grade), 0)
        lower, higher = [g for g in grades if g < grade], [g for g in grades if g > grade]
        self.grades = Stepper(
            self._heading(learner, chapters),
            partial(self._show, learner, lower[-1]) if lower else None,
            partial(self._show, learner, higher[0]) if higher else None,
        )
        self.pages = Paged(chapters, _PAGE, partial(self._trail, learner), at)
        self.body.clear_widgets()
        self.add(self.grades, self.pages, legend())

    def _heading(self, learner: Learner, chapters: list[Chapter]) -> Column:
        levels = chapter_mastery(learner, [chapter.id for chapter in chapters], self._study.clock())
        known = sum(level.standing is Standing.MASTERED for level in levels.values())
        words = ngettext("{known} of {count} chapter mastered", "{known} of {count} chapters mastered", len(chapters))
        return Column(
            Text(_("Grade {grade}").format(grade=chapters[0].grade), TYPE.question, bold=True, align="center"),
            Text(words.format(known=known, count=len(chapters)), TYPE.caption, PALETTE.muted, align="center"),
            spacing=dp(2),
        )

    def _trail(self, learner: Learner, chapters: Sequence[Chapter]) -> list[Widget]:
        titles = learner.release.outline.notion_titles
        found = places(learner, chapters, self._study.clock())
        self.drawing = Trail([self._nodes.of(place, TYPE.body, *first_things(place, titles)) for place in found])
        return [self.drawing]

    def _look_at(self, chapter: Chapter) -> None:
        self._visit.navigator.open(NeighbourhoodScreen(self._visit, self._study, chapter.id))
