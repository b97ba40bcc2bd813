"""A few options side by side, of which one is chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from math import ceil
from typing import Generic, TypeVar

from kivy.metrics import dp

from mobile_app.kivy_app.theme import PALETTE
from mobile_app.kivy_app.widgets.cards import Column, Row, TapCard
from mobile_app.kivy_app.widgets.richtext import Text

T = TypeVar("T")

_MOST_ACROSS = 6  # any more would be narrower than a fingertip on a small phone
_PADDING = 14  # dp


class Tabs(Column, Generic[T]):
    def __init__(self, labels: Mapping[T, str], chosen: T, on_choice: Callable[[T], object] | None = None) -> None:
        super().__init__(spacing=dp(6))
        self.chosen, self._on_choice = chosen, on_choice
        self._labels = {option: Text(label, bold=True, align="center") for option, label in labels.items()}
        tabs = [
            TapCard(label, on_tap=partial(self._choose, option), padding=(dp(2), dp(_PADDING)))
            for option, label in self._labels.items()
        ]
        across = ceil(len(tabs) / ceil(len(tabs) / _MOST_ACROSS))
        self.add(*(Row(*tabs[first : first + across], spacing=dp(6)) for first in range(0, len(tabs), across)))
        for label in self._labels.values():
            label.bind(height=self._even_out)
        self._mark()

    def _even_out(self, *_: object) -> None:
        """When one label wraps, every tab grows with it."""
        tallest = max(label.height for label in self._labels.values())
        for label in self._labels.values():
            label.parent.padding = (dp(2), dp(_PADDING) + (tallest - label.height) / 2)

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
