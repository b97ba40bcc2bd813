"""The school's address, a username and a password."""

import sqlite3
import threading
from collections.abc import Callable

from kivy.clock import mainthread
from kivy.metrics import dp

from mobile_app.device import Device
from mobile_app.navigation import Screen
from mobile_app.profile import Profile
from mobile_app.theme import PALETTE, TYPE
from mobile_app.widgets.buttons import PrimaryButton
from mobile_app.widgets.cards import Column
from mobile_app.widgets.fields import TextField
from mobile_app.widgets.listing import caption
from mobile_app.widgets.richtext import Text
from notions.errors import Refused


class SignInScreen(Screen):
    def __init__(self, device: Device, address: str, username: str, on_signed_in: Callable[[Profile], object]) -> None:
        super().__init__()
        self._device, self._on_signed_in = device, on_signed_in
        self.address = TextField("cinq.school.example", address, self._submit, keyboard_suggestions=False)
        self.username = TextField("", username, self._submit, keyboard_suggestions=False)
        self.password = TextField("", "", self._submit, password=True, keyboard_suggestions=False)
        self._problem = Text(color=PALETTE.wrong)
        self._button = PrimaryButton("Sign in", self._submit)
        fields = {"School address": self.address, "Username": self.username, "Password": self.password}
        self.add(
            Text("Cinq", TYPE.title, PALETTE.primary, bold=True),
            Text("Five good questions, then what to study next. It works offline too."),
            *(Column(caption(label), field, spacing=dp(4)) for label, field in fields.items()),
            self._problem,
        )
        self.set_actions(self._button)

    def _submit(self) -> None:
        typed = self.address.text.strip(), self.username.text.strip(), self.password.text
        if not all(typed):
            self._problem.text = "Fill in all three boxes."
        elif not self._button.disabled:
            self._problem.text, self._button.text, self._button.disabled = "", "Signing in…", True
            threading.Thread(target=self._sign_in, args=typed, daemon=True).start()

    def _sign_in(self, address: str, username: str, password: str) -> None:
        try:
            mainthread(self._on_signed_in)(self._device.sign_in(address, username, password))
        except (Refused, OSError, sqlite3.Error) as problem:
            mainthread(self._show_problem)(str(problem))

    def _show_problem(self, problem: str) -> None:
        self._problem.text, self._button.text, self._button.disabled = problem, "Sign in", False
