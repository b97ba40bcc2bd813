"""The student's map."""

from mobile_app.navigation import Screen
from mobile_app.study import Study
from mobile_app.visit import Visit
from notions.language import _


class MapScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__(_("My map"), visit.navigator.back)
        self._visit, self._study = visit, study
