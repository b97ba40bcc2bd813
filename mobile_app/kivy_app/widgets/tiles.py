"""Cards that lead with a picture or a headline."""

from collections.abc import Callable

from kivy.metrics import dp

from mobile_app.kivy_app.theme import CLEAR, PALETTE, TYPE
from mobile_app.kivy_app.widgets.cards import Card, Column, Row, TapCard
from mobile_app.kivy_app.widgets.icons import Icon, IconName
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.richtext import Text

Action = Callable[[], object]


def banner(kicker: str, title: str, words: str, on_tap: Action | None = None) -> Card:
    """What a screen is about, in large."""
    texts = caption(kicker), Text(title, TYPE.title, PALETTE.primary, bold=True), Text(words)
    look = {"spacing": dp(4), "padding": dp(18), "fill": PALETTE.primary_soft, "border": PALETTE.primary_soft}
    return TapCard(*texts, on_tap=on_tap, **look) if on_tap else Card(*texts, **look)


def signpost(icon: IconName, title: str, detail: str = "", on_tap: Action | None = None) -> Card:
    """An icon and a few words. Without an action it is only a notice."""
    words = Column(Text(title, bold=bool(on_tap)), *([caption(detail)] if detail else []), spacing=dp(2))
    if not on_tap:
        return Card(Row(Icon(icon, PALETTE.muted), words), fill=CLEAR, border=CLEAR, padding=(dp(16), dp(6)))
    return TapCard(Row(Icon(icon, PALETTE.primary), words, Icon("chevron", PALETTE.muted)), on_tap=on_tap)


def tile(icon: IconName, label: str, on_tap: Action) -> TapCard:
    """One of a few that stand side by side."""
    words = Text(label, TYPE.caption, bold=True, align="center")
    return TapCard(Icon(icon, PALETTE.primary, 32), words, on_tap=on_tap, spacing=dp(6), padding=(dp(2), dp(14)))
