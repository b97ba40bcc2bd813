"""The frame of every screen: a top bar, a column that scrolls, and the main action kept in reach."""

from collections.abc import Callable
from typing import Any

from kivy.effects.scroll import ScrollEffect
from kivy.graphics import Color, Rectangle
from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from mobile_app.theme import COLUMN_WIDTH, GAP, MARGIN, PALETTE, TOUCH_TARGET, TYPE
from mobile_app.widgets.buttons import IconButton
from mobile_app.widgets.cards import Column, Row
from mobile_app.widgets.richtext import Text


class Page(BoxLayout):
    """Content goes in `body` and the main action in `bottom`, which takes no room while it is empty."""

    def __init__(self, title: str = "", on_back: Callable[[], object] | None = None, **kwargs: Any) -> None:
        super().__init__(orientation="vertical", **kwargs)
        self.title = Text(title, TYPE.heading, bold=True)
        self.back = IconButton("back", on_back) if on_back else None
        self.bar = Row(*filter(None, [self.back]), self.title, spacing=dp(4))
        self.body = Column()
        self.bottom = Column(spacing=dp(4))
        self.scroll = ScrollView(
            do_scroll_x=False, effect_cls=ScrollEffect, bar_width=dp(3), bar_inactive_color=PALETTE.line
        )
        self.scroll.add_widget(self.body)
        for part in (self.bar, self.scroll, self.bottom):
            self.add_widget(part)
        with self.bottom.canvas.before:
            Color(*PALETTE.line)
            self._divider = Rectangle()
        self.bind(width=self._set_margins)
        self.bottom.bind(children=self._set_margins, pos=self._place_divider, size=self._place_divider)
        self.body.bind(height=self._place_divider)
        self._set_margins()

    def add(self, *content: Widget) -> None:
        self.body.add(*content)

    def set_actions(self, *actions: Widget) -> None:
        self.bottom.clear_widgets()
        self.bottom.add(*actions)

    def _set_margins(self, *_: object) -> None:
        side = max(dp(MARGIN), round((self.width - dp(COLUMN_WIDTH)) / 2))
        # The back arrow lines up with the content, so its larger touch target reaches into the margin.
        left, above = (side - dp(GAP), dp(6)) if self.back else (side, dp(6 + (TOUCH_TARGET - 28) / 2))
        self.bar.padding = (left, above, side, above)
        self.body.padding = (side, dp(4), side, dp(MARGIN))
        self.bottom.padding = (side, dp(GAP) if self.bottom.children else 0)

    def _place_divider(self, *_: object) -> None:
        """A line over the action, only where content runs on under it."""
        runs_on = self.body.height > self.height - self.bar.height - self.bottom.height
        thickness = dp(1) if runs_on and self.bottom.children else 0
        self._divider.pos = (self.bottom.x, self.bottom.y + self.bottom.height - thickness)
        self._divider.size = (self.bottom.width, thickness)
