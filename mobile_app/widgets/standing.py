"""Mastery as a bar and a few words."""

from kivy.metrics import dp

from mobile_app.theme import PALETTE
from mobile_app.widgets.cards import Column
from mobile_app.widgets.listing import caption
from mobile_app.widgets.meter import Meter
from notions.language import _, ngettext
from notions.mastery import Mastery, Standing


def mastery_bar(known: Mastery) -> Column:
    if known.level is None or not known.questions:
        return Column(caption(_("No questions yet") if known.level is None else _("Not started")))
    mastered = known.standing is Standing.MASTERED
    words = (
        _("Mastered · {percent}%")
        if mastered
        else ngettext(
            "Learning · {percent}% · {count} question",
            "Learning · {percent}% · {count} questions",
            known.questions,
        )
    )
    return Column(
        Meter(known.level, PALETTE.right if mastered else PALETTE.primary),
        caption(words.format(percent=round(100 * known.level), count=known.questions)),
        spacing=dp(4),
        padding=(0, dp(4), 0, 0),
    )
