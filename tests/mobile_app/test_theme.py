from itertools import product

import pytest

from mobile_app.kivy_app.theme import DARK, LIGHT, use_look

INKS = ["text", "muted", "primary", "right", "wrong"]
GROUNDS = ["background", "surface", "sunken", "primary_soft", "right_soft", "wrong_soft"]


def luminance(colour):
    red, green, blue, _ = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(palette, *names):
    darker, lighter = sorted(luminance(getattr(palette, name)) for name in names)
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_text_meets_wcag_aa_on_every_ground(palette):
    pairs = [*product(INKS, GROUNDS), ("on_primary", "primary"), ("on_primary", "primary_pressed")]
    assert [pair for pair in pairs if contrast(palette, *pair) < 4.5] == []


@pytest.mark.parametrize("ground", ["background", "surface"])
@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_the_edge_of_a_control_meets_wcag_aa(palette, ground):
    assert contrast(palette, "outline", ground) >= 3


def test_the_window_and_new_widgets_follow_the_look(window):
    from mobile_app.kivy_app.widgets.buttons import PrimaryButton
    from mobile_app.kivy_app.widgets.cards import Card
    from mobile_app.kivy_app.widgets.icons import Icon
    from mobile_app.kivy_app.widgets.richtext import Text

    for dark, palette, scale, size in [(True, DARK, 1.5, 24), (False, LIGHT, 1, 16)]:
        use_look(dark, scale)
        shown = [window.clearcolor, Card().fill, Text().color, Icon("tick").color, PrimaryButton("Go").ink]
        meant = [palette.background, palette.surface, palette.text, palette.text, palette.on_primary]
        assert [tuple(colour) for colour in shown] == meant
        assert Text().font_size == size
