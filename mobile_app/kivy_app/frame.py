"""Holds the page that shows, clear of Android's bars and keyboard."""

from kivy.clock import Clock
from kivy.graphics import Color, Rectangle
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget
from kivy.utils import platform

from mobile_app.kivy_app.insets import AndroidInsets, Insets
from mobile_app.kivy_app.theme import DARK

_INSETS_EVERY = 0.15  # seconds


class Frame(BoxLayout):
    def __init__(self) -> None:
        super().__init__()
        self.bind(padding=self._darken_bars, size=self._darken_bars)
        if platform == "android":
            Clock.schedule_once(self._follow_android, _INSETS_EVERY)  # looking up Java's classes is slow

    def hold(self, page: Widget) -> None:
        if page.parent is not self:
            if window := self.get_root_window():
                window.release_all_keyboards()
            self.clear_widgets()
            self.add_widget(page)

    def keep_clear_of(self, insets: Insets) -> None:
        """The screen shrinks to what is left, so its main action sits just over the keyboard."""
        self.padding = list(insets)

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
