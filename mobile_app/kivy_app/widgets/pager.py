"""A long list, shown a page at a time so that it is as quick to draw as a short one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from kivy.graphics import PopMatrix, PushMatrix, Scale
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, TOUCH_TARGET, TYPE
from mobile_app.kivy_app.widgets.buttons import IconButton
from mobile_app.kivy_app.widgets.cards import Column, Row
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tiles import Action
from notions.language import _

T = TypeVar("T")


class Stepper(Row):
    """Words between two arrows. An arrow that leads nowhere is left out."""

    def __init__(self, words: Widget, on_previous: Action | None, on_next: Action | None) -> None:
        self.previous, self.next = _arrow(on_previous, -1), _arrow(on_next, 1)
        super().__init__(self.previous, words, self.next, spacing=0)


def _arrow(on_tap: Action | None, facing: int) -> Widget:
    """A chevron either way, since the Back arrow would be taken for a way out of the screen."""
    if not on_tap:
        return Widget(size_hint=(None, None), size=[dp(TOUCH_TARGET)] * 2)
    button, mirror = IconButton("chevron", on_tap), Scale(facing, 1, 1)
    button.canvas.before.insert(0, mirror)
    button.canvas.before.insert(0, PushMatrix())
    button.canvas.after.add(PopMatrix())
    button.bind(center=lambda _button, centre: setattr(mirror, "origin", centre))
    return button


class Paged(Column):
    """`draw` makes a page's widgets. It opens at the page that holds entry number `at`, counted from 0."""

    def __init__(
        self, entries: Sequence[T], size: int, draw: Callable[[Sequence[T]], list[Widget]], at: int = 0
    ) -> None:
        super().__init__(spacing=dp(8))
        self._count, self._size = len(entries), size
        self._draw: Callable[[int], list[Widget]] = lambda first: draw(entries[first : first + size])
        self._show(max(min(at, self._count - 1), 0) // size * size)

    def _show(self, first: int) -> None:
        self.first, last = first, min(first + self._size, self._count)
        self.clear_widgets()
        if self._count > self._size:
            words = _("{first} to {last} of {count}").format(first=first + 1, last=last, count=self._count)
            self.stepper = Stepper(
                Text(words, TYPE.caption, PALETTE.muted, align="center"),
                partial(self._show, first - self._size) if first else None,
                partial(self._show, last) if last < self._count else None,
            )
            self.add(self.stepper)
        self.add(*self._draw(first))
