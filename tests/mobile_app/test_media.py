"""Pictures and recordings in the Kivy app."""

import pytest

from tests import recordings
from tests.screenshots import keep_picture

BACK, TAB, ENTER = 27, 9, 13


@pytest.fixture
def asked(school, in_course):
    """With the server stopped."""
    recordings.publish_in(school)
    with in_course() as finger:
        school.server.stop()
        for words in "Chapters", "Listening", "Start the quiz":
            finger.tap(words)
        finger.find("Which is higher?")
        yield finger


def media(finger):
    from mobile_app.kivy_app.widgets.media import MediaButton

    return [each for each in finger.screen.walk(restrict=True) if isinstance(each, MediaButton)]


def press(finger, key):
    from kivy.core.window import Window

    if not Window.dispatch("on_key_down", key, 0, None, []):
        Window.dispatch("on_keyboard", key, 0, None, [])
    finger.settle()


def picked(finger):
    return next(iter(finger.screen.inputs[0].entered.values()))


def test_a_recording_plays_and_a_picture_enlarges_without_picking_a_choice(asked):
    graph, high, low, line = media(asked)
    asked.tap(asked.screen.inputs[0].options["1"].icon)
    asked.tap(high)
    keep_picture("kivy media 1", asked.screenshot)
    assert (high.playback.sound.state, round(high.playback.sound.length), picked(asked)) == ("play", 8, ["1"])
    asked.app.redraw()
    assert high.playback
    asked.tap(low)
    assert not high.playback
    asked.wait_until(lambda: low.icon.name == "play", "the recording's end")

    asked.tap(line)
    opened = line.viewer.picture.size[0]
    keep_picture("kivy media 2", asked.screenshot)
    asked.tap(line.viewer.larger)
    assert line.viewer.picture.size[0] == 2 * opened > 2.8 * line.width
    press(asked, BACK)
    assert (line.viewer, picked(asked)) == (None, ["1"])

    press(asked, TAB)
    press(asked, ENTER)
    assert graph.viewer
    asked.tap(graph.viewer.close_button)
    asked.settle()
    press(asked, TAB)
    press(asked, ENTER)
    assert (graph.viewer, bool(high.playback), picked(asked)) == (None, True, ["1"])

    asked.tap("Check")
    assert not high.playback
    key = media(asked)[1]
    asked.tap(key)
    keep_picture("kivy media 3", asked.screenshot)
    assert round(key.playback.sound.length) == 8
    asked.app.on_pause()
    assert not key.playback


def test_a_device_that_cannot_play_a_recording_knows_it(window):
    from mobile_app.kivy_app.playback import can_play

    assert (can_play(recordings.tone(format="MP3")), can_play(b"\xff\xfb" + bytes(99))) == (True, False)
