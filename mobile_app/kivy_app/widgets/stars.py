"""The stars of a celebration."""

from kivy.animation import Animation
from kivy.metrics import dp
from kivy.uix.widget import Widget
from kivy.utils import platform

from mobile_app.kivy_app.theme import PALETTE
from mobile_app.kivy_app.widgets.cards import Row
from mobile_app.kivy_app.widgets.icons import Icon

_SIDES = 32, 56, 32  # dp
_APART, _GROWING = 0.15, 0.5  # seconds


def may_move() -> bool:
    """Android says whether its owner has removed animations. No other system can be asked, so there nothing moves."""
    if platform != "android":
        return False
    from jnius import autoclass

    resolver = autoclass("org.kivy.android.PythonActivity").mActivity.getContentResolver()
    return bool(autoclass("android.provider.Settings$Global").getFloat(resolver, "animator_duration_scale", 1.0))


class Stars(Row):
    """They grow once, one after another, in a row whose height stays the same."""

    def __init__(self) -> None:
        stars = [Icon("star", PALETTE.right, side) for side in _SIDES]
        super().__init__(*stars, Widget(size_hint_y=None, height=dp(max(_SIDES))), spacing=dp(4))
        for number, star in enumerate(stars if may_move() else (), 1):
            growing = Animation(size=tuple(star.size), duration=_GROWING, transition="out_back")
            star.size = 0, 0
            (Animation(duration=number * _APART) + growing).start(star)
