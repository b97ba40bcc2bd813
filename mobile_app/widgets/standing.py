"""How a student stands: a score in words, and mastery as a bar."""

from kivy.metrics import dp

from mobile_app.theme import PALETTE
from mobile_app.widgets.cards import Column
from mobile_app.widgets.listing import caption
from mobile_app.widgets.meter import Meter
from notions.language import _, ngettext
from notions.mastery import Mastery, Standing


def score(right: int, asked: int) -> str:
    return ngettext("{right} of {asked} right", "{right} of {asked} right", right).format(right=right, asked=asked)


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
    percent = int(100 * known.level)  # rounding up could show the level of mastery beside "Learning"
    return Column(
        Meter(known.level, PALETTE.right if mastered else PALETTE.primary),
        caption(words.format(percent=percent, count=known.questions)),
        spacing=dp(4),
        padding=(0, dp(4), 0, 0),
    )
