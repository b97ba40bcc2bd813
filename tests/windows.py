"""A real Kivy window, off screen. Import widgets inside a test that asks for it, never at the top."""

import os

import pytest

from mobile_app.kivy_app.display import DisplayError, open_window
from mobile_app.kivy_app.theme import use_look


@pytest.fixture(scope="session")
def kivy_window():
    os.environ.update(KCFG_GRAPHICS_MULTISAMPLES="0", LP_NUM_THREADS="0")  # a software driver then draws for less
    try:
        window = open_window(offscreen=True)
    except DisplayError as error:
        pytest.skip(str(error))
    from kivy.base import EventLoop

    EventLoop.ensure_window()
    return window


@pytest.fixture
def window(kivy_window):
    """The window at 360×640, emptied after the test."""
    yield kivy_window
    use_look(dark=False, text_scale=1)
    kivy_window.release_all_keyboards()
    for child in list(kivy_window.children):
        kivy_window.remove_widget(child)


@pytest.fixture
def settle(window):
    """Call it to run the frames that lay out and draw what has changed."""
    from kivy.base import EventLoop

    def run_frames():
        for _ in range(3):
            EventLoop.idle()

    return run_frames


@pytest.fixture
def tap(settle):
    """Call it with a widget to touch its middle, as a finger would."""
    from kivy.tests.common import UnitTestTouch

    def touch_middle(widget):
        settle()
        touch = UnitTestTouch(*widget.to_window(*widget.center))
        touch.touch_down()
        touch.touch_up()
        settle()

    return touch_middle
