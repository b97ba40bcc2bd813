"""A list of hundreds of rows, which builds them only as they are about to be scrolled into view."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from kivy.clock import Clock
from kivy.uix.widget import Widget

from mobile_app.kivy_app.widgets.cards import Column
from mobile_app.kivy_app.widgets.page import page_of

FIRST_ROWS, ROWS_PER_FRAME = 10, 3


class LongList(Column):
    """Give it a generator, as in `LongList(link(c.title, …) for c in chapters)`, and put it last in a page."""

    def __init__(self, rows: Iterable[Widget], **kwargs: Any) -> None:
        self._rows = iter(rows)
        super().__init__(*islice(self._rows, FIRST_ROWS), **kwargs)
        self._grow_soon = Clock.create_trigger(self._grow)
        self._page: Any = None
        self.bind(size=self._grow_soon)

    def _grow(self, *_: object) -> None:
        page = page_of(self)
        if page and page is not self._page:
            self._page = page
            page.scroll.bind(scroll_y=self._grow_soon, height=self._grow_soon)
        # Not from where the rows are drawn, which lags a jump by a frame.
        if page and page.left_to_scroll < page.height:
            self.add(*islice(self._rows, ROWS_PER_FRAME))
