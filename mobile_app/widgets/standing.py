"""Mastery as a bar."""

from kivy.metrics import dp

from mobile_app.theme import PALETTE
from mobile_app.widgets.cards import Column
from mobile_app.widgets.listing import caption
from mobile_app.widgets.meter import Meter
from notions.mastery import Mastery, Standing
from notions.progress_wording import standing_words


def mastery_bar(known: Mastery) -> Column:
    if known.level is None or not known.questions:
        return Column(caption(standing_words(known)))
    return Column(
        Meter(known.level, PALETTE.right if known.standing is Standing.MASTERED else PALETTE.primary),
        caption(standing_words(known)),
        spacing=dp(4),
        padding=(0, dp(4), 0, 0),
    )
