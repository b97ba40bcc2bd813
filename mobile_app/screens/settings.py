"""How the app looks, and what a student who is signed in can change about their account."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from mobile_app.screens import words
from mobile_app.screens.blocks import Button, Field, Link, Screen, Tabs, Text, card, heading, main, signpost, some
from mobile_app.screens.commands import ChangePassword, JoinClass, Leave, Prefer, SetPin
from mobile_app.screens.entrance import CODE_HINT, new_password_fields
from mobile_app.screens.places import Back, ToCourses, ToJoinClass, ToNewPin, ToNews, ToPassword, ToSettings, ToSignIn
from notions.language import LANGUAGES, N_, _

TEXT_SCALES = (1.0, 1.2, 1.4)
_SETTINGS, _MY_PIN, _MY_PASSWORD = N_("Settings"), N_("My PIN"), N_("My password")


@dataclass(frozen=True)
class Preferences:
    dark: bool = False
    text_scale: float = 1.0
    language: str = "en"


def way_to_settings() -> Link:
    return Link(_(_SETTINGS), ToSettings(), icon="settings")


def settings(chosen: Preferences, name: str, sign_in: ToSignIn, *, may_move: bool = True) -> Screen:
    def tabs(label: str, setting: str, names: dict[Any, str]) -> Tabs:
        choices = [replace(chosen, **{setting: value}) for value in names]
        buttons = (Button(said, Prefer(**asdict(each))) for said, each in zip(names.values(), choices, strict=True))
        return Tabs(label, tuple(buttons), choices.index(chosen) if chosen in choices else 0)

    body = some(
        tabs(_("Theme"), "dark", {False: _("Light"), True: _("Dark")}),
        tabs(_("Text size"), "text_scale", dict(zip(TEXT_SCALES, (_("Normal"), _("Large"), _("Huge")), strict=True))),
        card(Text(_("Lessons and questions will look like this."))),
        tabs(_(words.LANGUAGE), "language", LANGUAGES),
        heading(name),
        signpost("book", _(words.MY_COURSES), "", ToCourses()),
        signpost("lock", _(_MY_PIN), "", ToNewPin()),
        bool(sign_in.username) and signpost("lock", _(_MY_PASSWORD), "", ToPassword()),  # a paired phone has neither
        signpost("plus", _(words.JOIN_A_CLASS), "", ToJoinClass()),
        may_move and signpost("home", _(words.CHANGE_ADDRESS), sign_in.address, sign_in),
        signpost("person", _(words.SWITCH_STUDENT), _("You stay signed in."), Leave()),
        signpost("back", _(words.SIGN_OUT), _("Your answers are kept."), Leave(sign_out=True)),
    )
    return Screen(_(_SETTINGS), body)


def join_class() -> Screen:
    body = (
        Text(_("The teachers of that class will see your work. You stay in your other classes.")),
        Field("class_code", _(words.CLASS_CODE), hint=CODE_HINT),
    )
    return Screen(_(words.JOIN_A_CLASS), body, (main(_(words.JOIN_THE_CLASS), JoinClass()),))


def class_joined(name: str) -> ToNews:
    said = _("You are in {name}. Its courses will appear in My courses.")
    return ToNews(_(words.JOIN_A_CLASS), said.format(name=name))


def password(sign_in: ToSignIn) -> Screen:
    body = (
        Field("password", _(words.PASSWORD_NOW), "password"),
        *new_password_fields(),
        Button(_(words.FORGOT_PASSWORD), replace(sign_in, way="reset")),
    )
    return Screen(_(_MY_PASSWORD), body, (main(_(words.SAVE_PASSWORD), ChangePassword()),))


def password_changed() -> ToNews:
    return ToNews(_(_MY_PASSWORD), _("Your password is changed. Your other devices will ask for it."))


def new_pin(is_set: bool) -> Screen:
    body = some(
        Text(_("A PIN keeps others on this device out of your work. If you forget it, use your password.")),
        Field("pin", _("New PIN, 4 to 8 digits"), "pin"),
        Field("again", _("The same PIN again"), "pin"),
        is_set and Button(_("Remove my PIN"), SetPin(remove=True)),
    )
    return Screen(_(_MY_PIN), body, (main(_("Save my PIN"), SetPin()),))


def news(place: ToNews) -> Screen:
    return Screen(place.title, (Text(place.words),), (main(_(words.DONE), Back()),))
