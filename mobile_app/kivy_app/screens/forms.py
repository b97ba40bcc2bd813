"""What the screens that a student fills in share."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from kivy.clock import mainthread
from kivy.metrics import dp

from mobile_app.kivy_app.background import explained
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.theme import PALETTE
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Column
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.richtext import Text
from notions.errors import Refused
from notions.language import _

Reply = TypeVar("Reply")


def labelled(label: str, field: TextField) -> Column:
    return Column(caption(label), field, spacing=dp(4))


def filled(*texts: str) -> tuple[str, ...]:
    if not all(texts):
        raise Refused(_("Fill in every box."))
    return texts


class FormScreen(Screen):
    """What went wrong shows over the button, where it cannot be scrolled out of sight."""

    button: PrimaryButton

    def say(self, problem: str) -> None:
        words = [Column(Text(problem, color=PALETTE.wrong), padding=(0, 0, 0, dp(6)))] if problem else []
        self.set_actions(*words, self.button)


class AskingScreen(FormScreen, Generic[Reply]):
    """A form that goes to the school, on a thread of its own."""

    def __init__(
        self, title: str, action: str, on_reply: Callable[[Reply], object], on_back: Callable[[], object] | None
    ) -> None:
        super().__init__(title, on_back)
        self._action, self._on_reply = action, on_reply
        self.button = PrimaryButton(action, self.submit)
        self.say("")

    def request(self) -> Callable[[], Reply]:
        """What to run on that thread. Raises `Refused` if the form is not ready."""
        raise NotImplementedError

    def field(self, hint: str = "", **options: Any) -> TextField:
        return TextField(hint, on_submit=self.submit, keyboard_suggestions=False, **options)

    def submit(self) -> None:
        if self.button.disabled:
            return
        try:
            request = self.request()
        except Refused as problem:
            self.say(str(problem))
        else:
            self.say("")
            self.button.text, self.button.disabled = _("Asking your school…"), True
            threading.Thread(target=self._ask, args=(request,), daemon=True).start()

    def _ask(self, request: Callable[[], Reply]) -> None:
        try:
            self._finish(partial(self._on_reply, request()))
        except Exception as error:
            self._finish(partial(self.say, explained(error) or _("Something went wrong while talking to your school.")))
            if not explained(error):
                raise

    @mainthread
    def _finish(self, last_step: Callable[[], object]) -> None:
        self.button.text, self.button.disabled = self._action, False
        if self.parent:  # or the student gave up waiting, and someone else may have the device by now
            last_step()


class NewPassword:
    """Typed twice, since it does not show."""

    def __init__(self, field: Callable[..., TextField], label: str) -> None:
        self.first, self.again = field(password=True), field(password=True)
        self.rows = labelled(label, self.first), labelled(_("The same password again"), self.again)

    def chosen(self) -> str:
        (password,) = filled(self.first.text)
        if password != self.again.text:
            raise Refused(_("The two passwords are not the same."))
        return password
