"""Every screen, reached by touch on a phone and on a tablet, in French."""

import io
import re
from dataclasses import replace

import pytest
from PIL import Image

from mobile_app.screens import blocks, places
from mobile_app.screens.settings import TEXT_SCALES, Preferences
from tests import builders
from tests.mobile_app.catalogues import forms, read
from tests.mobile_app.walk import every_screen


@pytest.fixture(autouse=True)
def phone_size_afterwards(window):
    before = window.size
    yield
    window.size = before


def kinds_in(module, base):
    found = {kind for kind in vars(module).values() if isinstance(kind, type) and issubclass(kind, base)}
    return {kind for kind in found if not kind.__subclasses__()}


def english():
    """Matches a whole text that is an English message."""
    messages = (each for each in read("fr") if each.id and each.id != each.string)
    texts = (re.escape(text) for each in messages for text in forms(each.id))
    return re.compile("|".join(re.sub(r"\\{\w+\\}", r"\\d+" if "%" in text else ".+", text) for text in texts))


def illustrated_course():
    Image.new("RGB", (9, 9)).save(png := io.BytesIO(), "PNG")
    course = builders.course(media={"graph.png": png.getvalue()})
    pictured = builders.question("pictured", "counting", text="![A graph](graph.png)")
    return replace(course, questions=(*course.questions, pictured))


def assert_it_fits(screen, name):
    from kivy.uix.behaviors import ButtonBehavior

    from mobile_app.kivy_app.widgets.buttons import PrimaryButton
    from mobile_app.kivy_app.widgets.richtext import Text

    widgets = list(screen.walk(restrict=True))
    assert sum(isinstance(widget, PrimaryButton) for widget in widgets) <= 1, name
    assert screen.scroll.height > screen.height / 2, name
    for widget in widgets:
        left, _ = widget.to_window(*widget.pos)
        assert -1 <= left <= left + widget.width <= screen.width + 1, (name, widget)
        if isinstance(widget, ButtonBehavior):
            assert min(widget.size) >= 48, (name, widget)
        if isinstance(widget, Text):
            assert all(mark.box.scale > 0.85 for mark in widget.sheet.placed), (name, widget.text)


@pytest.mark.parametrize(
    ("size", "dark", "scale"), [((360, 640), False, max(TEXT_SCALES)), ((800, 1280), True, 1)], ids=["phone", "tablet"]
)
def test_every_screen_fits_has_one_main_action_and_speaks_no_english(window, offline, size, dark, scale):
    window.size = size
    seen, untranslated = set(), english()
    with offline(illustrated_course(), ["graph.png"], None, Preferences(dark, scale, "fr")) as finger:
        for name in every_screen(finger):
            seen.add(type(finger.place))
            assert tuple(finger.screen.size) == size
            assert_it_fits(finger.screen, name)
            assert list(filter(untranslated.fullmatch, finger.words())) == [], name
    # Two only lead on to another place, and the pairing page is the server's.
    assert seen == kinds_in(places, places.Place) - {places.Back, places.ToCourse, places.ToPairing, places.ToInstall}


def test_every_kind_of_block_has_a_drawing(window):
    from mobile_app.kivy_app.drawing import _DRAWINGS

    assert set(_DRAWINGS) == kinds_in(blocks, blocks.Block)
