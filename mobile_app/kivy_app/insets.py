"""How much of the window Android covers with its bars, a camera's cut-out and the soft keyboard.

Kivy cannot tell: with SDL2 its `keyboard_height` is always 0, and its "resize" mode does nothing. So Android is asked.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

_INSETS_API = 30  # the first Android that gives the keyboard's insets


class Insets(NamedTuple):
    """Pixels from each edge, in the order of a layout's padding."""

    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0


class AndroidInsets:
    """Call it for what is covered now. `java` is pyjnius's `autoclass`."""

    def __init__(self, java: Callable[[str], Any]) -> None:
        activity = java("org.kivy.android.PythonActivity").mActivity
        self._window = activity.getWindow().getDecorView()
        self._content = activity.findViewById(java("android.R$id").content)
        self._frame = java("android.graphics.Rect")()
        self._kinds = 0
        if java("android.os.Build$VERSION").SDK_INT >= _INSETS_API:
            kind = java("android.view.WindowInsets$Type")
            self._kinds = kind.systemBars() | kind.displayCutout() | kind.ime()

    def __call__(self) -> Insets:
        """Only the overlap counts: before Android 15 the system itself keeps the content clear of its bars."""
        left, top, right, bottom = _edges(self._content)
        clear_left, clear_top, clear_right, clear_bottom = self._clear_edges()
        overlaps = clear_left - left, clear_top - top, right - clear_right, bottom - clear_bottom
        return Insets(*(max(0, overlap) for overlap in overlaps))

    def _clear_edges(self) -> tuple[int, int, int, int]:
        if self._kinds and (insets := self._window.getRootWindowInsets()):
            covered = insets.getInsets(self._kinds)
            left, top, right, bottom = _edges(self._window)
            return left + covered.left, top + covered.top, right - covered.right, bottom - covered.bottom
        self._window.getWindowVisibleDisplayFrame(self._frame)
        return self._frame.left, self._frame.top, self._frame.right, self._frame.bottom


def _edges(view: Any) -> tuple[int, int, int, int]:
    corner = [0, 0]
    view.getLocationOnScreen(corner)  # pyjnius copies the array back into the list
    left, top = corner
    return left, top, left + view.getWidth(), top + view.getHeight()
