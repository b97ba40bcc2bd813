"""Items that are put in order by picking them from the first to the last."""

from functools import partial
from typing import Any

from kivy.core.window import Keyboard, Window
from kivy.metrics import dp

from mobile_app.kivy_app.theme import PALETTE
from mobile_app.kivy_app.widgets.inputs import Callback, Input, OptionCard, Show
from mobile_app.kivy_app.widgets.page import keep_in_view
from mobile_app.kivy_app.widgets.richtext import caption
from mobile_app.screens.blocks import Order

_STEPS = {Keyboard.keycodes["up"]: -1, Keyboard.keycodes["down"]: 1, Keyboard.keycodes["tab"]: 1}


class Ordering(Input):
    """A picked item takes the next number and moves up to it. The arrow keys, Space and Enter serve too."""

    def __init__(self, block: Order, show: Show, on_change: Callback, on_submit: Callback) -> None:
        self._name, self._on_change, self._on_submit = block.name, on_change, on_submit
        self._placed: list[int] = []
        self._cursor: int | None = None  # the item that the keyboard is on
        self.items = [OptionCard(show(w), on_tap=partial(self._pick, n), letter="·") for n, w in enumerate(block.items)]
        for item in self.items:
            item.remove_widget(item.icon)
        super().__init__(caption(block.how_to_pick), *self.items, spacing=dp(8))
        Window.bind(on_key_down=self._press)  # weakly, so it ends with the widget

    @property
    def entered(self) -> dict[str, list[str]]:
        places = {item: [str(place)] for place, item in enumerate(self._placed, 1)}
        return {f"{self._name}-{item}": places.get(item, []) for item in range(len(self.items))}

    @property
    def _rows(self) -> list[int]:
        return self._placed + [item for item in range(len(self.items)) if item not in self._placed]

    def _pick(self, item: int) -> None:
        self._placed = (
            [each for each in self._placed if each != item] if item in self._placed else [*self._placed, item]
        )
        self.clear_widgets(self.items)
        self.add(*(self.items[each] for each in self._rows))
        self._tint()
        self._on_change()

    def _tint(self) -> None:
        for place, item in enumerate(self._rows, 1):
            card = self.items[item]
            card.letter.text = str(place) if item in self._placed else "·"
            card.select(item in self._placed, "")
            if item == self._cursor:
                card.border, card.fill = PALETTE.text, PALETTE.sunken

    def _press(self, _window: object, key: int, *_: Any) -> bool:
        if not self.get_root_window():
            return False
        rows = self._rows
        if key in _STEPS:
            self._cursor = rows[0 if self._cursor is None else (rows.index(self._cursor) + _STEPS[key]) % len(rows)]
        elif key == Keyboard.keycodes["spacebar"] and self._cursor is not None:
            self._pick(self._cursor)
            self._cursor = self._rows[min(len(self._placed), len(rows) - 1)]
        else:
            if is_enter := key == Keyboard.keycodes["enter"]:
                self._on_submit()
            return bool(is_enter)
        self._tint()
        keep_in_view(self.items[self._cursor])
        return True
