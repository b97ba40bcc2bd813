import base64
import hashlib
from itertools import product

import pytest

from notions.errors import Refused
from notions.invitation import Invitation, code_of, read_code, read_link

CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
CODES = [code_of(bytes([n])) for n in range(8)]


def test_a_code_holds_ninety_bits_of_the_certificates_hash():
    usual = base64.b32encode(hashlib.sha256(b"a certificate").digest()).decode()
    expected = usual.translate(str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", CROCKFORD))[:18]
    assert code_of(b"a certificate").replace("-", "")[:18] == expected


def test_case_spaces_and_look_alikes_do_not_matter():
    assert {"0", "1"} <= set("".join(CODES))
    for code in CODES:
        assert read_code(f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')}\n") == code
    assert read_code("  ") == ""


def test_any_one_wrong_missing_or_swapped_character_is_called_a_typing_mistake():
    for code in (each.replace("-", "") for each in CODES):
        typos = {code[:n] + other + code[n + 1 :] for n, other in product(range(20), [*CROCKFORD, "", "U", "é"])}
        typos |= {code[:n] + code[n + 1] + code[n] + code[n + 2 :] for n in range(19)}
        for typo in typos - {code}:
            with pytest.raises(Refused, match="typing mistake"):
                read_code(typo)


def test_a_link_carries_a_card_whole():
    assert read_link("cinq://join?address=192.0.2.7:8000&username=zo%C3%A9") == Invitation("192.0.2.7:8000", "", "zoé")
    card = Invitation("[2001:db8::1]:8000", CODES[0], "a&b =c")
    assert read_link(card.link) == card


@pytest.mark.parametrize(
    "link", ["cinq://join", "cinq://leave?address=a", "cinq://join?address=a%0Ab", "cinq://join?address=" + "a" * 3000]
)
def test_a_broken_link_is_refused(link):
    with pytest.raises(Refused, match="not complete"):
        read_link(link)
