"""Before a sitting that spans chapters: the pictures that its questions may need."""

from mobile_app.device.downloads import missing_media
from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens import quiz
from mobile_app.kivy_app.screens.downloads import MediaCard
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.tiles import signpost
from notions.language import _
from notions.learner.brief import Brief
from notions.quiz.question_pools import groups


def chapter_lacking_media(study: Study, brief: Brief) -> str | None:
    """Of a grade that the sitting may draw on. Pictures come a grade at a time, so any chapter stands for it."""
    learner = study.learner
    outline = learner.release.outline
    by_grade = {outline.item_grades[place]: place for group in groups(brief, learner) for place in group.tolist()}
    chapters = (outline.listings[place].chapter for place in by_grade.values())
    return next((chapter for chapter in chapters if missing_media(study.profile, study.course, chapter)), None)


def begin(visit: Visit, study: Study, brief: Brief) -> None:
    visit.navigator.open(first_screen(visit, study, brief))


def first_screen(visit: Visit, study: Study, brief: Brief) -> Screen:
    if chapter_lacking_media(study, brief):
        return PicturesFirstScreen(visit, study, brief)
    return quiz.QuizScreen(visit, study, study.start(brief))


class PicturesFirstScreen(SteadyScreen):
    def __init__(self, visit: Visit, study: Study, brief: Brief) -> None:
        super().__init__(_("Before you start"), visit.navigator.back)
        self._visit, self._study, self._brief = visit, study, brief
        self._button = PrimaryButton("", self._start)
        self.set_actions(self._button)

    def refresh(self) -> None:
        lacking = chapter_lacking_media(self._study, self._brief)
        self._button.text = _("Start without them") if lacking else _("Start the quiz")
        self.body.clear_widgets()
        if lacking:
            left_out = caption(_("Questions that need a missing picture are left out."))
            self.add(MediaCard(self._visit, self._study.course, lacking), left_out)
        else:
            self.add(signpost("tick", _("The pictures are here.")))

    def _start(self) -> None:
        self._visit.navigator.replace(quiz.QuizScreen(self._visit, self._study, self._study.start(self._brief)))
