"""What the sign-in screens do with what is typed in them."""

from dataclasses import replace

from mobile_app.device.background import Work
from mobile_app.device.folder import Device
from mobile_app.device.profile import Profile
from mobile_app.device.transport import full_address
from mobile_app.screens.commands import Entered, filled, text_of
from mobile_app.screens.entrance import CODE_HINT, new_password
from mobile_app.screens.places import ToSignIn
from notions.errors import Refused
from notions.invitation import Invitation, read_code, read_link
from notions.language import _


def as_typed(place: ToSignIn, entered: Entered) -> ToSignIn:
    names = [name for name in ("address", "code", "username") if name in entered]
    return replace(place, **{name: text_of(entered, name).strip() for name in names})


def from_link(place: ToSignIn, link: str, known: Invitation) -> tuple[ToSignIn, str]:
    """The form filled in, and a warning if the link is for another school than the one that this device knows."""
    from mobile_app.screens.addresses import action_at  # it loads cattrs, which the first screen must not wait for

    card, asked = read_link(link), action_at(link.partition("#")[2], ToSignIn) or ToSignIn()
    filled_in = replace(place, way=asked.way, own_code=asked.own_code or place.own_code)
    filled_in = replace(filled_in, address=card.address, code=card.code, username=card.username or place.username)
    if known.address and _identity(card) != _identity(known):
        return filled_in, _(
            "This link is not for the school that this device knows. Go on only if your teacher sent it."
        )
    return filled_in, ""


def _identity(school: Invitation) -> str:
    return school.code or school.address.rpartition("://")[2]


def other_way(typed: ToSignIn, way: str) -> ToSignIn:
    """The next screen has no box for the school, so a slip in it is caught here."""
    if way != "reset" and sum(map(str.isalnum, typed.code)) == sum(map(str.isalnum, CODE_HINT)):
        # A child who holds one code types it into the one box for a code, which is the school's.
        typed = replace(typed, code="", own_code=typed.code)
    if not typed.address:
        raise Refused(_("First fill in your school's address, and its school code if it has one."))
    full_address(typed.address, read_code(typed.code))
    return replace(typed, way=way)


def request(device: Device, typed: ToSignIn, entered: Entered) -> Work[Profile]:
    """Raises `Refused` if the form is not ready."""
    card = Invitation(typed.address, typed.code, typed.username)
    match typed.way:
        case "class":
            class_code, name, _username = filled(entered, "own_code", "name", "username")
            return device.sign_up(card, new_password(entered), class_code, name)
        case "reset":
            _username, reset_code = filled(entered, "username", "own_code")
            return device.reset_password(card, new_password(entered), reset_code)
        case "pair":
            return device.pair(card, *filled(entered, "own_code"))
    if not (card.address and card.username and (password := text_of(entered, "password"))):
        raise Refused(_("Fill in the address, your username and your password."))
    return device.sign_in(card.address, card.username, password, card.code)
