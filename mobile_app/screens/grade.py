"""A student in no class says which grade they are in."""

from functools import partial

from mobile_app.navigation import Screen
from mobile_app.screens.chapters import ChaptersScreen
from mobile_app.study import Study
from mobile_app.visit import Visit
from mobile_app.widgets.listing import caption, link


class GradeScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__("Which grade are you in?", visit.navigator.back)
        self._visit, self._study = visit, study
        grades = sorted({chapter.grade for chapter in study.release.outline.chapters})
        self.add(caption("It helps Cinq choose your first questions. Every chapter stays open to you."))
        self.add(*(link(f"Grade {grade}", partial(self._choose, grade)) for grade in grades))

    def _choose(self, grade: int) -> None:
        self._visit.profile.store.set("chosen grade", grade)
        self._visit.navigator.replace(ChaptersScreen(self._visit, self._study))
