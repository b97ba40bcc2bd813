"""Asking for a profile's PIN, and choosing one."""

from collections.abc import Callable

from mobile_app.device.pin import Pin
from mobile_app.device.profile import Profile
from mobile_app.kivy_app.screens.forms import FormScreen, labelled
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.richtext import Text
from notions.errors import Refused
from notions.language import _


def _pin_field(on_submit: Callable[[], object]) -> TextField:
    return TextField("", "", on_submit, password=True, input_type="number", keyboard_suggestions=False)


class PinScreen(FormScreen):
    def __init__(
        self,
        profile: Profile,
        on_open: Callable[[], object],
        on_forgot: Callable[[], object],
        on_back: Callable[[], object],
    ) -> None:
        super().__init__(profile.account.name, on_back)
        self._pin, self._on_open = Pin(profile.store), on_open
        self.pin = _pin_field(self._submit)
        self.button = PrimaryButton(_("Unlock"), self._submit)
        self.add(labelled(_("Your PIN"), self.pin), QuietButton(_("I forgot my PIN"), on_forgot))
        self.say("")

    def _submit(self) -> None:
        typed, self.pin.text = self.pin.text, ""
        if not typed:
            return
        try:
            self._pin.check(typed)
        except Refused as problem:
            self.say(str(problem))
        else:
            self._on_open()


class SetPinScreen(FormScreen):
    def __init__(self, visit: Visit) -> None:
        super().__init__(_("My PIN"), visit.navigator.back)
        self._pin, self._done = Pin(visit.profile.store), visit.navigator.back
        self.pin, self.again = _pin_field(self._submit), _pin_field(self._submit)
        self.button = PrimaryButton(_("Save my PIN"), self._submit)
        self.add(
            Text(_("A PIN keeps others on this device out of your work. If you forget it, use your password.")),
            labelled(_("New PIN, 4 to 8 digits"), self.pin),
            labelled(_("The same PIN again"), self.again),
        )
        if self._pin.is_set:
            self.add(QuietButton(_("Remove my PIN"), self._remove))
        self.say("")

    def _submit(self) -> None:
        try:
            if self.pin.text != self.again.text:
                raise Refused(_("The two PINs are not the same."))
            self._pin.set(self.pin.text)
        except Refused as problem:
            self.say(str(problem))
        else:
            self._done()

    def _remove(self) -> None:
        self._pin.remove()
        self._done()
