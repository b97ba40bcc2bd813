"""A picture over the whole window, to zoom and to drag. The page under it stays as it was."""

from collections.abc import Callable
from typing import Any

from kivy.clock import Clock
from kivy.core.window import Window
from kivy.effects.scroll import ScrollEffect
from kivy.graphics import Color, Rectangle
from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.modalview import ModalView
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from mobile_app.kivy_app.frame import Frame
from mobile_app.kivy_app.theme import GAP, PALETTE, PAPER
from mobile_app.kivy_app.widgets.buttons import IconButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Row
from mobile_app.screens.words import CLOSE
from notions.language import _

_ZOOMS = (1, 2, 4)  # times the size at which the whole picture fits the window
_LEAST_GAIN = 1.4  # over its size in the text
_CLOSING_KEYS = (27, 13, 32)  # Back or Escape, Enter, Space
_ARROWS = {273: (0, 0.1), 274: (0, -0.1), 275: (0.1, 0), 276: (-0.1, 0)}


class PictureViewer(ModalView):
    def __init__(self, texture: Any, width_in_text: float, on_close: Callable[[], object]) -> None:
        super().__init__(auto_dismiss=False, background="", background_color=PALETTE.background)
        self._texture, self._width_in_text, self._on_close = texture, width_in_text, on_close
        self._step: int | None = None
        self._sheet = Widget(size_hint=(None, None))
        with self._sheet.canvas:
            Color(*PAPER)
            self._paper, self.picture = Rectangle(), Rectangle(texture=texture)
        self.scroll = ScrollView(effect_cls=ScrollEffect, bar_width=dp(4), scroll_x=0.5, scroll_y=0.5)
        self.scroll.bar_inactive_color = PALETTE.outline
        self.scroll.add_widget(self._sheet)
        self.smaller, self.larger = IconButton("minus", lambda: self.zoom(-1)), IconButton("plus", lambda: self.zoom(1))
        self.close_button = QuietButton(_(CLOSE), on_close)
        insets = next((each.padding for each in Window.children if isinstance(each, Frame)), 0)
        column = BoxLayout(orientation="vertical", padding=insets)
        column.add_widget(self.scroll)
        column.add_widget(Row(self.smaller, self.larger, self.close_button, padding=dp(GAP / 2)))
        self.add_widget(column)
        self.scroll.bind(size=Clock.create_trigger(self._fit))

    def on_pre_open(self) -> None:
        Window.bind(on_key_down=self._on_key)

    def on_dismiss(self) -> None:
        Window.unbind(on_key_down=self._on_key)

    def zoom(self, steps: int) -> None:
        self._step = max(0, min((self._step or 0) + steps, len(_ZOOMS) - 1))
        self._fit()

    def _fit(self, *_: object) -> None:
        shape, room = self._texture.width / self._texture.height, self.scroll.size
        fitted = min(room[0], room[1] * shape)
        if self._step is None:
            self._step = 0 if fitted >= _LEAST_GAIN * self._width_in_text else 1
        size = fitted * _ZOOMS[self._step], fitted * _ZOOMS[self._step] / shape
        self._sheet.size = max(size[0], room[0]), max(size[1], room[1])
        for drawn in (self._paper, self.picture):
            drawn.size, drawn.pos = size, ((self._sheet.width - size[0]) / 2, (self._sheet.height - size[1]) / 2)

    def _on_key(self, _window: object, key: int, _scancode: int = 0, text: str | None = None, *_: object) -> bool:
        """It takes every key, so that none reaches the page."""
        if key in _CLOSING_KEYS:
            self._on_close()
        elif text in ("+", "=", "-"):
            self.zoom(-1 if text == "-" else 1)
        elif move := _ARROWS.get(key):
            self.scroll.scroll_x = max(0, min(self.scroll.scroll_x + move[0], 1))
            self.scroll.scroll_y = max(0, min(self.scroll.scroll_y + move[1], 1))
        return True
