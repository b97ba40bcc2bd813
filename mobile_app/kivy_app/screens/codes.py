"""Getting in with a code: a class's, one to reset a password, or one that a browser shows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mobile_app.device.folder import Device
from mobile_app.device.profile import Profile
from mobile_app.kivy_app.screens.forms import AskingScreen, NewPassword, filled, labelled
from mobile_app.kivy_app.widgets.richtext import Text
from notions.invitation import Invitation
from notions.language import _

CODE_HINT = "XXXX-XXXX"


class SignUpScreen(AskingScreen[Profile]):
    def __init__(
        self,
        device: Device,
        school: Invitation,
        on_in: Callable[[Profile], object],
        on_back: Callable[[], object],
        code: str = "",
    ) -> None:
        super().__init__(_("Join a class"), _("Join the class"), on_in, on_back)
        self._device, self._school = device, school
        self.class_code, self.name, self.username = self.field(CODE_HINT, text=code), self.field(), self.field()
        self.password = NewPassword(self.field, _("Choose a password, 8 characters or more"))
        self.add(
            Text(_("Make your account with the code from your teacher.")),
            labelled(_("Class code"), self.class_code),
            labelled(_("Your name, as your teacher knows you"), self.name),
            labelled(_("Choose a username"), self.username),
            *self.password.rows,
        )

    def request(self) -> Callable[[], Profile]:
        class_code, name, username = filled(
            *(each.text.strip() for each in (self.class_code, self.name, self.username))
        )
        card = replace(self._school, username=username)
        return partial(self._device.sign_up, card, self.password.chosen(), class_code, name)


class ResetScreen(AskingScreen[Profile]):
    def __init__(
        self, device: Device, school: Invitation, on_in: Callable[[Profile], object], on_back: Callable[[], object]
    ) -> None:
        super().__init__(_("New password"), _("Save my password"), on_in, on_back)
        self._device, self._school = device, school
        self.username, self.reset_code = self.field(text=school.username), self.field(CODE_HINT)
        self.password = NewPassword(self.field, _("New password, 8 characters or more"))
        self.add(
            Text(_("Ask your teacher for a reset code. You will lose none of your answers.")),
            labelled(_("Username"), self.username),
            labelled(_("Reset code"), self.reset_code),
            *self.password.rows,
        )

    def request(self) -> Callable[[], Profile]:
        username, reset_code = filled(self.username.text.strip(), self.reset_code.text.strip())
        card = replace(self._school, username=username)
        return partial(self._device.reset_password, card, self.password.chosen(), reset_code)


class PairScreen(AskingScreen[Profile]):
    def __init__(
        self,
        device: Device,
        school: Invitation,
        on_in: Callable[[Profile], object],
        on_back: Callable[[], object],
        code: str = "",
    ) -> None:
        super().__init__(_("Pair this phone"), _("Sign in"), on_in, on_back)
        self._device, self._school = device, school
        self.pairing_code = self.field(CODE_HINT, text=code)
        self.add(
            Text(_("Open Cinq from your school's site, such as Moodle or Canvas, and choose “Pair a phone”.")),
            labelled(_("Pairing code"), self.pairing_code),
        )

    def request(self) -> Callable[[], Profile]:
        return partial(self._device.pair, self._school, *filled(self.pairing_code.text.strip()))
