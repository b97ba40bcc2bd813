"""The school's address and code, or its link; then a username and a password."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kivy.clock import Clock

from mobile_app.device.folder import Device
from mobile_app.device.profile import Profile
from mobile_app.kivy_app.screens.codes import CODE_HINT, PairScreen, ResetScreen, SignUpScreen
from mobile_app.kivy_app.screens.forms import AskingScreen, labelled
from mobile_app.kivy_app.widgets.buttons import QuietButton
from mobile_app.kivy_app.widgets.cards import Row
from mobile_app.kivy_app.widgets.richtext import Text
from notions.errors import Refused
from notions.invitation import Invitation, is_link, read_code, read_link
from notions.language import LANGUAGES, _


def _identity(school: Invitation) -> str:
    return school.code or school.address.rpartition("://")[2]


class SignInScreen(AskingScreen[Profile]):
    def __init__(
        self,
        device: Device,
        invitation: Invitation,
        on_signed_in: Callable[[Profile], object],
        on_back: Callable[[], object] | None = None,
        on_language: Callable[[str, Invitation], object] | None = None,
    ) -> None:
        super().__init__(_("Join your school"), _("Sign in"), on_signed_in, on_back)
        self._device = device
        self.address, self.code = self.field("cinq.school.example"), self.field("XXXX-XXXX-XXXX-XXXX-XXXX")
        self.username, self.password = self.field(), self.field(password=True)
        languages = [
            QuietButton(name, partial(self._speak, on_language, code), size_hint_x=0.7)
            for code, name in LANGUAGES.items()
            if on_language and code != device.preferences.language
        ]
        self.add(
            Row(Text(_("Copy what is on your sign-in card.")), *languages),
            labelled(_("School address or link"), self.address),
            labelled(_("School code, if your card has one"), self.code),
            labelled(_("Username"), self.username),
            labelled(_("Password"), self.password),
            Row(
                QuietButton(_("I have a class code"), partial(self._open_with_code, SignUpScreen)),
                QuietButton(_("I forgot my password"), self.open_reset),
            ),
            QuietButton(_("I have a pairing code"), partial(self._open_with_code, PairScreen)),
        )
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

    def submit(self) -> None:
        if is_link(self.address.text):
            self._take_link(self.address.text)
        else:
            super().submit()

    def request(self) -> Callable[[], Profile]:
        typed = self._typed
        if not (typed.address and typed.username and self.password.text):
            raise Refused(_("Fill in the address, your username and your password."))
        return partial(self._device.sign_in, typed.address, typed.username, self.password.text, typed.code)

    def open_reset(self) -> None:
        self._open(ResetScreen, self._typed)

    def _open_with_code(self, screen: type[SignUpScreen | PairScreen]) -> None:
        """A child who holds one code types it into the one box for a code, which is the school's."""
        typed = self._typed
        if sum(map(str.isalnum, typed.code)) == sum(map(str.isalnum, CODE_HINT)):
            self._open(partial(screen, code=typed.code), replace(typed, code=""))
        else:
            self._open(screen, typed)

    def _open(self, screen: Callable[..., AskingScreen[Profile]], typed: Invitation) -> None:
        """The next screen has no box for the school, so a slip in it is caught here."""
        from mobile_app.device.client import full_address

        navigator = self.parent
        if is_link(typed.address):
            self._take_link(typed.address)
            return
        try:
            if not typed.address:
                raise Refused(_("First fill in your school's address, and its school code if it has one."))
            full_address(typed.address, read_code(typed.code))
        except Refused as problem:
            self.say(str(problem))
        else:
            self.say("")
            navigator.open(screen(self._device, typed, self._on_reply, navigator.back))
