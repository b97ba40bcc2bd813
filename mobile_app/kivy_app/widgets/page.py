"""The frame of every screen: a top bar, a column that scrolls, and the main action kept in reach."""

import gc
from collections.abc import Callable, Iterator
from typing import Any

from kivy.clock import Clock
from kivy.effects.scroll import ScrollEffect
from kivy.graphics import Color, Rectangle
from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import COLUMN_WIDTH, GAP, MARGIN, PALETTE, TOUCH_TARGET, TYPE
from mobile_app.kivy_app.widgets.buttons import IconButton
from mobile_app.kivy_app.widgets.cards import Column, Row, unsized
from mobile_app.kivy_app.widgets.richtext import Text

_LEAST_HEIGHT_WITH_BAR = 240  # dp; a keyboard leaves less on a phone held on its side
_READING_PAUSE = 0.4  # seconds

_collect_garbage = Clock.create_trigger(lambda _: gc.collect(), _READING_PAUSE, release_ref=False)
# The pause counts from the next frame: a slow phone spends all of it on building the page.
_start_pause = Clock.create_trigger(_collect_garbage, release_ref=False)


def _collect_while_reading(*_: object) -> None:
    """Discarded widgets are all cycles. Left to pile up, they would be collected in the middle of some later tap."""
    _collect_garbage.cancel()
    _start_pause()


class Page(BoxLayout):
    """Content goes in `body` and the main action in `bottom`, which takes no room while it is empty."""

    def __init__(self, title: str = "", on_back: Callable[[], object] | None = None, **kwargs: Any) -> None:
        super().__init__(orientation="vertical", **unsized(kwargs))
        self.title = Text(title, TYPE.heading, bold=True, most_lines=2)
        self.back = IconButton("back", on_back) if on_back else None
        self.bar = Row(*filter(None, [self.back]), self.title, spacing=dp(4))
        self.body = Column()
        self.bottom = Column(spacing=dp(4))
        self.scroll = ScrollView(
            width=0, do_scroll_x=False, effect_cls=ScrollEffect, bar_width=dp(3), bar_inactive_color=PALETTE.line
        )
        self.scroll.add_widget(self.body)
        for part in (self.bar, self.scroll, self.bottom):
            self.add_widget(part)
        with self.bottom.canvas.before:
            Color(*PALETTE.line)
            self._divider, self._upper_divider = Rectangle(), Rectangle(size=(0, 0))
        self.bind(width=self._set_margins)
        self.bottom.bind(children=self._set_margins, pos=self._place_divider, size=self._place_divider)
        self.body.bind(height=self._place_divider)
        self.scroll.bind(scroll_y=self._place_divider, size=self._place_divider)
        self._set_margins()
        self._scrolled = 0.0  # pixels from the top
        self._hidden_when_placed = self._room = 0.0
        self._watched: tuple[Widget, ...] = ()
        self._show_watched_soon = Clock.create_trigger(self._show_watched)
        self._note_place_soon = Clock.create_trigger(self._note_place)
        self.scroll.bind(scroll_y=self._note_place, height=self._follow_room)
        self.body.bind(height=self._keep_place, children=_collect_while_reading)
        self.bind(height=self._fit_bar, parent=_collect_while_reading)

    def do_layout(self, *_: object) -> None:
        if self.width > 0:
            super().do_layout()

    def add(self, *content: Widget) -> None:
        self.body.add(*content)

    def set_actions(self, *actions: Widget) -> None:
        self.bottom.clear_widgets()
        self.bottom.add(*actions)

    def keep_in_view(self, *content: Widget) -> None:
        """Scrolls to these, and again if the keyboard takes their room. If they do not all fit, their top shows."""
        self._watched = content
        self._show_watched_soon()

    @property
    def left_to_scroll(self) -> float:
        return float(self.scroll.scroll_y * self._hidden_height)

    @property
    def _hidden_height(self) -> float:
        return float(max(0, self.body.height - self.scroll.height))

    def _show_watched(self, *_: object) -> None:
        if shown := [widget for widget in self._watched if self.body in _ancestors(widget)]:
            top = self.body.height - max(widget.y + widget.height for widget in shown) - dp(GAP)
            bottom = self.body.height - min(widget.y for widget in shown) + dp(GAP)
            self._scrolled = max(0, min(top, max(self._scrolled, bottom - self.scroll.height)))
            self._keep_place()

    def _note_place(self, *_: object) -> None:
        if self._hidden_height == self._hidden_when_placed:
            self._scrolled = (1 - self.scroll.scroll_y) * self._hidden_height

    def _keep_place(self, *_: object) -> None:
        """Kivy keeps the share that is scrolled, so the content would jump whenever it grew."""
        hidden = self._hidden_height
        self.scroll.scroll_y = max(0, 1 - self._scrolled / hidden) if hidden else 1
        self.scroll._update_effect_bounds()  # or the next drag would start from the old place
        self._hidden_when_placed = hidden
        # Not at once: content that is built anew is short for a moment, until its text has wrapped.
        self._note_place_soon()

    def _follow_room(self, _scroll: object, room: float) -> None:
        if room < self._room:
            self._show_watched_soon()
        self._room = room
        self._keep_place()

    def _fit_bar(self, *_: object) -> None:
        if self.height < dp(_LEAST_HEIGHT_WITH_BAR):
            self.remove_widget(self.bar)
        elif not self.bar.parent:
            self.add_widget(self.bar, index=len(self.children))

    def _set_margins(self, *_: object) -> None:
        side = max(dp(MARGIN), round((self.width - dp(COLUMN_WIDTH)) / 2))
        # The back arrow lines up with the content, so its larger touch target reaches into the margin.
        left = side - dp(GAP) if self.back else side
        above = dp(6 if len(self.bar.children) > 1 else 6 + (TOUCH_TARGET - 28) / 2)  # as high without a button
        self.bar.padding = (left, above, side, above)
        self.body.padding = (side, dp(4), side, dp(MARGIN))
        self.bottom.padding = (side, dp(GAP) if self.bottom.children else 0)

    def _place_divider(self, *_: object) -> None:
        """A line over the action and one under the bar, only where content runs on beneath them."""
        runs_on = self.body.height > self.height - self.bar.height - self.bottom.height
        thickness = dp(1) if runs_on and self.bottom.children else 0
        self._divider.pos = (self.bottom.x, self.bottom.y + self.bottom.height - thickness)
        self._divider.size = (self.bottom.width, thickness)
        self._upper_divider.pos = (self.x, self.scroll.y + self.scroll.height)
        self._upper_divider.size = (self.width, dp(1) if self._hidden_height - self.left_to_scroll > 1 else 0)


def page_of(widget: Widget) -> Page | None:
    return next((ancestor for ancestor in _ancestors(widget) if isinstance(ancestor, Page)), None)


def keep_in_view(*content: Widget) -> None:
    if page := page_of(content[0]):
        page.keep_in_view(*content)


def _ancestors(widget: Widget) -> Iterator[Widget]:
    while isinstance(widget := widget.parent, Widget):
        yield widget
