"""A question, and the names by which its versions and its statistics are known."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from notions.plain import fingerprint

Kind = Literal["single", "multiple", "truefalse", "numeric", "short", "matching"]
Difficulty = Literal["easy", "medium", "hard"]
Order = Literal["shuffled", "written", "lettered"]  # lettered: as written, each choice after its letter

TYPED_KINDS = ("numeric", "short")


@dataclass(frozen=True)
class Choice:
    """An option to pick; in a typed question an accepted answer; in a matching one a prompt with its `match`."""

    text: str
    correct: bool = False
    feedback: str = ""
    match: str = ""
    pinned: bool = False  # keeps its place, as "all of the above" must

    # Ids come from the words alone, so a stored response keeps its meaning if the order or the key changes.
    @cached_property
    def id(self) -> str:
        return fingerprint(self.text, 8)

    @cached_property
    def match_id(self) -> str:
        return fingerprint(self.match, 8)


@dataclass(frozen=True)
class Question:
    id: str
    chapter: str
    kind: Kind
    text: str
    choices: tuple[Choice, ...]
    explanation: str = ""
    tolerance: float = 0.0
    difficulty: Difficulty = "medium"
    notions: tuple[str, ...] = ()  # none: the chapter's expected notions
    reserved: bool = False  # for tests; practice never draws it
    order: Order = "shuffled"
    sealed: bool = False  # for tests on the server's pages; no device is sent it

    def __post_init__(self) -> None:
        if self.sealed:
            object.__setattr__(self, "reserved", True)

    @cached_property
    def version(self) -> str:
        """`<key>.<whole>`: the first half changes with the key or the choices, the second with anything.

        Sealing or unsealing changes both, so an answer that devices could not read never comes to count on the server.
        """
        key = sorted((choice.text, choice.correct, choice.match) for choice in self.choices)
        whole = replace(self, tolerance=float(self.tolerance))
        seal = ["sealed"] if self.sealed else []
        return f"{fingerprint([self.kind, key, whole.tolerance, *seal], 8)}.{fingerprint(whole, 8)}"

    @property
    def item(self) -> str:
        return item_of(self.id, self.version)

    @property
    def guessing_floor(self) -> float:
        """The chance that a blind guess is right."""
        if self.kind in TYPED_KINDS:
            return 0.0
        if self.kind == "multiple":
            return 1 / ((1 << len(self.choices)) - 1)
        if self.kind == "matching":
            alike = Counter(choice.match for choice in self.choices).values()
            return math.prod(map(math.factorial, alike)) / math.factorial(len(self.choices))
        return sum(choice.correct for choice in self.choices) / len(self.choices)

    @property
    def texts(self) -> list[str]:
        """Every Markdown text of the question."""
        shown = [] if self.kind in TYPED_KINDS else [text for c in self.choices for text in (c.text, c.match)]
        return [text for text in (self.text, *shown, *(c.feedback for c in self.choices), self.explanation) if text]


def item_of(question: str, version: str) -> str:
    """The name that statistics are kept under. A wording fix keeps it; a new key or new choices do not."""
    return f"{question}@{version.partition('.')[0]}"
