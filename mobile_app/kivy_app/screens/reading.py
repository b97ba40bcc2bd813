"""A lesson or an Essential."""

from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Card
from mobile_app.kivy_app.widgets.fonts import use_course_font
from mobile_app.kivy_app.widgets.richtext import RichText
from notions.course.release import Release
from notions.language import _


class ReadingScreen(Screen):
    def __init__(self, visit: Visit, study: Study, release: Release, chapter: str, lesson: int) -> None:
        """Lessons count from 1, and 0 is the Essential."""
        super().__init__(_("Lesson") if lesson else _("The Essential"), visit.navigator.back)
        use_course_font(release)
        text = release.text(chapter)
        source = text.reading.lessons[lesson - 1] if lesson else text.reading.essential
        page = RichText(text.typeset.documents[source], text.typeset.pictures, release.media)
        self.add(page if lesson else Card(page))
        self.set_actions(PrimaryButton(_("Done"), visit.navigator.back))
        study.note_read(chapter, lesson)
