"""Uses the running app as a person would: it finds words on the screen and touches them."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kivy.base import EventLoop
from kivy.core.window import Window
from kivy.input.motionevent import MotionEvent
from kivy.uix.widget import Widget

from mobile_app.device.visit import Visit
from mobile_app.kivy_app.app import CinqApp
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.inputs import Pairing, Typing
from mobile_app.kivy_app.widgets.long_list import LongList
from mobile_app.kivy_app.widgets.ordering import Ordering
from mobile_app.kivy_app.widgets.richtext import RichText
from mobile_app.screens.places import Place
from mobile_app.screens.studying.quiz import posed, ticket
from notions.course.grading import Response
from notions.course.richtext import plain_text
from notions.quiz.sitting import Sitting

_PATIENCE = 20.0  # seconds
_PAUSE = 1.0  # seconds that a person takes between taps; a touch is stamped that much later rather than waited for
_DOUBLE_TAP = 0.15  # seconds between its two touches


class Stuck(Exception):
    """What was expected did not show."""


class _Touch(MotionEvent):
    def __init__(self, x: float, y: float) -> None:
        super().__init__("finger", 1, (x / (Window.width - 1), y / (Window.height - 1)), is_touch=True, type_id="touch")

    def depack(self, place: tuple[float, float]) -> None:
        self.sx, self.sy = place
        self.profile = ["pos"]
        super().depack(place)


class Finger:
    """Starts the app and draws its frames, until the end of a `with` block."""

    def __init__(self, app: CinqApp) -> None:
        self.app = app
        app.root = app.build()
        Window.add_widget(app.root)
        self.settle()

    def __enter__(self) -> "Finger":
        return self

    def __exit__(self, *_: object) -> None:
        self.app.dispatch("on_stop")
        Window.release_all_keyboards()
        Window.remove_widget(self.app.root)

    @property
    def screen(self) -> Any:
        return self.app.page

    @property
    def place(self) -> Place:
        return self.app.student.history.top.place

    @property
    def visit(self) -> Visit:
        if not self.app.student.visit:
            raise Stuck("Nobody is signed in.")
        return self.app.student.visit

    @property
    def sitting(self) -> Sitting:
        if not (sitting := self.visit.study().sitting(getattr(self.place, "sitting", ""))):
            raise Stuck("No sitting is on the screen.")
        return sitting

    def field(self, name: str) -> TextField:
        return next(each.field for each in self.screen.inputs if isinstance(each, Typing) and name in each.entered)

    def back(self) -> None:
        self.tap(self.screen.back)

    def wait_for_the_engine(self) -> None:
        self.wait_until(lambda: self.visit.course in self.visit.prepared, "the engine")

    def settle(self) -> None:
        for _ in range(3):
            EventLoop.idle()

    def words(self) -> list[str]:
        return [words for words, _ in self._texts()]

    def wait_until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise Stuck(f"Gave up waiting for {what}. The screen says: {' | '.join(self.words())}")
            EventLoop.idle()
            time.sleep(0.005)
        self.settle()

    def find(self, words: str) -> Widget:
        """Waits for a text that holds `words`. One that is just those words wins."""
        self.wait_until(lambda: self._sees(words), f"“{words}”")
        return min(((text, widget) for text, widget in self._texts() if words in text), key=lambda hit: len(hit[0]))[1]

    def tap(self, target: str | Widget, *, twice: bool = False) -> None:
        widget = self.find(target) if isinstance(target, str) else target
        scroll = self.screen.scroll
        if self.screen.body.height > scroll.height and any(
            each is widget for each in self.screen.body.walk(restrict=True)
        ):
            scroll.scroll_to(widget, animate=False)
            self.settle()
        if isinstance(target, str) and not widget.get_root_window():  # the screen was drawn anew meanwhile
            self.tap(target, twice=twice)
            return
        place = widget.to_window(*widget.center)
        self.touch(place)
        if twice:
            began = time.time()
            self.settle()
            self.touch(place, began + _DOUBLE_TAP - time.time())
        # A scroll view holds a tap back for a moment, in case it turns into a drag.
        self.wait_until(
            lambda: not any(getattr(w, "state", "") == "down" for w in self.app.root.walk()), "the tap to end"
        )

    def touch(self, place: tuple[float, float], delay: float = _PAUSE) -> None:
        touch = _Touch(*place)
        touch.time_start += delay
        for phase in ("begin", "end"):
            EventLoop.post_dispatch_input(phase, touch)

    def type(self, field: TextField | str, text: str) -> None:
        field = self.field(field) if isinstance(field, str) else field
        self.tap(field)
        field.input.select_all()
        Window.dispatch("on_textinput", text)
        self.settle()

    def sign_in(self, address: str, username: str, password: str) -> None:
        for name, text in (("address", address), ("username", username), ("password", password)):
            self.type(self.field(name), text)
        self.tap("Sign in")

    def give(self, response: Response) -> None:
        """Enters a response to the question on the screen, without checking it."""
        sitting, study = self.sitting, self.visit.study()
        entry = posed(study, sitting, sitting.question).entry(ticket(study, sitting, sitting.question.item), response)
        for widget in self.screen.inputs:
            values = [value for name in widget.entered for value in entry[name]]
            if isinstance(widget, Ordering):
                for item in sorted(range(len(values)), key=list(map(int, values)).__getitem__):
                    self.tap(widget.items[item])
                continue
            for value in values:
                if isinstance(widget, Typing):
                    self.type(widget.field, value)
                else:
                    self.tap(widget.matches[value] if isinstance(widget, Pairing) else widget.options[value])

    def screenshot(self, path: Path) -> None:
        self.settle()
        Window.dispatch("on_draw")
        Path(Window.screenshot(str(path))).replace(path)

    def _sees(self, words: str) -> bool:
        """If not, it scrolls a little way down a long list, which then builds more rows."""
        if any(words in text for text in self.words()):
            return True
        if any(isinstance(widget, LongList) for widget in self.screen.body.walk(restrict=True)):
            scroll = self.screen.scroll
            scroll.scroll_y = max(0, scroll.scroll_y - scroll.height / 4 / max(self.screen.body.height, 1))
        return False

    def _texts(self) -> list[tuple[str, RichText]]:
        return [(plain_text(w.document), w) for w in self.app.root.walk() if isinstance(w, RichText)]
