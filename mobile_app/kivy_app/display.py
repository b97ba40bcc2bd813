"""Opening Kivy's window. Kivy reads its settings as it is imported, so this comes before any widget."""

import logging
import os
import sys
from ctypes.util import find_library
from typing import Any

from mobile_app.kivy_app.theme import AFTER_NEW_LOOK, PALETTE

PHONE_SIZE = (360, 640)  # dp

_OPENGL_PACKAGES = {"GL": "libgl1", "EGL": "libegl1"}
# Kivy logs a traceback for each on a Linux that lacks them.
_UNUSED_FEATURES = ("Input: MTDev", "Cutbuffer:")


class DisplayError(RuntimeError):
    """No window can be opened; the message says what is missing."""


def has_display() -> bool:
    """Whether a window would be seen. Of the systems that Kivy runs on, only Linux may have no screen."""
    on_linux = sys.platform == "linux" and not on_phone()
    return not on_linux or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_window(*, offscreen: bool = False, size: tuple[int, int] = PHONE_SIZE, density: float | None = None) -> Any:
    """Kivy's one window: the whole screen on a phone, and `size` in dp elsewhere.

    `density` is pixels per dp, for screenshots as sharp as a phone's screen.
    """
    _set_environment(offscreen, density or (1 if offscreen else None))
    logging.getLogger("kivy").addFilter(_is_worth_logging)
    _set_config(size, density or 1)
    from kivy.utils import platform

    try:
        from kivy.core.window import Window
    except SystemExit as error:
        raise DisplayError(_why_no_window()) from error
    if Window is None:
        raise DisplayError(_why_no_window())
    AFTER_NEW_LOOK[:] = [lambda: setattr(Window, "clearcolor", PALETTE.background)]
    Window.clearcolor = PALETTE.background
    # On Android the navigator makes room for the keyboard; sliding the window would leave the main action under it.
    Window.softinput_mode = "" if platform == "android" else "below_target"
    return Window


def on_phone() -> bool:
    return sys.platform in ("android", "ios") or "P4A_BOOTSTRAP" in os.environ or "KIVY_BUILD" in os.environ


def _is_worth_logging(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith(_UNUSED_FEATURES)


def _set_environment(offscreen: bool, density: float | None) -> None:
    os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1")
    # Kivy's own mode would take over the root logger and standard error.
    os.environ.setdefault("KIVY_LOG_MODE", "PYTHON")
    # The engine's matrices are small: more threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What a phone has, so that nothing comes to depend on Pillow.
    os.environ.update(KIVY_WINDOW="sdl2", KIVY_TEXT="sdl2", KIVY_IMAGE="sdl2")
    if offscreen:
        os.environ.update(SDL_VIDEODRIVER="offscreen", SDL_AUDIODRIVER="dummy", KIVY_CLIPBOARD="dummy")
    if density:
        os.environ.update(KIVY_METRICS_DENSITY=str(density), KIVY_DPI=str(160 * density))


def _set_config(size: tuple[int, int], density: float) -> None:
    from kivy.config import Config

    Config.set("kivy", "exit_on_escape", "0")  # Android's Back key arrives as Escape
    from kivy.clock import Clock

    Clock.max_iteration = 60  # widths go down through nested layouts, and heights come up, within one frame
    if on_phone():
        return
    Config.set("graphics", "width", round(size[0] * density))
    Config.set("graphics", "height", round(size[1] * density))
    # The default providers probe for touch devices, and leave a red dot at each right click.
    for provider in Config.options("input"):
        Config.remove_option("input", provider)
    Config.set("input", "mouse", "mouse,disable_multitouch")


def _why_no_window() -> str:
    missing = [package for library, package in _OPENGL_PACKAGES.items() if not find_library(library)]
    packages = " ".join([*missing, "libgl1-mesa-dri"])
    return f"No window could be opened. It needs OpenGL libraries: on Debian or Ubuntu, install {packages}."
