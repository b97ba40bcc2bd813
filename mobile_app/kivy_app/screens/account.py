"""What a student who is signed in may ask of their school: another class, or another password."""

from collections.abc import Callable
from functools import partial

from mobile_app.device.profile import Account
from mobile_app.kivy_app.screens.codes import CODE_HINT
from mobile_app.kivy_app.screens.forms import AskingScreen, NewPassword, filled, labelled
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.richtext import Text
from notions.language import _


class _AccountScreen(AskingScreen[str]):
    """The reply is the good news, which takes the form's place."""

    def __init__(self, visit: Visit, title: str, action: str) -> None:
        super().__init__(title, action, self._tell, visit.navigator.back)
        self._visit = visit

    def _tell(self, news: str) -> None:
        self._visit.syncer.soon()
        if window := self.get_root_window():
            window.release_all_keyboards()
        self.body.clear_widgets()
        self.add(Text(news))
        self.set_actions(PrimaryButton(_("Done"), self._visit.navigator.back))


class JoinClassScreen(_AccountScreen):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, _("Join a class"), _("Join the class"))
        self.class_code = self.field(CODE_HINT)
        self.add(
            Text(_("The teachers of that class will see your work. You stay in your other classes.")),
            labelled(_("Class code"), self.class_code),
        )

    def request(self) -> Callable[[], str]:
        return partial(_join, self._visit.profile.account, *filled(self.class_code.text.strip()))


class ChangePasswordScreen(_AccountScreen):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, _("My password"), _("Save my password"))
        self.current = self.field(password=True)
        self.password = NewPassword(self.field, _("New password, 8 characters or more"))
        self.add(
            labelled(_("Your password now"), self.current),
            *self.password.rows,
            QuietButton(_("I forgot my password"), self._forgot),
        )

    def request(self) -> Callable[[], str]:
        (current,) = filled(self.current.text)
        return partial(_change, self._visit.profile.account, current, self.password.chosen())

    def _forgot(self) -> None:
        self._visit.sign_in_again()
        self._visit.navigator.screen.open_reset()


def _join(account: Account, class_code: str) -> str:
    with account.client() as client:
        return _("You are in {name}. Its courses will appear in My courses.").format(name=client.join_class(class_code))


def _change(account: Account, password: str, new_password: str) -> str:
    with account.client() as client:
        client.change_password(password, new_password)
    return _("Your password is changed. Your other devices will ask for it.")
