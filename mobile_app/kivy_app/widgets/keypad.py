"""Keys for a number. Android's own number pad, as Kivy asks for it, has no minus, decimal mark or slash."""

from collections.abc import Callable
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, TOUCH_TARGET, TYPE
from mobile_app.kivy_app.widgets.cards import Column, Row, TapCard
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.screens.blocks import ERASE
from mobile_app.screens.icons import GRID


class Keypad(Column):
    """Types into `field`."""

    def __init__(self, field: TextField, rows: tuple[str, ...]) -> None:
        self.keys = {sign: _key(sign, partial(_press, field, sign)) for row in rows for sign in row}
        super().__init__(*(Row(*(self.keys[sign] for sign in row), spacing=dp(6)) for row in rows), spacing=dp(6))


def _press(field: TextField, sign: str) -> None:
    if field.input.selection_text:
        field.input.delete_selection()
    elif sign == ERASE:
        field.input.do_backspace()
    if sign != ERASE:
        field.input.insert_text(sign)


def _key(sign: str, on_tap: Callable[[], object]) -> TapCard:
    face: Widget
    if sign in (" ", ERASE):
        face, height = Icon("space" if sign == " " else "erase"), dp(GRID)
    else:
        face = Text(sign, TYPE.heading, bold=not sign.isdigit(), align="center")
        height = face.line_height
    room = max(0, dp(TOUCH_TARGET) - height) / 2
    return TapCard(face, on_tap=on_tap, padding=(0, room), fill=PALETTE.surface if sign.isdigit() else PALETTE.sunken)
