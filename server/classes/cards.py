"""What goes on a student's sign-in card."""

import json
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext

from mobile_app.screens.addresses import address_of
from mobile_app.screens.places import ToSignIn
from notions.errors import Refused
from notions.invitation import Invitation
from server.infra.certificate import own_code
from server.infra.home import home
from server.infra.storage.shared_home import fetch, share

_NOTE = "last-served.json"
_LONGEST_ADDRESS = 300


def note_serving(address: str, code: str) -> None:
    """`address` is empty if the server cannot know how phones reach it."""
    (home() / _NOTE).write_text(json.dumps({"address": address, "code": code}))
    share(_NOTE)


def card(username: str, address: str = "") -> Invitation:
    fetch(_NOTE)
    try:
        served = json.loads((home() / _NOTE).read_text())
    except (FileNotFoundError, ValueError):
        raise Refused("Run `cinq serve` first: a card depends on how the server is run.") from None
    if not (address := checked_address(address) if address else served["address"]):
        raise Refused("Give the --address by which phones reach this server, such as 192.0.2.7:8000.")
    return Invitation(address, served["code"], username)


def invitation_at(address: str) -> Invitation:
    """The invitation to this server at `address`. Call it from the server's own process."""
    return Invitation(address[:_LONGEST_ADDRESS], own_code() if settings.OWN_CERTIFICATE else "")


def web_link(invitation: Invitation, way: str = "password", own_code: str = "") -> str:
    """Opens the web app's sign-in. A browser never sends what follows the #, so no log holds a name or a code."""
    scheme, _mark, host = invitation.address.rpartition("://")
    is_plain = is_this_machine(host) and not (invitation.code or settings.SECURE_SSL_REDIRECT)
    place = ToSignIn(way, code=invitation.code, username=invitation.username, own_code=own_code)
    return f"{scheme or ('http' if is_plain else 'https')}://{host.partition('/')[0]}/app/#{address_of(place)}"


def checked_address(address: str) -> str:
    if len(address) > _LONGEST_ADDRESS or not _is_address(address):
        raise Refused(
            gettext("“%(address)s” is not an address. Give a name or an IP address, and any port: 192.0.2.7:8000.")
            % {"address": address}
        )
    return address


def is_this_machine(address: str) -> bool:
    """Whether the address is loopback, at which a phone would look for the server on itself."""
    return address.split("://")[-1].lower().startswith(("localhost", "127.", "[::1]", "0.0.0.0"))


def _is_address(address: str) -> bool:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        return bool(parts.hostname) and parts.port != 0 and " " not in address and parts.scheme in ("", "http", "https")
    except ValueError:
        return False
