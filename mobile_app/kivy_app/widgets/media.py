"""What a tap on a picture or a recording does. Each lies over its place in a text, and keeps the tap to itself."""

from collections.abc import Callable
from typing import Any, ClassVar

from kivy.graphics import Color, Line, SmoothRoundedRectangle
from kivy.metrics import dp
from kivy.uix.behaviors import ButtonBehavior, FocusBehavior
from kivy.uix.widget import Widget

from mobile_app.kivy_app.playback import Playback
from mobile_app.kivy_app.theme import PALETTE
from mobile_app.kivy_app.widgets.icons import Icon

_PRESSING_KEYS = ("enter", "numpadenter", "spacebar")


class MediaButton(FocusBehavior, ButtonBehavior, Widget):
    """Tab reaches it, and Enter or Space presses it."""

    in_use: ClassVar[list["MediaButton"]] = []

    def __init__(self) -> None:
        super().__init__(size_hint=(None, None))
        self.bind(pos=self._draw, size=self._draw, focus=self._draw)

    def on_focus(self, _button: object, has_focus: bool) -> None:
        from mobile_app.kivy_app.widgets.page import keep_in_view  # its title is a text

        if has_focus:
            keep_in_view(self)

    def finish(self) -> None:
        self.in_use.remove(self)

    def on_touch_down(self, touch: Any) -> bool:
        """Without taking the focus, which would bring up a phone's keyboard."""
        return bool(ButtonBehavior.on_touch_down(self, touch))

    def keyboard_on_key_down(self, window: Any, keycode: tuple[int, str], text: str, modifiers: list[str]) -> bool:
        if keycode[1] in _PRESSING_KEYS:
            self.dispatch("on_release")
            return True
        return bool(super().keyboard_on_key_down(window, keycode, text, modifiers))

    def _draw(self, *_: object) -> None:
        self.canvas.after.clear()
        if self.focus:
            with self.canvas.after:
                Color(*PALETTE.text)
                Line(rectangle=(*self.pos, *self.size), width=dp(1.5))


class PictureButton(MediaButton):
    def __init__(self, texture: Any) -> None:
        super().__init__()
        self._texture, self._had_focus = texture, False
        self.viewer: Any = None

    def on_release(self) -> None:
        from mobile_app.kivy_app.widgets.picture_viewer import PictureViewer  # its buttons hold text

        if not self.viewer:
            self._had_focus = self.focus
            self.get_root_window().release_all_keyboards()
            self.viewer = PictureViewer(self._texture, self.width, self.finish)
            self.viewer.open(animation=False)
            self.in_use.append(self)

    def finish(self) -> None:
        super().finish()
        self.viewer.dismiss(animation=False)
        self.viewer, self.focus = None, self._had_focus and bool(self.get_root_window())


class SoundButton(MediaButton):
    def __init__(self, mp3: Callable[[], bytes]) -> None:
        self._mp3, self.icon = mp3, Icon("play", PALETTE.on_primary)
        self.playback: Playback | None = None
        super().__init__()
        self.add_widget(self.icon)

    def on_release(self) -> None:
        was_playing = self.playback
        finish_media(lambda button: isinstance(button, SoundButton))
        if was_playing:
            return
        self.playback, self.icon.name = Playback(self._mp3()), "stop"
        self.in_use.append(self)
        if self.playback.is_playable:
            self.playback.start(self.finish)
        else:
            self.finish()
            self.icon.name = "cross"

    def finish(self) -> None:
        super().finish()
        if self.playback:
            self.playback.close()
        self.playback, self.icon.name = None, "play"

    def _draw(self, *_: object) -> None:
        super()._draw()
        self.icon.center = self.x + self.width / 2, self.y + self.height / 2
        self.canvas.before.clear()
        with self.canvas.before:
            Color(*PALETTE.primary)
            SmoothRoundedRectangle(pos=self.pos, size=self.size, radius=[self.height / 2])


def finish_media(is_over: Callable[[MediaButton], object] = lambda _: True) -> None:
    """Stops those recordings, and closes those enlarged pictures."""
    for button in list(filter(is_over, MediaButton.in_use)):
        button.finish()


def focus_media(page: Widget) -> bool:
    """For a first Tab, when nothing has the keyboard."""
    widgets = list(page.walk(restrict=True))
    first = next((each for each in widgets if isinstance(each, MediaButton)), None)
    if not first or any(getattr(each, "focus", False) for each in widgets):
        return False
    first.focus = True
    return True
