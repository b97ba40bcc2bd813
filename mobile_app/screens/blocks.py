"""What a screen is made of. Kivy and the templates each know how to draw these, and nothing else."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from mobile_app.screens.commands import Command
from mobile_app.screens.icons import IconName
from mobile_app.screens.places import Place, ToChapters

if TYPE_CHECKING:  # the engine is slow to load, and a kept home screen is drawn without it
    from notions.course.release import Release

Action = Place | Command
Tone = Literal["plain", "main", "right", "wrong", "muted"]
Sign = Literal["mastered", "learning", "ready", "later", "no quiz"]  # a chapter's, on the map
T = TypeVar("T")
# On a keypad: the keys that do more than type their own sign.
ERASE, MORE, LETTERS, TIMES_TEN = "\b", "\t", "\r", "⏨"


def some(*entries: T | Literal[False, "", 0] | None) -> tuple[T, ...]:
    """Leaves out what is absent, so that a screen can be written as one list with conditions in it."""
    return tuple(entry for entry in entries if entry)


@dataclass(frozen=True)
class Block:
    pass


@dataclass(frozen=True)
class Text(Block):
    words: str
    style: Literal["body", "caption", "tags", "heading"] = "body"
    sign: Sign | None = None


@dataclass(frozen=True)
class Passage(Block):
    """A course's own Markdown, from a chapter's questions or lessons."""

    release: "Release"
    chapter: str
    source: str
    style: Literal["body", "question", "lesson", "explanation"] = "body"


Words = str | Passage


@dataclass(frozen=True)
class Button(Block):
    label: str
    action: Action | None  # None while it cannot be used
    main: bool = False


@dataclass(frozen=True)
class Link(Block):
    """A card that leads somewhere or, without an action, only tells."""

    title: str
    action: Action | None = None
    details: tuple[Block, ...] = ()
    icon: IconName = ""
    kicker: str = ""
    marked: bool = False
    language: str = ""  # of the title, where it is the course's


@dataclass(frozen=True)
class Banner(Block):
    """What a screen is about, in large."""

    title: str
    words: str = ""
    kicker: str = ""
    action: Action | None = None
    details: tuple[Block, ...] = ()
    icon: IconName = ""
    language: str = ""
    is_festive: bool = False  # it has stars, which move once unless the student's device asks for stillness


@dataclass(frozen=True)
class Group(Block):
    """A list may be long, so it comes last or before a pager. Tiles are links that stand side by side."""

    layout: Literal["card", "list", "row", "tiles"]
    blocks: tuple[Block, ...]
    is_new: bool = False  # it has just been added to a screen, so it is brought into view


@dataclass(frozen=True)
class Meter(Block):
    share: float
    words: str
    tone: Tone = "main"


@dataclass(frozen=True)
class Steps(Block):
    tones: tuple[Tone, ...]
    words: str = ""


@dataclass(frozen=True)
class Verdict(Block):
    tone: Tone
    words: str

    @property
    def icon(self) -> IconName:
        return "tick" if self.tone == "right" else "cross" if self.tone == "wrong" else "minus"


@dataclass(frozen=True)
class Ticks(Block):
    verdicts: tuple[Verdict, ...]


@dataclass(frozen=True)
class Tabs(Block):
    label: str
    tabs: tuple[Button, ...]
    chosen: int


@dataclass(frozen=True)
class Pager(Block):
    previous: Button
    next: Button
    words: str
    title: str = ""


@dataclass(frozen=True)
class Search(Block):
    """Leads to `place` with the typed words as its `q`."""

    place: ToChapters
    label: str
    button: str
    typed: str = field(compare=False)  # the box stays as it is while its results change


@dataclass(frozen=True)
class Field(Block):
    name: str
    label: str
    kind: Literal["text", "exact", "link", "password", "new password", "pin", "answer", "number", "maths"] = "exact"
    value: str = ""
    hint: str = ""
    longest: int = 1000
    keys: tuple[str, ...] = ()  # the rows of a keypad
    more_keys: tuple[str, ...] = ()
    more_label: str = ""
    title: str = ""  # tells one answer from the others on its screen
    language: str = ""


@dataclass(frozen=True)
class Option:
    value: str
    words: Words
    letter: str = ""


@dataclass(frozen=True)
class Options(Block):
    """The main action waits until one is picked. The label of a list of "one" is its question; any other is a hint."""

    name: str
    label: str
    options: tuple[Option, ...]
    layout: Literal["one", "several", "across"] = "one"
    chosen: str = ""


@dataclass(frozen=True)
class Pairs(Block):
    """One of `matches` is picked for each prompt, and entered under `name` and the prompt's number."""

    name: str
    prompts: tuple[Words, ...]
    matches: tuple[Option, ...]


