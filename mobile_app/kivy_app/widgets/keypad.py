"""Keys for a number or for maths. Android's number pad, as Kivy asks for it, has no minus, decimal mark or slash."""

from collections.abc import Callable
from functools import cached_property, partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, TOUCH_TARGET, TYPE
from mobile_app.kivy_app.widgets.cards import Column, Row, TapCard
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.screens.blocks import ERASE, LETTERS, MORE, TIMES_TEN
from mobile_app.screens.icons import GRID

_FACES = {MORE: "< π", LETTERS: "abc", TIMES_TEN: "×10^", "²": "▫²", "³": "▫³"}


class Keypad(Column):
    """Types into `field`. The `more` rows take the place of the first ones for one tap, so the field stays in view."""

    def __init__(self, field: TextField, rows: tuple[str, ...], more: tuple[str, ...] = ()) -> None:
        self._field, self._more, self._shows_more = field, more, False
        self.keys: dict[str, TapCard] = {}
        self._rows = [self._row(signs) for signs in rows]
        super().__init__(*self._rows, spacing=dp(6))

    @cached_property
    def _more_rows(self) -> list[Row]:
        return [*map(self._row, self._more), *self._rows[len(self._more) :]]

    def _row(self, signs: str) -> Row:
        self.keys |= {sign: _key(sign, partial(self._tap, sign)) for sign in signs}
        return Row(*(self.keys[sign] for sign in signs), spacing=dp(6))

    def _tap(self, sign: str) -> None:
        if sign != MORE:
            _press(self._field, sign)
        if sign == MORE or self._shows_more:
            self._shows_more = not self._shows_more
            self.clear_widgets()
            self.add(*(self._more_rows if self._shows_more else self._rows))


def _press(field: TextField, sign: str) -> None:
    if sign == LETTERS:
        field.input.focus = True
        field.input.show_keyboard()
        return
    if field.input.selection_text:
        field.input.delete_selection()
    elif sign == ERASE:
        field.input.do_backspace()
    if sign != ERASE:
        field.input.insert_text(_FACES[sign] if sign == TIMES_TEN else sign)


def _key(sign: str, on_tap: Callable[[], object]) -> TapCard:
    face: Widget
    if sign in (" ", ERASE):
        face, height = Icon("space" if sign == " " else "erase"), dp(GRID)
    else:
        words = _FACES.get(sign, sign)
        face = Text(words, TYPE.heading if len(words) < 3 else TYPE.caption, bold=not sign.isdecimal(), align="center")
        height = face.line_height
    room = max(0, dp(TOUCH_TARGET) - height) / 2
    return TapCard(face, on_tap=on_tap, padding=(0, room), fill=PALETTE.surface if sign.isdecimal() else PALETTE.sunken)
