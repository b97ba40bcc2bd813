"""The Kivy application: it draws the student's app, and passes on taps and what the phone's system asks of it."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from kivy.app import App
from kivy.clock import Clock
from kivy.core.window import Window

from mobile_app.device.app import Host, StudentApp
from mobile_app.device.background import Threads, Work
from mobile_app.device.history import Stop
from mobile_app.device.syncer import SYNC_EVERY
from mobile_app.kivy_app.calendars import add_to_calendar
from mobile_app.kivy_app.frame import Frame
from mobile_app.kivy_app.intents import watch_links
from mobile_app.kivy_app.screen_page import ScreenPage
from mobile_app.kivy_app.theme import use_look
from mobile_app.kivy_app.widgets.fonts import use_course_font
from mobile_app.kivy_app.widgets.media import finish_media, focus_media
from mobile_app.screens.blocks import Action
from mobile_app.screens.commands import AddToCalendar, Entered
from mobile_app.screens.places import Back, ToUnlock
from notions.errors import Refused
from notions.invitation import Invitation

if TYPE_CHECKING:
    from mobile_app.screens.studying.study import Obstacle
    from notions.course.question import Question
    from notions.course.release import Release

_BACK_KEY, _TAB_KEY = 27, 9
_ONCE_DRAWN = 0.1  # seconds


class _ThreadsAfterAFrame(Threads):
    """A thread that loads things would take the interpreter from the drawing."""

    def start(self, work: Work[None]) -> None:
        Clock.schedule_once(lambda _: Clock.schedule_once(lambda _: Threads.start(self, work)))


def _undrawable(release: "Release", question: "Question") -> "Obstacle | None":
    from mobile_app.kivy_app.obstacles import obstacle_to_drawing  # it loads the engine

    return obstacle_to_drawing(release, question)


class CinqApp(App):
    student: StudentApp
    page: ScreenPage

    def __init__(
        self,
        folder: Path | None = None,
        address: str = "",
        username: str = "",
        sync_every: float = SYNC_EVERY,
        link: str = "",
    ) -> None:
        super().__init__(title="Cinq")
        self.frame = Frame()
        self._folder, self._sync_every, self._link = folder, sync_every, link
        self._school = Invitation(address, "", username)
        self._pages: WeakKeyDictionary[Stop, ScreenPage] = WeakKeyDictionary()
        self._look: object = None
        self._paused: tuple[float, float] | None = None
        self._is_running = True
        self._redraw_later = Clock.create_trigger(lambda _: self._later(bool))

    def build(self) -> Frame:
        Window.bind(on_keyboard=self._on_key)
        folder, background = self._folder or Path(self.user_data_dir), _ThreadsAfterAFrame()
        host = Host(folder, background, self._later, _undrawable, school=self._school, sync_every=self._sync_every)
        self.student = StudentApp(host)
        self.redraw()
        watch_links(self.open_link)
        if self._link:
            self.open_link(self._link)
        return self.frame

    def act(self, action: Action, entered: Entered | None = None) -> None:
        if not isinstance(action, AddToCalendar):
            self.student.act(action, entered)
        elif news := add_to_calendar(action):
            self.student.act(news)
        if isinstance(self.student.history.top.place, ToUnlock):  # a wrong PIN is not left in its box
            self._pages.pop(self.student.history.top, None)
        self.redraw()
        if self.page.screen.verdict and (visit := self.student.visit):
            Clock.schedule_once(lambda _: visit.look_ahead(), _ONCE_DRAWN)

    def redraw(self) -> None:
        screen, history = self.student.screen(), self.student.history
        self._follow_look()
        if history.top not in self._pages:
            self._pages[history.top] = ScreenPage(self.act, can_go_back=history.can_go_back)
        self.page = self._pages[history.top]
        self.page.show(screen, history.top.place)
        self.frame.hold(self.page)
        finish_media(lambda button: not button.get_root_window())
        self._redraw_later.cancel()
        if screen.changes_in is not None:
            self._redraw_later.timeout = max(screen.changes_in, _ONCE_DRAWN)
            self._redraw_later()

    def open_link(self, link: str) -> None:
        """From any thread."""
        self._later(partial(self.student.open_link, link))

    def open_settings(self, *_: object) -> None:
        """Kivy's own settings panel, on F1 and Android's menu key, is not for students."""

    def on_pause(self) -> bool:
        """Everything is on disk already, so the system may end the app while it is away."""
        self._paused = time.time(), time.monotonic()
        finish_media()
        if visit := self.student.visit:
            visit.syncer.soon()
        return True

    def on_resume(self) -> None:
        if paused := self._paused:
            self._ring_the_bell()
            # The monotonic clock stops while a phone sleeps, and the other can be set.
            self.student.come_back(max(abs(time.time() - paused[0]), time.monotonic() - paused[1]))
            self._paused = None
            self.redraw()

    def on_stop(self) -> None:
        Window.unbind(on_keyboard=self._on_key)
        self._is_running = False
        finish_media()
        self.student.stop()

    def _later(self, step: Callable[[], object]) -> None:
        def run(_delay: float) -> None:
            if self._is_running:
                self._ring_the_bell()
                step()
                self.redraw()

        Clock.schedule_once(run)

    def _ring_the_bell(self) -> None:
        """A redraw would hand in a test whose time is up, without the answer that is entered on the screen."""
        if (timer := self.page.screen.timer) and (visit := self.student.visit) and visit.is_out_of_time:
            self.page.act(timer.action)

    def _follow_look(self) -> None:
        """Widgets take their colours, sizes and fonts as they are built."""
        chosen, visit, font = self.student.preferences, self.student.visit, None
        if visit and visit.course in visit.prepared:
            with suppress(Refused):
                use_course_font(release := visit.study().release)
                font = release.contents.font
        if self._look != (chosen, font):
            self._look = chosen, font
            use_look(chosen.dark, chosen.text_scale)
            self._pages.clear()

    def _on_key(self, _window: object, key: int, *_: object) -> bool:
        """A Back key that is not taken here is Kivy's, which on Android sends the app to the background."""
        if key == _TAB_KEY:
            return focus_media(self.page)
        if is_taken := key == _BACK_KEY and self.student.history.can_go_back:
            self.act(Back())
        return is_taken
