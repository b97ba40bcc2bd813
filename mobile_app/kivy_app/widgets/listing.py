"""The pieces that lists are made of."""

from collections.abc import Callable

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.widgets.cards import Column, Row, TapCard
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.richtext import Text


def caption(text: str) -> Text:
    return Text(text, TYPE.caption, PALETTE.muted)


def section(title: str) -> Column:
    return Column(Text(title, TYPE.question, bold=True), padding=(0, dp(8), 0, 0))


def link(title: str, on_tap: Callable[[], object], *details: Widget) -> TapCard:
    """A card that leads to another screen."""
    words = Column(Text(title, bold=True), *details, spacing=dp(3))
    return TapCard(Row(words, Icon("chevron", PALETTE.muted), spacing=dp(4)), on_tap=on_tap)
