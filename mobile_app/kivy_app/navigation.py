"""A stack of screens, of which the top one shows."""

from collections.abc import Callable

from kivy.clock import Clock
from kivy.graphics import Color, Rectangle
from kivy.uix.boxlayout import BoxLayout
from kivy.utils import platform

from mobile_app.kivy_app.insets import AndroidInsets, Insets
from mobile_app.kivy_app.theme import DARK
from mobile_app.kivy_app.widgets.page import Page

_INSETS_EVERY = 0.15  # seconds


class Screen(Page):
    _shown: tuple[object, ...] | None = None

    def refresh(self) -> None:
        """Called when the screen comes to the top, and after each sync while it is there."""

    def has_changed(self, *showing: object) -> bool:
        """Since it was last asked. Drawing the same again would lose the student's place, or their tap."""
        before, self._shown = self._shown, showing
        return showing != before


class Navigator(BoxLayout):
    def __init__(self) -> None:
        super().__init__()
        self._stack: list[Screen] = []
        self.bind(padding=self._darken_bars, size=self._darken_bars)
        if platform == "android":
            Clock.schedule_once(self._follow_android, _INSETS_EVERY)  # looking up Java's classes is slow

    def keep_clear_of(self, insets: Insets) -> None:
        """The screen shrinks to what is left, so its main action sits just over the keyboard."""
        self.padding = list(insets)

    @property
    def screen(self) -> Screen:
        return self._stack[-1]

    def start_at(self, screen: Screen) -> None:
        """Forgets the history, so that Back cannot lead into another student's screens."""
        self._show([screen])

    def open(self, screen: Screen) -> None:
        self._show([*self._stack, screen])

    def replace(self, screen: Screen) -> None:
        self._show([*self._stack[:-1], screen])

    def back(self) -> bool:
        """Whether there was anywhere to go."""
        if len(self._stack) < 2:
            return False
        self._show(self._stack[:-1])
        return True

    def _follow_android(self, *_: object) -> None:
        from jnius import autoclass

        insets = AndroidInsets(autoclass)
        Clock.schedule_interval(lambda _: self.keep_clear_of(insets()), _INSETS_EVERY)

    def _darken_bars(self, *_: object) -> None:
        """From Android 15 the bars are see-through, and their white clock and buttons need a dark ground."""
        _left, top, _right, bottom = self.padding
        self.canvas.before.clear()
        with self.canvas.before:
            Color(*DARK.background)
            Rectangle(pos=(0, self.height - top), size=(self.width, top))
            Rectangle(pos=(0, 0), size=(self.width, bottom))

    def _show(self, stack: list[Screen]) -> None:
        if window := self.get_root_window():
            window.release_all_keyboards()
        self._stack = stack
        self.clear_widgets()
        self.add_widget(self.screen)
        self.screen.refresh()


def after_a_frame(step: Callable[[], object]) -> None:
    """For starting a thread that loads things: before the frame, it would take the interpreter from the drawing."""
    Clock.schedule_once(lambda _: Clock.schedule_once(lambda _: step()))
