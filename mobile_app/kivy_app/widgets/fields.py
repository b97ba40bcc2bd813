"""A field for one line of typed text."""

import sys
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from kivy.clock import Clock
from kivy.lang import Builder
from kivy.metrics import dp, sp
from kivy.properties import StringProperty

from mobile_app.kivy_app.theme import CLEAR, MARGIN, PALETTE, TYPE
from mobile_app.kivy_app.widgets.cards import Card
from mobile_app.kivy_app.widgets.fonts import font_for
from mobile_app.kivy_app.widgets.page import keep_in_view
from notions.language import _

_BUBBLE_RULE = f"""
#:import name_bubble_buttons {__name__}.name_bubble_buttons
<TextInputCutCopyPaste>:
    size: "240sp", "56sp"
    on_parent: name_bubble_buttons(self)
"""


def name_bubble_buttons(bubble: Any) -> None:
    """Kivy's own words, which a long press brings up on a phone, are always English."""
    bubble.but_cut.text, bubble.but_copy.text = _("Cut"), _("Copy")
    bubble.but_paste.text, bubble.but_selectall.text = _("Paste"), _("Select all")


@cache
def _restyle_bubble() -> None:
    Builder.load_string(_BUBBLE_RULE)


class TextField(Card):
    """`on_submit` is called at the Enter key. Other options, such as `password`, go to `input`."""

    text = StringProperty()

    def __init__(
        self, hint: str = "", text: str = "", on_submit: Callable[[], object] | None = None, **options: Any
    ) -> None:
        super().__init__(text=text, padding=0, border=PALETTE.outline)
        self._hint, self._on_submit, self._options = hint, on_submit, options
        if "kivy.uix.textinput" in sys.modules:
            self._fill()
        else:
            # The first input is slow to import and to make, so the empty box is drawn a frame ahead of it.
            Clock.schedule_once(lambda _: Clock.schedule_once(self._fill))

    @cached_property
    def input(self) -> Any:
        from kivy.uix.textinput import TextInput

        _restyle_bubble()
        line = TextInput(
            text=self.text,
            hint_text=self._hint,
            multiline=False,
            write_tab=False,
            font_name=font_for(self.text or self._hint),
            font_size=sp(TYPE.question),
            background_color=CLEAR,
            foreground_color=PALETTE.text,
            disabled_foreground_color=PALETTE.text,
            hint_text_color=PALETTE.muted,
            cursor_color=PALETTE.primary,
            selection_color=(*PALETTE.primary[:3], 0.3),
            cursor_width=dp(2),
            **{"password_mask": "•"} | self._options,
        )
        self.bind(text=line.setter("text"))
        line.bind(text=self._follow_text, focus=self._follow_focus, line_height=self._centre)
        if on_submit := self._on_submit:
            line.bind(on_text_validate=lambda _: on_submit())
        self._centre(line)
        self.add(line)
        return line

    def _fill(self, *_: object) -> None:
        _input = self.input

    def _fit(self, *_: object) -> None:
        self.height = round(1.2 * sp(TYPE.question) + 2 * dp(MARGIN))

    def _centre(self, line: Any, *_: object) -> None:
        line.padding = (dp(MARGIN), (self.height - line.line_height) // 2, dp(MARGIN), 0)

    def _follow_text(self, line: Any, text: str) -> None:
        self.text = text
        # Not at once: a new font makes the input rebuild its lines, and it is still editing them.
        if font_for(text or self._hint) != line.font_name:
            Clock.schedule_once(self._change_font, -1)

    def _change_font(self, *_: object) -> None:
        self.input.font_name = font_for(self._hint if self.input.password else self.text or self._hint)
        # Kivy would keep drawing the cursor where the old font's widths put it.
        Clock.schedule_once(lambda _: self.input.property("cursor").dispatch(self.input))

    def _follow_focus(self, _: object, focused: bool) -> None:
        self.border = PALETTE.primary if focused else PALETTE.outline
        if focused:
            keep_in_view(self)
