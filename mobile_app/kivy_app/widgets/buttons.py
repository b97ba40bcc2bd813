"""Buttons, each at least as large as a fingertip. A long label wraps and the button grows."""

from collections.abc import Callable
from typing import Any

from kivy.metrics import dp
from kivy.properties import StringProperty

from mobile_app.kivy_app.theme import CLEAR, PALETTE, TOUCH_TARGET, Colour
from mobile_app.kivy_app.widgets.cards import TapCard
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.screens.icons import GRID, IconName


class _LabelledButton(TapCard):
    text = StringProperty()

    def __init__(self, text: str, on_tap: Callable[[], object] | None = None, **kwargs: Any) -> None:
        self._label = Text(text, bold=True, align="center")
        super().__init__(self._label, text=text, on_tap=on_tap, **kwargs)
        self.bind(text=self._label.setter("text"))

    @property
    def ink(self) -> Colour:
        return PALETTE.primary

    def _tint(self, *_: object) -> None:
        super()._tint()
        self._label.color = PALETTE.muted if self.disabled else self.ink


class PrimaryButton(_LabelledButton):
    """The one main action of a screen."""

    @property
    def ink(self) -> Colour:
        return PALETTE.on_primary

    def _colours(self) -> tuple[Colour, Colour]:
        if self.disabled:
            return PALETTE.sunken, PALETTE.sunken
        fill = PALETTE.primary_pressed if self.state == "down" else PALETTE.primary
        return fill, fill


class QuietButton(_LabelledButton):
    """A lesser action: only words, until it is pressed."""

    def _colours(self) -> tuple[Colour, Colour]:
        return _ground_when_pressed(self)


class IconButton(TapCard):
    def __init__(self, name: IconName, on_tap: Callable[[], object] | None = None, **kwargs: Any) -> None:
        padding = dp(TOUCH_TARGET - GRID) / 2
        super().__init__(Icon(name), on_tap=on_tap, size_hint_x=None, width=dp(TOUCH_TARGET), padding=padding, **kwargs)

    def _colours(self) -> tuple[Colour, Colour]:
        return _ground_when_pressed(self)


def _ground_when_pressed(button: TapCard) -> tuple[Colour, Colour]:
    return (PALETTE.primary_soft if button.state == "down" else CLEAR), CLEAR
