"""Getting in: the students of a shared device, a PIN, and the four ways to sign in."""

from collections.abc import Sequence
from dataclasses import dataclass

from mobile_app.screens import words
from mobile_app.screens.blocks import Block, Button, Field, Group, Link, Screen, Text, caption, main, some
from mobile_app.screens.commands import Entered, OpenProfile, SignIn, SignInBy, Speak, filled, text_of
from mobile_app.screens.places import ToSignIn
from notions.errors import Refused
from notions.language import LANGUAGES, _, ngettext, spoken

CODE_HINT = "XXXX-XXXX"


@dataclass(frozen=True)
class Regular:
    """A student who has signed in on this device before."""

    student: str
    name: str
    username: str
    has_pin: bool
    stranded: int  # answers that wait for them to sign in again


def profiles(regulars: Sequence[Regular], sign_in: ToSignIn) -> Screen:
    links = (Link(each.name, OpenProfile(each.student), some(*map(caption, _notes(each)))) for each in regulars)
    return Screen(_("Who is studying?"), (Group("list", tuple(links)),), (Button(_("Add a student"), sign_in),))


def _notes(regular: Regular) -> list[str]:
    username = regular.username if regular.username.casefold() != regular.name.casefold() else ""
    if count := regular.stranded:
        said = ngettext("Sign in to send {count} answer.", "Sign in to send {count} answers.", count)
        return [username, said.format(count=count)]
    return [username, _("Locked with a PIN") if regular.has_pin else ""]


def unlock(regular: Regular, forgot: ToSignIn) -> Screen:
    body = Field("pin", _("Your PIN"), "pin"), Button(_("I forgot my PIN"), forgot)
    return Screen(regular.name, body, (main(_("Unlock"), OpenProfile(regular.student)),))


def sign_in(place: ToSignIn, *, is_first: bool, asks_for_the_school: bool) -> Screen:
    """On the first screen of all there are no settings yet, so it offers the other languages."""
    match place.way:
        case "class":
            return _form(
                _(words.JOIN_A_CLASS),
                _(words.JOIN_THE_CLASS),
                Text(_("Make your account with the code from your teacher.")),
                Field("own_code", _(words.CLASS_CODE), value=place.own_code, hint=CODE_HINT),
                Field("name", _("Your name, as your teacher knows you"), "text"),
                Field("username", _("Choose a username")),
                *new_password_fields(_("Choose a password, 8 characters or more")),
            )
        case "reset":
            return _form(
                _(words.NEW_PASSWORD),
                _(words.SAVE_PASSWORD),
                Text(_(words.ASK_FOR_RESET_CODE)),
                Field("username", _(words.USERNAME), value=place.username),
                Field("own_code", _(words.RESET_CODE), value=place.own_code, hint=CODE_HINT),
                *new_password_fields(),
            )
        case "pair":
            return _form(
                _("Pair this phone"),
                _(words.SIGN_IN),
                Text(_("Open Cinq from your school's site, such as Moodle or Canvas, and choose “Pair a phone”.")),
                Field("own_code", _(words.PAIRING_CODE), value=place.own_code, hint=CODE_HINT),
            )
    languages = (Button(name, Speak(code)) for code, name in LANGUAGES.items() if is_first and code != spoken())
    ways = Button(_(words.HAVE_CLASS_CODE), SignInBy("class")), Button(_(words.FORGOT_PASSWORD), SignInBy("reset"))
    address = place.address.removeprefix("https://")
    school = (
        Field("address", _("School address or link"), "link", address, "cinq.school.example"),
        Field("code", _("School code, if your card has one"), value=place.code, hint="XXXX-XXXX-XXXX-XXXX-XXXX"),
    )
    return _form(
        _(words.JOIN_YOUR_SCHOOL),
        _(words.SIGN_IN),
        Group("row", (Text(_("Copy what is on your sign-in card.")), *languages)),
        *(school if asks_for_the_school else ()),
        Field("username", _(words.USERNAME), value=place.username),
        Field("password", _(words.PASSWORD), "password"),
        Group("row", ways),
        Button(_("I have a pairing code"), SignInBy("pair")),
    )


def _form(title: str, action: str, *body: Block) -> Screen:
    return Screen(title, body, (main(action, SignIn()),))


def new_password_fields(label: str = "") -> tuple[Field, Field]:
    """It is typed twice, since it does not show."""
    first = Field("new_password", label or _("New password, 8 characters or more"), "new password")
    return first, Field("password_again", _(words.PASSWORD_AGAIN), "new password")


def new_password(entered: Entered) -> str:
    (chosen,) = filled(entered, "new_password")
    if chosen != text_of(entered, "password_again"):
        raise Refused(_(words.PASSWORDS_DIFFER))
    return chosen
