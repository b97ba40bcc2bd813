"""What a sign-in card says: a school's address, the code that pins its certificate, and a username."""

import hashlib
import re
import textwrap
from dataclasses import asdict, dataclass
from urllib.parse import parse_qsl, urlencode

from notions.errors import Refused
from notions.language import _

_LINK = "cinq://join"  # opens the Android app
_WEB_LINK = "/app/#sign-in/"  # after the school's address
_LONGEST_LINK = 2000
_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32, which has no I, L, O or U
_LOOK_ALIKES = str.maketrans("OIL", "011")
_LENGTH = 20  # 90 bits of the certificate's SHA-256, then 10 of check
# A code is 1 modulo this prime. One wrong character, or two neighbours swapped, always changes the remainder.
_PRIME = 1021


def code_of(certificate: bytes) -> str:
    """Of a certificate in DER form."""
    number = int.from_bytes(hashlib.sha256(certificate).digest()) >> (256 - 90) << 10
    number += (1 - number) % _PRIME
    return _grouped("".join(_DIGITS[number >> 5 * place & 31] for place in reversed(range(_LENGTH))))


def read_code(typed: str) -> str:
    """As `code_of` writes it, whatever the case, spaces and dashes. Empty if none was typed."""
    digits = re.sub(r"[\s\-‐-―]", "", typed).upper().translate(_LOOK_ALIKES)
    if digits and not _is_whole(digits):
        raise Refused(_("There is a typing mistake in the school code. Check its 20 letters and digits on your card."))
    return _grouped(digits)


def _is_whole(digits: str) -> bool:
    if len(digits) != _LENGTH or not set(digits) <= set(_DIGITS):
        return False
    return sum(_DIGITS.index(digit) << 5 * place for place, digit in enumerate(reversed(digits))) % _PRIME == 1


def _grouped(digits: str) -> str:
    return "-".join(textwrap.wrap(digits, 4))


@dataclass(frozen=True)
class Invitation:
    address: str = ""
    code: str = ""  # empty for a school whose certificate is from a public authority
    username: str = ""

    @property
    def link(self) -> str:
        return f"{_LINK}?{urlencode({name: value for name, value in asdict(self).items() if value}, safe=':/')}"


def is_link(text: str) -> bool:
    return text.strip().lower().startswith("cinq:") or _WEB_LINK in text


def read_link(link: str) -> Invitation:
    """Of either app."""
    start, _mark, query = link.strip().partition("?")
    fields = dict(parse_qsl(query[:_LONGEST_LINK]))
    if start.endswith(_WEB_LINK):
        fields["address"] = start.removesuffix(_WEB_LINK)
    elif start.lower().rstrip("/") != _LINK:
        fields = {}
    if len(link) > _LONGEST_LINK or not fields.get("address") or not "".join(fields.values()).isprintable():
        raise Refused(_("That link is not complete. Type the address and the code from your card instead."))
    return Invitation(fields["address"], fields.get("code", ""), fields.get("username", ""))
