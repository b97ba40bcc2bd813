"""A screen that is not upset by a double tap."""

import time
from typing import Any

from kivy.clock import Clock

from mobile_app.kivy_app.navigation import Screen

_DOUBLE_TAP = 0.35  # seconds


class SteadyScreen(Screen):
    """It ignores a touch that comes just after it has changed, which was meant for what stood there before."""

    _changed_at = 0.0

    def hold(self) -> None:
        self._stamp()
        Clock.schedule_once(self._stamp)  # again once it is drawn, which takes a slow phone a while

    def on_parent(self, *_: object) -> None:
        self.hold()

    def on_touch_down(self, touch: Any) -> bool:
        too_soon = touch.time_start < self._changed_at + _DOUBLE_TAP
        clock_set_back = time.time() < self._changed_at
        return (too_soon and not clock_set_back) or bool(super().on_touch_down(touch))

    def _stamp(self, *_: object) -> None:
        self._changed_at = time.time()  # the clock that Kivy stamps touches with
