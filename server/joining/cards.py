"""What goes on a student's sign-in card."""

import json
from urllib.parse import urlsplit

from notions.errors import Refused
from notions.invitation import Invitation
from server.home import home

_NOTE = "last-served.json"


def note_serving(address: str, code: str) -> None:
    """`address` is empty if the server cannot know how phones reach it."""
    (home() / _NOTE).write_text(json.dumps({"address": address, "code": code}))


def card(username: str, address: str = "") -> Invitation:
    try:
        served = json.loads((home() / _NOTE).read_text())
    except (FileNotFoundError, ValueError):
        raise Refused("Run `cinq serve` first: a card depends on how the server is run.") from None
    if address and not _is_address(address):
        raise Refused(f"“{address}” is not an address. Give a name or an IP address, and any port: 192.0.2.7:8000.")
    if not (address := address or served["address"]):
        raise Refused("Give the --address by which phones reach this server, such as 192.0.2.7:8000.")
    return Invitation(address, served["code"], username)


def _is_address(address: str) -> bool:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        return bool(parts.hostname) and parts.port != 0 and " " not in address and parts.scheme in ("", "http", "https")
    except ValueError:
        return False
