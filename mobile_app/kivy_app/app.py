"""The Kivy application: whose profile is open, the sync thread, and what the phone's system asks of an app."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from kivy.app import App
from kivy.base import ExceptionHandler, ExceptionManager
from kivy.clock import mainthread
from kivy.core.window import Window

from mobile_app.device.folder import Device
from mobile_app.device.pin import Pin
from mobile_app.device.profile import Profile
from mobile_app.kivy_app.background import SYNC_EVERY, Syncer, explained, part_with
from mobile_app.kivy_app.intents import watch_links
from mobile_app.kivy_app.navigation import Navigator, Screen, after_a_frame
from mobile_app.kivy_app.screens.pin import PinScreen
from mobile_app.kivy_app.screens.problem import ProblemScreen
from mobile_app.kivy_app.screens.profiles import ProfilesScreen
from mobile_app.kivy_app.screens.sign_in import SignInScreen
from mobile_app.kivy_app.visit import Visit, apply
from notions.invitation import Invitation

LOCK_AFTER = 300.0  # seconds in the background
_BACK_KEY = 27


class CinqApp(App):
    def __init__(
        self,
        folder: Path | None = None,
        address: str = "",
        username: str = "",
        sync_every: float = SYNC_EVERY,
        link: str = "",
    ) -> None:
        super().__init__(title="Cinq")
        self.navigator = Navigator()
        self.visit: Visit | None = None
        self._folder, self._sync_every, self._link = folder, sync_every, link
        self._suggested = Invitation(address, "", username)
        self._problems = _Problems(self._show_problem)
        self._paused: tuple[float, float] | None = None
        self._shown_row = 0  # the store's last, when a screen was last refreshed

    @cached_property
    def device(self) -> Device:
        return Device(self._folder or Path(self.user_data_dir))

    def build(self) -> Navigator:
        Window.bind(on_keyboard=self._on_key)
        ExceptionManager.add_handler(self._problems)
        self.navigator.start_at(Screen())
        try:
            self._enter()
        except Exception as error:
            if self._problems.handle_exception(error) == ExceptionManager.RAISE:
                raise
        watch_links(self.open_link)
        if self._link:
            self.open_link(self._link)
        return self.navigator

    def open_settings(self, *_: object) -> None:
        """Kivy's own settings panel, on F1 and Android's menu key, is not for students."""

    def on_pause(self) -> bool:
        """Everything is on disk already, so the system may end the app while it is away."""
        self._paused = time.time(), time.monotonic()
        if self.visit:
            self.visit.syncer.soon()
        return True

    def on_resume(self) -> None:
        paused, self._paused = self._paused, None
        if not (self.visit and paused):
            return
        # The monotonic clock stops while a phone sleeps, and the other can be set.
        away = max(abs(time.time() - paused[0]), time.monotonic() - paused[1])
        profile = self.visit.profile
        if away > LOCK_AFTER and Pin(profile.store).is_set:
            self._leave()
            self._choose(profile)
        else:
            self.visit.syncer.soon()

    def on_stop(self) -> None:
        Window.unbind(on_keyboard=self._on_key)
        ExceptionManager.remove_handler(self._problems)
        if self.visit:
            self.visit.syncer.stop()
            self.visit = None

    def open_link(self, link: str) -> None:
        """From any thread. It only fills in the sign-in screen: no profile changes without its password."""
        after_a_frame(lambda: self._ask_sign_in(Invitation(link)))

    def _enter(self) -> None:
        apply(self.device.preferences)
        profile = self.device.current()
        if profile and not Pin(profile.store).is_set:
            self._begin(profile)
            return
        self._show_profiles()
        if profile:
            self._choose(profile)

    def _show_profiles(self) -> None:
        apply(self.device.preferences)
        if profiles := self.device.profiles():
            self.navigator.start_at(ProfilesScreen(profiles, self._choose, self._ask_sign_in))
        else:
            school = self._suggested if self._suggested.address else self.device.school
            self._ask_first_sign_in(replace(school, username=self._suggested.username))

    def _ask_first_sign_in(self, invitation: Invitation) -> None:
        self.navigator.start_at(SignInScreen(self.device, invitation, self._begin, on_language=self._speak))

    def _speak(self, language: str, typed: Invitation) -> None:
        preferences = replace(self.device.preferences, language=language)
        self.device.set_preferences(preferences)
        apply(preferences)
        self._ask_first_sign_in(typed)

    def _choose(self, profile: Profile) -> None:
        if not profile.account.token:
            self._ask_sign_in(profile.account.invitation)
        elif Pin(profile.store).is_set:
            forgot = partial(self._ask_sign_in, profile.account.invitation, forgetful=profile)
            self.navigator.open(PinScreen(profile, partial(self._begin, profile), forgot, self.navigator.back))
        else:
            self._begin(profile)

    def _ask_sign_in(self, invitation: Invitation | None = None, forgetful: Profile | None = None) -> None:
        def begin(profile: Profile) -> None:
            if profile is forgetful:
                Pin(profile.store).remove()
            self._begin(profile)

        invitation = invitation or self.device.school
        if isinstance(self.navigator.screen, SignInScreen):
            self.navigator.screen.fill(invitation)
        else:
            self.navigator.open(SignInScreen(self.device, invitation, begin, on_back=self.navigator.back))

    def _begin(self, profile: Profile) -> None:
        self._end()
        apply(profile.preferences)
        self._shown_row = profile.store.last_row()
        syncer = Syncer(self.device, profile, self._after_news, self._sync_every)
        after_a_frame(syncer.start)
        sign_in_again = partial(self._ask_sign_in, profile.account.invitation)
        self.visit = Visit(profile, syncer, self.navigator, self._sign_out, self._leave, sign_in_again)
        self.navigator.start_at(Screen())  # if home cannot open, Back must still not reach the screens before it
        self.visit.go_home()

    def _end(self, *, sign_out: bool = False) -> None:
        if visit := self.visit:
            account = self.device.sign_out(visit.profile) if sign_out else visit.profile.account
            self.visit = None
            visit.syncer.stop()
            visit.profile.close_releases()
            part_with(self.device, visit.profile, account, revoke=sign_out)
            self.device.set_preferences(visit.preferences)

    def _leave(self) -> None:
        self._end()
        self._show_profiles()

    def _sign_out(self) -> None:
        self._end(sign_out=True)
        self._show_profiles()

    def _show_problem(self, cause: str) -> None:
        if self.visit:
            self.visit.syncer.soon()
        show = self.navigator.replace if isinstance(self.navigator.screen, ProblemScreen) else self.navigator.open
        show(ProblemScreen(cause, self._go_back, self._start_again if self.visit else None))

    def _go_back(self) -> None:
        self.navigator.back()
        if type(self.navigator.screen) is Screen:
            self._start_again()

    def _start_again(self) -> None:
        """At the list of courses, which opens no release."""
        if self.visit:
            self.navigator.start_at(self.visit.courses_screen())
        else:
            self._enter()

    def _after_news(self) -> None:
        if visit := self.visit:
            visit.catch_up()
        self._refresh()

    @mainthread
    def _refresh(self) -> None:
        if self.visit and self.visit.profile.store.destroyed:
            self._leave()
        elif self.visit:
            self._show_news(self.visit)

    def _show_news(self, visit: Visit) -> None:
        """Answers from a test on another device would give their verdicts away by moving mastery. Home hides it."""
        before, self._shown_row = self._shown_row, visit.profile.store.last_row()
        if self._shown_row != before and visit.is_in_a_test_elsewhere():
            visit.go_home()
        else:
            self.navigator.screen.refresh()

    def _on_key(self, _window: object, key: int, *_: object) -> bool:
        """A Back key that is not taken here is Kivy's, which on Android sends the app to the background."""
        if key == _BACK_KEY and isinstance(self.navigator.screen, ProblemScreen):
            self._go_back()
            return True
        return key == _BACK_KEY and self.navigator.back()


class _Problems(ExceptionHandler):
    """Shows a damaged course or a full disk as a screen, instead of closing the app."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show

    def handle_exception(self, error: BaseException) -> int:
        if not (cause := explained(error)):
            return int(ExceptionManager.RAISE)
        self._show(cause)
        return int(ExceptionManager.PASS)
