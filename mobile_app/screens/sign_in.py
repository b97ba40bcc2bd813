"""The school's address and code, or its link; then a username and a password."""

import threading
from collections.abc import Callable
from functools import partial

from kivy.clock import Clock, mainthread
from kivy.metrics import dp

from mobile_app.background import explained
from mobile_app.device import Device
from mobile_app.navigation import Screen
from mobile_app.profile import Profile
from mobile_app.theme import PALETTE
from mobile_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.widgets.cards import Column
from mobile_app.widgets.fields import TextField
from mobile_app.widgets.listing import caption
from mobile_app.widgets.richtext import Text
from notions.errors import Refused
from notions.invitation import Invitation, is_link, read_link
from notions.language import LANGUAGES, _


def labelled(label: str, field: TextField) -> Column:
    return Column(caption(label), field, spacing=dp(4))


def _identity(school: Invitation) -> str:
    return school.code or school.address.rpartition("://")[2]


class FormScreen(Screen):
    """What went wrong shows over the button, where it cannot be scrolled out of sight."""

    button: PrimaryButton

    def say(self, problem: str) -> None:
        words = [Column(Text(problem, color=PALETTE.wrong), padding=(0, 0, 0, dp(6)))] if problem else []
        self.set_actions(*words, self.button)


class SignInScreen(FormScreen):
    def __init__(
        self,
        device: Device,
        invitation: Invitation,
        on_signed_in: Callable[[Profile], object],
        on_back: Callable[[], object] | None = None,
        on_language: Callable[[str, Invitation], object] | None = None,
    ) -> None:
        super().__init__(_("Join your school"), on_back)
        self._device, self._on_signed_in = device, on_signed_in
        field = partial(TextField, on_submit=self._submit, keyboard_suggestions=False)
        self.address, self.code = field("cinq.school.example"), field("XXXX-XXXX-XXXX-XXXX-XXXX")
        self.username, self.password = field(), field(password=True)
        self.button = PrimaryButton(_("Sign in"), self._submit)
        self.add(
            Text(_("Copy what is on your sign-in card.")),
            labelled(_("School address or link"), self.address),
            labelled(_("School code, if your card has one"), self.code),
            labelled(_("Username"), self.username),
            labelled(_("Password"), self.password),
        )
        for code, name in LANGUAGES.items():
            if on_language and code != device.preferences.language:
                self.add(QuietButton(name, partial(self._speak, on_language, code)))
        self.fill(invitation)
        self._on_paste = Clock.create_trigger(self._take_pasted_link)
        self._before = ""
        self.address.bind(text=self._note_paste)

    def fill(self, invitation: Invitation) -> None:
        """Its address may be a link."""
        self.say("")
        if is_link(invitation.address):
            self._take_link(invitation.address)
        else:
            self.address.text, self.code.text = invitation.address.removeprefix("https://"), invitation.code
            self.username.text = invitation.username or self.username.text
            for field in (self.address, self.code):
                if field.text:
                    field.input.cursor = (0, 0)

    @property
    def _typed(self) -> Invitation:
        return Invitation(self.address.text.strip(), self.code.text.strip(), self.username.text.strip())

    def _speak(self, on_language: Callable[[str, Invitation], object], language: str) -> None:
        on_language(language, self._typed)

    def _note_paste(self, _field: object, text: str) -> None:
        """A link that is being typed is left alone until the student presses the button."""
        if is_link(text) and len(text) > max(len(self._before) + 1, len("cinq:")):
            self._on_paste()
        self._before = text if is_link(text) else ""

    def _take_pasted_link(self, _delay: float) -> None:
        if is_link(self.address.text):
            self._take_link(self.address.text)

    def _take_link(self, link: str) -> None:
        try:
            invitation = read_link(link)
        except Refused as problem:
            self.say(str(problem))
            return
        self.password.text = ""  # it was typed for another address
        self.fill(invitation)
        known = self._device.school
        if known.address and _identity(invitation) != _identity(known):
            self.say(_("This link is not for the school that this device knows. Go on only if your teacher sent it."))

    def _submit(self) -> None:
        typed = self._typed
        if is_link(typed.address):
            self._take_link(typed.address)
        elif not (typed.address and typed.username and self.password.text):
            self.say(_("Fill in the address, your username and your password."))
        elif not self.button.disabled:
            self.say("")
            self.button.text, self.button.disabled = _("Signing in…"), True
            threading.Thread(target=self._sign_in, args=(typed, self.password.text), daemon=True).start()

    def _sign_in(self, typed: Invitation, password: str) -> None:
        try:
            self._finish(self._device.sign_in(typed.address, typed.username, password, typed.code))
        except Exception as error:
            self._finish(explained(error) or _("Something went wrong while talking to your school."))
            if not explained(error):
                raise

    @mainthread
    def _finish(self, outcome: Profile | str) -> None:
        self.button.text, self.button.disabled = _("Sign in"), False
        if isinstance(outcome, str):
            self.say(outcome)
        elif self.parent:  # or the student gave up waiting, and someone else may have the device by now
            self._on_signed_in(outcome)
