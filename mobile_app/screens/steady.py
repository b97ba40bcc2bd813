"""A screen that is not upset by a double tap."""

import time
from typing import Any

from mobile_app.navigation import Screen

_DOUBLE_TAP = 0.35  # seconds


class SteadyScreen(Screen):
    """It ignores a touch that comes just after it has changed, which was meant for what stood there before."""

    _changed_at = 0.0

    def hold(self) -> None:
        self._changed_at = time.time()  # the clock that Kivy stamps touches with

    def on_touch_down(self, touch: Any) -> bool:
        return abs(touch.time_start - self._changed_at) < _DOUBLE_TAP or bool(super().on_touch_down(touch))
