"""A few options side by side, of which one is chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from math import ceil
from typing import Generic, TypeVar

from kivy.metrics import dp

from mobile_app.theme import PALETTE
from mobile_app.widgets.cards import Column, Row, TapCard
from mobile_app.widgets.richtext import Text

T = TypeVar("T")

_MOST_ACROSS = 6  # any more would be narrower than a fingertip on a small phone


class Tabs(Column, Generic[T]):
    def __init__(self, labels: Mapping[T, str], chosen: T, on_choice: Callable[[T], object] | None = None) -> None:
        super().__init__(spacing=dp(6))
        self.chosen, self._on_choice = chosen, on_choice
        self._labels = {option: Text(label, bold=True, align="center") for option, label in labels.items()}
        tabs = [
            TapCard(label, on_tap=partial(self._choose, option), padding=(dp(2), dp(14)))
            for option, label in self._labels.items()
        ]
        across = ceil(len(tabs) / ceil(len(tabs) / _MOST_ACROSS))
        self.add(*(Row(*tabs[first : first + across], spacing=dp(6)) for first in range(0, len(tabs), across)))
        self._mark()

    def _choose(self, option: T) -> None:
        self.chosen = option
        self._mark()
        if self._on_choice:
            self._on_choice(option)

    def _mark(self) -> None:
        for option, label in self._labels.items():
            chosen = option == self.chosen
            label.color = PALETTE.on_primary if chosen else PALETTE.text
            label.parent.fill = PALETTE.primary if chosen else PALETTE.surface
            label.parent.border = PALETTE.primary if chosen else PALETTE.outline
