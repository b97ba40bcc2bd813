"""A page that shows a screen, and then each later state of it. What has not changed stays as it is."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from kivy.clock import Clock
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.drawing import Painter
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.widgets.buttons import IconButton, PrimaryButton
from mobile_app.kivy_app.widgets.cards import Column, Row
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.page import Page
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.screens.blocks import Action, Block, Button, Field, Marked, Screen, Trail, some
from mobile_app.screens.commands import Entered
from mobile_app.screens.places import Back, Place

_DOUBLE_TAP = 0.35  # seconds
_TICK, _HURRY = 0.25, 60.0
_TITLE_LINES = 4  # outside a quiz, whose question needs the room
Drawn = list[tuple[Block, Widget]]


class ScreenPage(Page):
    """It ignores a touch that comes just after it has changed, which was meant for what stood there before."""

    def __init__(self, act: Callable[[Action, Entered], object], *, can_go_back: bool) -> None:
        self._act, self._changed_at, self._deadline = act, 0.0, 0.0
        super().__init__("", (lambda: self.act(Back())) if can_go_back else None)
        self.screen, self._place_shown = Screen("", ()), Place()
        self._painter = Painter(self.act, self._follow_inputs, self._submit)
        self._body: Drawn = []
        self._actions: Drawn = []
        self.corner: IconButton | None = None
        self._problem, self._countdown = Text(color=PALETTE.wrong), Text("", TYPE.caption, bold=True)
        self._dial = Icon("clock", side=20)
        self._ticking = Clock.create_trigger(self.tick, _TICK, interval=True)

    @property
    def inputs(self) -> list[Any]:
        return [widget for _block, widget in self._body if hasattr(widget, "is_ready")]

    def act(self, action: Action) -> None:
        entered = {name: values for each in self.inputs for name, values in each.entered.items()}
        self._act(action, entered)

    def show(self, screen: Screen, place: Place) -> None:
        before, moved = self.screen, place != self._place_shown
        self._problem.text = screen.problem
        if screen.timer:
            self._deadline = time.monotonic() + screen.timer.seconds
        if screen == before and not moved:
            return
        self.title.most_lines = 1 if self._dial.parent else 2 if screen.stands_alone else _TITLE_LINES
        self.screen, self._place_shown, self.title.text = screen, place, screen.title
        kept = [each for each in self._body if not (moved and isinstance(each[0], Field))]
        self._body = self._fill(self.body, screen.body, kept)
        self._actions = self._fill(self.bottom, some(screen.verdict, *screen.actions), self._actions)
        if screen.problem:
            self.bottom.add_widget(self._problem, len(self.bottom.children))
        self._fill_bar(screen)
        self._follow_inputs(keeping_problem=True)
        if moved or (screen.summary, screen.newest, screen.verdict) != (before.summary, before.newest, before.verdict):
            self.hold()
            self._scroll(screen)

    def hold(self) -> None:
        self._stamp()
        Clock.schedule_once(self._stamp)  # again once it is drawn, which takes a slow phone a while

    def on_parent(self, *_: object) -> None:
        self.hold()

    def on_touch_down(self, touch: Any) -> bool:
        too_soon = touch.time_start < self._changed_at + _DOUBLE_TAP
        clock_set_back = time.time() < self._changed_at
        return (too_soon and not clock_set_back) or bool(super().on_touch_down(touch))

    def tick(self, *_: object) -> None:
        if not ((timer := self.screen.timer) and self.get_root_window()):
            self._ticking.cancel()
            return
        left = self._deadline - time.monotonic()
        self._countdown.text = timer.at(left)
        self._countdown.color = self._dial.color = PALETTE.wrong if left <= _HURRY else PALETTE.primary
        if left <= 0:
            self._deadline += _TICK
            self.act(timer.action)

    def _stamp(self, *_: object) -> None:
        self._changed_at = time.time()  # the clock that Kivy stamps touches with

    def _fill(self, column: Column, blocks: Sequence[Block], earlier: Drawn) -> Drawn:
        """A widget that stays is not taken out and put back, which would cost it the keyboard."""
        spare, drawn = list(earlier), []
        for block in blocks:
            same = next((n for n, (old, _widget) in enumerate(spare) if old == block), None)
            drawn.append((block, self._painter.draw(block)) if same is None else spare[same])
            spare = spare if same is None else spare[same + 1 :]
        wanted = [widget for _block, widget in drawn]
        for gone in [widget for widget in column.children if widget not in wanted]:
            column.remove_widget(gone)
        for number, widget in enumerate(wanted):
            if not widget.parent:
                column.add_widget(widget, len(column.children) - number)
        return drawn

    def _fill_bar(self, screen: Screen) -> None:
        if screen.corner and (action := screen.corner.action) and not self.corner:
            self.corner = IconButton(screen.corner.icon, lambda: self.act(action))
            self.bar.add(self.corner)
            self._set_margins()
        if screen.timer and not self._dial.parent:
            self.title.most_lines = 1
            self.bar.remove_widget(self.title)
            self.bar.add(Column(self.title, Row(self._dial, self._countdown, spacing=dp(6)), spacing=0))
        if screen.timer:
            self._countdown.text = screen.timer.at(screen.timer.seconds)
            self._ticking()

    def _scroll(self, screen: Screen) -> None:
        """Feedback shows the missed answer and, if there is room, its explanation. A map shows its focus."""
        rows = [row for block, widget in self._body if isinstance(block, Trail) for row in widget.rows]
        missed = [widget for block, widget in self._body if isinstance(block, Marked) and block.was_missed][:1]
        if screen.newest:
            self.keep_in_view(*(widget for _block, widget in self._body[screen.body.index(screen.newest) :]))
        elif not (screen.verdict or missed):
            self.scroll.scroll_y = 1
            self.keep_in_view(*(row for row in rows if hasattr(row, "node") and row.node.in_focus))
        else:
            last = next(widget for block, widget in reversed(self._body) if not isinstance(block, Button))
            self.keep_in_view(*missed, last)

    def _follow_inputs(self, *, keeping_problem: bool = False) -> None:
        is_ready = all(each.is_ready for each in self.inputs)
        for button in self.bottom.walk(restrict=True):
            if isinstance(button, PrimaryButton):
                button.disabled = not (button.action and is_ready)
        if not keeping_problem:
            self._problem.text = ""

    def _submit(self) -> None:
        if (main := self.screen.main) and main.action and all(each.is_ready for each in self.inputs):
            self.act(main.action)
