"""Content that stays out of the way until it is asked for."""

from collections.abc import Iterable

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import CLEAR, PALETTE
from mobile_app.kivy_app.widgets.cards import Column, Row, TapCard
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.richtext import Text


class Fold(Column):
    """`content` is read when it is first opened."""

    def __init__(self, label: str, content: Iterable[Widget]) -> None:
        self._icon, self._content, self._inside = Icon("chevron", PALETTE.primary), iter(content), Column(spacing=dp(8))
        row = Row(self._icon, Text(label, color=PALETTE.primary, bold=True), spacing=dp(4))
        super().__init__(TapCard(row, on_tap=self._toggle, fill=CLEAR, border=CLEAR, padding=(0, dp(12))), spacing=0)

    def _toggle(self) -> None:
        self._inside.add(*self._content)
        (self.remove_widget if self._inside.parent else self.add_widget)(self._inside)
        self._icon.name = "down" if self._inside.parent else "chevron"
