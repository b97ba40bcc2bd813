from itertools import product

import pytest

from mobile_app.theme import LIGHT

INKS = ["text", "muted", "primary", "right", "wrong"]
GROUNDS = ["background", "surface", "sunken", "primary_soft", "right_soft", "wrong_soft"]


def luminance(name):
    red, green, blue, _ = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in getattr(LIGHT, name)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*names):
    darker, lighter = sorted(map(luminance, names))
    return (lighter + 0.05) / (darker + 0.05)


def test_text_meets_wcag_aa_on_every_ground():
    pairs = [*product(INKS, GROUNDS), ("on_primary", "primary"), ("on_primary", "primary_pressed")]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


@pytest.mark.parametrize("ground", ["background", "surface"])
def test_the_edge_of_a_control_meets_wcag_aa(ground):
    assert contrast("outline", ground) >= 3
