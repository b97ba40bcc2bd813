"""What shows instead of a crash."""

from collections.abc import Callable

from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.richtext import Text
from notions.language import _


class ProblemScreen(Screen):
    def __init__(self, cause: str, on_back: Callable[[], object], on_courses: Callable[[], object] | None) -> None:
        super().__init__(_("Something went wrong"))
        comfort = _("Your earlier answers are safe. If a course is damaged, it is mended when you are next online.")
        self.add(Text(cause), caption(comfort))
        leave = [QuietButton(_("Back to my courses"), on_courses)] if on_courses else []
        self.set_actions(PrimaryButton(_("Go back"), on_back), *leave)
