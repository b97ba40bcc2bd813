"""What shows instead of a crash."""

from collections.abc import Callable

from mobile_app.navigation import Screen
from mobile_app.widgets.buttons import PrimaryButton
from mobile_app.widgets.listing import caption
from mobile_app.widgets.richtext import Text


class ProblemScreen(Screen):
    def __init__(self, cause: str, on_leave: Callable[[], object]) -> None:
        super().__init__("Something went wrong")
        self.add(
            Text(cause), caption("Your earlier answers are safe. A damaged course is mended when you are next online.")
        )
        self.set_actions(PrimaryButton("Back to my courses", on_leave))
