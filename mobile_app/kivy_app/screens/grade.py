"""A student in no class says which grade they are in."""

from functools import partial

from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.listing import caption, link
from notions.language import _


class GradeScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__(_("Which grade are you in?"), lambda: visit.navigator.start_at(visit.courses_screen()))
        self._visit = visit
        grades = study.release.outline.grades
        self.add(caption(_("It helps Cinq choose your first questions. Every chapter stays open to you.")))
        self.add(*(link(_("Grade {grade}").format(grade=grade), partial(self._choose, grade)) for grade in grades))

    def _choose(self, grade: int) -> None:
        self._visit.profile.store.set("chosen grade", grade)
        self._visit.syncer.soon()
        self._visit.go_home()
