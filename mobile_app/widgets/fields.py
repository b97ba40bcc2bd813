"""A field for one line of typed text."""

from collections.abc import Callable
from typing import Any

from kivy.metrics import dp, sp
from kivy.properties import StringProperty
from kivy.uix.textinput import TextInput

from mobile_app.theme import CLEAR, MARGIN, PALETTE, TYPE
from mobile_app.widgets.cards import Card


class TextField(Card):
    """`on_submit` is called at the Enter key. Other options, such as `password`, go to `input`."""

    text = StringProperty()

    def __init__(
        self, hint: str = "", text: str = "", on_submit: Callable[[], object] | None = None, **options: Any
    ) -> None:
        self.input = TextInput(
            text=text,
            hint_text=hint,
            multiline=False,
            write_tab=False,
            size_hint_y=None,
            font_size=sp(TYPE.question),
            padding=dp(MARGIN),
            background_color=CLEAR,
            foreground_color=PALETTE.text,
            disabled_foreground_color=PALETTE.text,
            hint_text_color=PALETTE.muted,
            cursor_color=PALETTE.primary,
            cursor_width=dp(2),
            **{"password_mask": "•"} | options,
        )
        self.input.height = self.input.minimum_height
        super().__init__(self.input, text=text, padding=0, border=PALETTE.outline)
        self.bind(text=self.input.setter("text"))
        self.input.bind(text=self.setter("text"), focus=self._show_focus, minimum_height=self.input.setter("height"))
        if on_submit:
            self.input.bind(on_text_validate=lambda _: on_submit())

    def _show_focus(self, _: object, focused: bool) -> None:
        self.border = PALETTE.primary if focused else PALETTE.outline
