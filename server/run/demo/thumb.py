"""Uses the web app as a student does, by what its page says, in any browser that can run a script."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from notions.errors import Refused
from server.run.demo.chromium import PageError

T = TypeVar("T")
_PATIENCE = 60  # seconds
# Each gives nothing until the app is there to take a tap, and has answered the one before.
_IDLE = "document.querySelector('main:not([aria-busy])')"
_SHOWN = "(selector) => [...document.querySelectorAll(selector)].filter((each) => each.getClientRects().length)"
_PRESS = """(selector, words) => {
  const says = (each) => `${each.innerText} ${each.ariaLabel}`.includes(words);
  const found = shown(selector).filter((each) => says(each) && !each.disabled);
  found.sort((one, other) => words && one.innerText.length - other.innerText.length)[0]?.click();
  return found.length;
}"""
_FILL = "(name, value) => shown(`[name='${name}']`).map((box) => (box.value = value)).length"
# Of each set of options: the one with those words, or else the first. In a box: a 1.
_ENTER = """(words) => {
  shown("#screen input:not([type])").forEach((box) => (box.value = "1"));
  shown("#screen .order [aria-pressed=false]").forEach((item) => item.click());
  return shown("#screen fieldset").map((set, number) => {
    const options = [...set.querySelectorAll("label")];
    const chosen = options.find((each) => each.innerText.trim() === words) ?? options[number % options.length];
    chosen.querySelector("input").checked = true;
    return chosen.innerText.trim();
  }).join() || "1";
}"""
_STORED = """() => new Promise((resolve) => indexedDB.open("cinq").onsuccess = ({ target: { result: database } }) => {
  database.transaction("files").objectStore("files").getAllKeys().onsuccess = ({ target }) => resolve(target.result);
  database.close();
})"""


class Tab(Protocol):
    def open(self, address: str) -> None: ...

    def evaluate(self, expression: str) -> Any:
        """Raises `PageError` if the page is not there."""


@dataclass(frozen=True)
class Answered:
    question: str
    entered: str
    correct: bool


class Thumb:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab

    def words(self, selector: str = "main") -> str:
        """At this moment, even if the app is busy."""
        return "\n".join(self.tab.evaluate(f"({_SHOWN})({json.dumps(selector)}).map((each) => each.innerText)"))

    def find(self, words: str) -> None:
        self.wait_until(lambda: words in self.words(), f"“{words}”")

    def tap(self, words: str = "", selector: str = "a, button") -> None:
        """Returns once the screen that follows has been drawn."""
        self.press(words, selector)
        self._run("() => true")

    def press(self, words: str = "", selector: str = "a, button") -> None:
        """The link or button with those words in it and the fewest others. With none, the main action."""
        self._run(_PRESS, selector if words else "[data-main]", words)

    def fill(self, **values: str) -> None:
        for name, value in values.items():
            self._run(_FILL, name, value)

    def enter(self, choice: str = "") -> str:
        """An answer, which is not yet given."""
        return str(self._run(_ENTER, choice))

    def answer(self, choice: str = "") -> Answered:
        """Leaves the feedback on the screen."""
        entered, question = self.enter(choice), self.words(".question")
        self.tap()
        if self.words("#now.error"):  # a near miss is asked for once more
            self.tap()
        self.wait_until(lambda: self.words(".verdict"), "the feedback")
        return Answered(question, entered, bool(self.words(".verdict.right")))

    def finish_quiz(self, *choices: str) -> list[Answered]:
        """From a question to the result."""
        given = []
        for choice in choices:
            given.append(self.answer(choice))
            self.give_up()
            self.tap()
        return given

    def give_up(self) -> None:
        """In place of a second try, where one is offered."""
        if "Show the answer" in self.words(".actions"):
            self.tap("Show the answer")

    def go_home(self) -> None:
        while self._run("() => shown('[data-back]').length + 1") > 1:
            self.tap("Go back", "[data-back]")

    def come_online(self) -> None:
        """The browser cannot know that a stopped server is back, so the app would wait for its next try."""
        self._run("() => dispatchEvent(new Event('online'))")

    def stored_files(self) -> set[str]:
        return {path.rpartition("/")[2] for path in self._run(_STORED)}

    def wait_until(self, condition: Callable[[], T], what: str) -> T:
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            with suppress(PageError):  # it is loading
                if found := condition():
                    return found
            time.sleep(0.01)
        raise Refused(f"The web app never showed {what}. It says: {self.words()}")

    def _run(self, function: str, *arguments: str) -> Any:
        call = f"{_IDLE} && ((shown) => ({function})(...{json.dumps(arguments)}))({_SHOWN})"
        return self.wait_until(lambda: self.tab.evaluate(call), f"what was wanted for {arguments}")
