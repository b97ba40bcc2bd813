"""The Kivy application: who is signed in, the sync thread, and the way from one screen to the next."""

import sqlite3
import threading
from pathlib import Path

from kivy.app import App
from kivy.base import ExceptionHandler, ExceptionManager
from kivy.clock import mainthread
from kivy.core.window import Window

from mobile_app.background import SYNC_EVERY, Syncer
from mobile_app.device import Device, revoke
from mobile_app.navigation import Navigator
from mobile_app.profile import Profile
from mobile_app.screens.courses import CoursesScreen
from mobile_app.screens.problem import ProblemScreen
from mobile_app.screens.sign_in import SignInScreen
from mobile_app.visit import Visit
from notions.errors import Refused

_BACK_KEY = 27


class CinqApp(App):
    def __init__(
        self, folder: Path | None = None, address: str = "", username: str = "", sync_every: float = SYNC_EVERY
    ) -> None:
        super().__init__(title="Cinq")
        self.device = Device(folder or Path(self.user_data_dir))
        self.navigator = Navigator()
        self.visit: Visit | None = None
        self._address, self._username, self._sync_every = address, username, sync_every
        self._problems = _Problems(self.navigator)

    def build(self) -> Navigator:
        Window.bind(on_keyboard=self._on_key)
        ExceptionManager.add_handler(self._problems)
        if profile := self.device.current():
            self._begin(profile)
        else:
            self._ask_sign_in(self._username)
        return self.navigator

    def open_settings(self, *_: object) -> None:
        """Kivy's own settings panel, on F1 and Android's menu key, is not for students."""

    def on_resume(self) -> None:
        if self.visit:
            self.visit.syncer.soon()

    def on_stop(self) -> None:
        Window.unbind(on_keyboard=self._on_key)
        ExceptionManager.remove_handler(self._problems)
        if self.visit:
            self.visit.syncer.stop()

    def _ask_sign_in(self, username: str) -> None:
        self.navigator.start_at(SignInScreen(self.device, self._address or self.device.address, username, self._begin))

    def _begin(self, profile: Profile) -> None:
        syncer = Syncer(self.device, profile, self._after_sync, self._sync_every)
        self.visit = Visit(profile, syncer, self.navigator, self._sign_out, self._leave)
        self.navigator.start_at(CoursesScreen(self.visit))

    def _leave(self) -> None:
        if visit := self.visit:
            self.visit = None
            visit.syncer.stop()
            self._ask_sign_in("")

    def _sign_out(self) -> None:
        if visit := self.visit:
            self.visit = None
            visit.syncer.stop()
            account = self.device.sign_out(visit.profile)
            threading.Thread(target=revoke, args=[account], daemon=True).start()
            self._ask_sign_in(account.username if visit.syncer.needs_sign_in else "")

    @mainthread
    def _after_sync(self) -> None:
        if self.visit:
            self.navigator.screen.refresh()

    def _on_key(self, _window: object, key: int, *_: object) -> bool:
        return key == _BACK_KEY and self.navigator.back()


class _Problems(ExceptionHandler):
    """Shows a damaged course or a full disk as a screen, instead of closing the app."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator

    def handle_exception(self, error: BaseException) -> int:
        if not isinstance(error, Refused | sqlite3.OperationalError):
            return int(ExceptionManager.RAISE)
        cause = (
            str(error) if isinstance(error, Refused) else "That could not be saved. This device may be out of space."
        )
        self._navigator.open(ProblemScreen(cause, lambda: self._navigator.back_to(CoursesScreen)))
        return int(ExceptionManager.PASS)
