"""How the app looks, and the ways to the student's courses, PIN and account."""

from dataclasses import replace
from typing import Any

from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens.account import ChangePasswordScreen, JoinClassScreen
from mobile_app.kivy_app.screens.pin import SetPinScreen
from mobile_app.kivy_app.theme import TEXT_SCALES
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.cards import Card
from mobile_app.kivy_app.widgets.listing import caption, section
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tabs import Tabs
from mobile_app.kivy_app.widgets.tiles import signpost
from notions.language import LANGUAGES, _


class SettingsScreen(Screen):
    def __init__(self, visit: Visit) -> None:
        super().__init__(_("Settings"), visit.navigator.back)
        self._visit = visit
        chosen = visit.preferences
        sizes = dict(zip(TEXT_SCALES, (_("Normal"), _("Large"), _("Huge")), strict=True))
        password = signpost("lock", _("My password"), "", lambda: visit.navigator.open(ChangePasswordScreen(visit)))
        self.add(
            caption(_("Theme")),
            Tabs({False: _("Light"), True: _("Dark")}, chosen.dark, lambda dark: self._change(dark=dark)),
            caption(_("Text size")),
            Tabs(sizes, chosen.text_scale, lambda scale: self._change(text_scale=scale)),
            Card(Text(_("Lessons and questions will look like this."))),
            caption(_("Language")),
            Tabs(LANGUAGES, chosen.language, lambda language: self._change(language=language)),
            section(visit.profile.account.name),
            signpost("book", _("My courses"), "", visit.open_courses),
            signpost("lock", _("My PIN"), "", lambda: visit.navigator.open(SetPinScreen(visit))),
            *([password] if visit.profile.account.username else []),  # a student who paired this phone has neither
            signpost("plus", _("Join a class"), "", lambda: visit.navigator.open(JoinClassScreen(visit))),
            signpost("home", _("Change the school's address"), visit.profile.account.address, visit.sign_in_again),
            signpost("person", _("Switch student"), _("You stay signed in."), visit.leave),
            signpost("back", _("Sign out"), _("Your answers are kept."), visit.sign_out),
        )

    def _change(self, **change: Any) -> None:
        """A new look starts the history again, so this screen is opened anew and shows the change at once."""
        visit = self._visit
        visit.set_preferences(replace(visit.preferences, **change))
        visit.syncer.soon()  # its last complaint may be in the old language
        visit.navigator.open(SettingsScreen(visit))
