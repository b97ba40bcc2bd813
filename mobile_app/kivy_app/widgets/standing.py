"""Mastery as a bar."""

from kivy.metrics import dp

from mobile_app.kivy_app.theme import PALETTE
from mobile_app.kivy_app.widgets.cards import Column
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.meter import Meter
from mobile_app.screens.progress_wording import standing_words
from notions.learner.mastery import Mastery, Standing


def mastery_bar(known: Mastery) -> Column:
    if known.level is None or not known.questions:
        return Column(caption(standing_words(known)))
    return Column(
        Meter(known.level, PALETTE.right if known.standing is Standing.MASTERED else PALETTE.primary),
        caption(standing_words(known)),
        spacing=dp(4),
        padding=(0, dp(4), 0, 0),
    )
