"""Containers as high as their content: plain columns and rows, and rounded cards."""

from collections.abc import Callable
from typing import Any

from kivy.graphics import Color, SmoothRoundedRectangle
from kivy.metrics import dp
from kivy.properties import ColorProperty
from kivy.uix.behaviors import ButtonBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import GAP, MARGIN, PALETTE, RADIUS, TOUCH_TARGET, Colour


def unsized(options: dict[str, Any]) -> dict[str, Any]:
    """A widget starts with no size and is not laid out until it has a width, so that text is wrapped just once."""
    stretches = options.get("size_hint_x", options.get("size_hint", (1, 1))[0]) is not None
    return {"width": 0, "height": 0} | options if stretches and "size" not in options else options


class Column(BoxLayout):
    """Widgets one under another; each needs a height of its own."""

    def __init__(self, *content: Widget, **kwargs: Any) -> None:
        super().__init__(**{"orientation": "vertical", "spacing": dp(GAP), "size_hint_y": None} | unsized(kwargs))
        self.bind(minimum_height=self._fit)
        self._fit()
        self.add(*content)

    def add(self, *content: Widget) -> None:
        for widget in content:
            self.add_widget(widget)

    def do_layout(self, *_: object) -> None:
        if self.width > 0:
            super().do_layout()

    def _fit(self, *_: object) -> None:
        self.height = self.minimum_height


class Row(Column):
    """Widgets side by side, with their middles level."""

    def __init__(self, *content: Widget, **kwargs: Any) -> None:
        super().__init__(*content, orientation="horizontal", **kwargs)

    def add_widget(self, widget: Widget, *args: Any, **kwargs: Any) -> None:
        widget.pos_hint = widget.pos_hint or {"center_y": 0.5}
        super().add_widget(widget, *args, **kwargs)


class Card(Column):
    """A column on a rounded ground. `fill` and `border` can be changed at any time."""

    fill = ColorProperty()
    border = ColorProperty()

    def __init__(self, *content: Widget, **kwargs: Any) -> None:
        super().__init__(*content, **{"padding": dp(MARGIN), "fill": PALETTE.surface, "border": PALETTE.line} | kwargs)
        with self.canvas.before:
            self._edge_colour, self._edge = Color(), SmoothRoundedRectangle(radius=[dp(RADIUS)])
            self._ground_colour, self._ground = Color(), SmoothRoundedRectangle(radius=[dp(RADIUS - 1)])
        self.bind(pos=self._place, size=self._place, fill=self._tint, border=self._tint)
        self._place()
        self._tint()

    def _colours(self) -> tuple[Colour, Colour]:
        """The fill and the border as they show now."""
        return self.fill, self.border

    def _tint(self, *_: object) -> None:
        self._ground_colour.rgba, self._edge_colour.rgba = self._colours()

    def _place(self, *_: object) -> None:
        x, y, width, height = (round(length) for length in (*self.pos, *self.size))
        edge = round(dp(1.25))
        self._edge.pos, self._edge.size = (x, y), (width, height)
        self._ground.pos, self._ground.size = (x + edge, y + edge), (width - 2 * edge, height - 2 * edge)


class TapCard(ButtonBehavior, Card):
    """A card that calls `on_tap`, whatever it holds. Disabled, it keeps its colours and does nothing."""

    def __init__(self, *content: Widget, on_tap: Callable[[], object] | None = None, **kwargs: Any) -> None:
        super().__init__(**{"padding": (dp(MARGIN), dp(GAP + 2))} | kwargs)
        self.action = on_tap
        self.bind(state=self._tint, disabled=self._tint)
        self.add(*content)

    def on_release(self) -> None:
        if self.action:
            self.action()

    def _colours(self) -> tuple[Colour, Colour]:
        return (PALETTE.primary_soft, PALETTE.primary) if self.state == "down" and self.action else super()._colours()

    def _fit(self, *_: object) -> None:
        self.height = max(self.minimum_height, dp(TOUCH_TARGET))
