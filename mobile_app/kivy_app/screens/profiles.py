"""The students of a shared device."""

from collections.abc import Callable
from functools import partial

from mobile_app.device.pin import Pin
from mobile_app.device.profile import Profile
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.widgets.buttons import QuietButton
from mobile_app.kivy_app.widgets.listing import caption, link
from mobile_app.kivy_app.widgets.long_list import LongList
from notions.language import _, ngettext


class ProfilesScreen(Screen):
    def __init__(
        self, profiles: list[Profile], on_choose: Callable[[Profile], object], on_add: Callable[[], object]
    ) -> None:
        super().__init__(_("Who is studying?"))
        cards = (link(each.account.name, partial(on_choose, each), *map(caption, _notes(each))) for each in profiles)
        self.add(LongList(cards))
        self.set_actions(QuietButton(_("Add a student"), on_add))


def _notes(profile: Profile) -> list[str]:
    account = profile.account
    notes = [account.username] if account.username.casefold() not in ("", account.name.casefold()) else []
    if not account.token:
        unsent = profile.store.unsent_answers()
        words = ngettext("Sign in to send {count} answer.", "Sign in to send {count} answers.", unsent)
        return [*notes, words.format(count=unsent)]
    return [*notes, _("Locked with a PIN")] if Pin(profile.store).is_set else notes