@dataclass(frozen=True)
class Order(Block):
    """Each item's place, from 1, is entered under `name` and the item's number. With no script, places are typed."""

    name: str
    items: tuple[Words, ...]
    how_to_pick: str
    how_to_type: str


@dataclass(frozen=True)
class Listed(Block):
    lines: tuple[Words, ...]
    is_numbered: bool = False


@dataclass(frozen=True)
class Fold(Block):
    """Closed until it is opened."""

    label: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Marked(Block):
    """A choice or an answer, once the key shows. It has no verdict if it was neither picked nor right."""

    words: Words
    verdict: Verdict | None
    notes: tuple[Block, ...] = ()
    letter: str = ""
    was_missed: bool = False  # it shows a right answer that was not given


@dataclass(frozen=True)
class Node(Block):
    title: str
    action: Action
    sign: Sign
    standing: str  # the sign in words
    marks: tuple[tuple[IconName, str], ...] = ()
    notes: tuple[str, ...] = ()
    is_next: bool = False
    in_focus: bool = False
    language: str = ""


@dataclass(frozen=True)
class Arrow:
    source: int  # a row
    target: int
    lane: int  # counted from the rows outwards
    in_the_way: bool


@dataclass(frozen=True)
class Trail(Block):
    """Chapters one under another, with arrows in lanes beside them."""

    rows: tuple[Block, ...]
    arrows: tuple[Arrow, ...]


@dataclass(frozen=True)
class ArrowKey(Block):
    words: str
    in_the_way: bool


@dataclass(frozen=True)
class Column:
    name: str
    share: float | None  # of the chart's height
    figure: str
    is_written: bool  # whether there is room for its figure


@dataclass(frozen=True)
class Chart(Block):
    label: str
    kind: Literal["line", "bars"]
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Timer:
    seconds: float = field(compare=False)  # left when the screen was made
    words: str  # with {minutes} and {seconds} to fill in
    action: Command  # once it runs out

    def at(self, seconds: float) -> str:
        minutes, rest = divmod(max(-int(-seconds // 1), 0), 60)
        return self.words.format(minutes=minutes, seconds=f"{rest:02}")


@dataclass(frozen=True)
class Screen:
    title: str
    body: tuple[Block, ...]
    actions: tuple[Block, ...] = ()  # kept in reach, under the body
    summary: str = ""  # what is new, where the title stays the same
    verdict: Verdict | None = None
    problem: str = ""  # why the last command was refused
    corner: Link | None = None
    timer: Timer | None = None
    if_a_picture_fails: Command | None = None
    changes_in: float | None = field(default=None, compare=False)  # seconds
    stands_alone: bool = False  # it offers no way to the rest of the course
    is_missing: bool = False  # what its place names is not there

    @property
    def newest(self) -> Block | None:
        return next((each for each in self.body if isinstance(each, Group) and each.is_new), None)

    @property
    def main(self) -> Button | None:
        rows = (each.blocks if isinstance(each, Group) else (each,) for each in self.actions)
        return next((each for row in rows for each in row if isinstance(each, Button) and each.main), None)


def caption(words: str) -> Text | None:
    return Text(words, "caption") if words else None


def heading(words: str) -> Text:
    return Text(words, "heading")


def card(*blocks: Block | None) -> Group:
    return Group("card", some(*blocks))


def main(label: str, action: Action | None) -> Button:
    return Button(label, action, main=True)


def signpost(icon: IconName, title: str, detail: str = "", action: Action | None = None) -> Link:
    return Link(title, action, some(caption(detail)), icon)
