"""A question, and the names by which its versions and its statistics are known."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from notions.course.blanks import with_blanks
from notions.course.marking import Marking
from notions.course.variants import Variation
from notions.plain import fingerprint

Kind = Literal[
    "single", "multiple", "truefalse", "numeric", "short", "expression", "matching", "gaps", "ordering", "card"
]
Difficulty = Literal["easy", "medium", "hard"]
Order = Literal["shuffled", "written", "lettered"]  # lettered: as written, each choice after its letter

GAP_TEXT = "…"  # a gap is a small question, with no words of its own
TYPED_KINDS: tuple[Kind, ...] = ("numeric", "short", "expression")


@dataclass(frozen=True)
class Choice:
    """An option to pick; in a typed question an accepted answer; in a matching one a prompt with its `match`.

    An ordering question's are in the right order. A card has one, which is its back.
    """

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
class Step:
    """One step of a worked solution. If it `asks`, its text is a small question, whose answer is never evidence."""

    text: str
    asks: "Question | None" = None  # that question's kind, key, hints and explanation; its id, chapter and text are ""

    @cached_property
    def question(self) -> "Question | None":
        return self.asks and replace(self.asks, text=self.text)

    @classmethod
    def asking(cls, question: "Question") -> "Step":
        return cls(question.text, replace(question, id="", chapter="", text=""))

    @property
    def texts(self) -> list[str]:
        return self.question.texts if self.question else [self.text]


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
    marking: Marking = field(default_factory=Marking)  # of a typed answer
    gaps: "tuple[Question, ...]" = ()  # what goes at [[1]], [[2]]… in the text
    passage: str = ""  # a text or figure shown above it, which other questions may share
    after: str = ""  # in a problem of several parts, the id of the part before
    hints: tuple[str, ...] = ()  # Markdown, given one at a time
    steps: tuple[Step, ...] = ()  # a worked solution, which follows the hints
    variation: Variation | None = None  # if it has variables
    variant: str = ""  # the name of the one whose texts it holds: as it is stored, the first

    def __post_init__(self) -> None:
        if self.sealed:
            object.__setattr__(self, "reserved", True)

    @cached_property
    def version(self) -> str:
        """`<key>.<whole>`: the first half changes with the key or the choices, the second with anything.

        Sealing or unsealing changes both, so an answer that devices could not read never comes to count on the server.
        All the variants of a question have one version.
        """
        if varied := self.variation:
            first = replace(self.as_variant(next(iter(varied.by_name), "")), variation=None, variant="")
            keys = fingerprint([first.version.partition(".")[0], varied.keys], 8)
            return f"{keys}.{fingerprint([first.version, varied.digest], 8)}"
        choices = [(choice.text, choice.correct, choice.match) for choice in self.choices]
        key: object = [gap.item for gap in self.gaps] or (choices if self.kind == "ordering" else sorted(choices))
        whole = replace(self, tolerance=float(self.tolerance))
        seal = ["sealed"] if self.sealed else []
        rules = [self.marking] if self.marking != Marking() else []
        return f"{fingerprint([self.kind, key, whole.tolerance, *seal, *rules], 8)}.{fingerprint(whole, 8)}"

    def step_question(self, number: int) -> "Question | None":
        """What that step asks, counting from 1, as a question of this chapter."""
        asked = self.steps[number - 1].question
        return asked and replace(asked, id=f"{self.id}/{number}", chapter=self.chapter)

    @property
    def item(self) -> str:
        return item_of(self.id, self.version)

    def as_variant(self, name: str) -> "Question":
        """As an answer that names this variant saw it. Raises `KeyError` if there is no such variant."""
        if name in ("", self.variant):
            return self
        if not self.variation:
            raise KeyError(name)
        return replace(self.variation.put(self.variation.by_name[name].texts, self), variant=name)

    @property
    def variants(self) -> list["Question"]:
        """Every way in which it can be asked: without variables, just itself."""
        return [self.as_variant(name) for name in self.variation.by_name] if self.variant and self.variation else [self]

    @property
    def variables(self) -> str:
        return self.variation.variables if self.variation else ""

    @property
    def as_written(self) -> "Question":
        """With its <<formulas>>, and without its variables."""
        if not self.variation:
            return self
        return replace(self.variation.put(self.variation.written, self), variation=None, variant="")

    @property
    def texts_of_variants(self) -> list[str]:
        return (
            list(dict.fromkeys(text for each in self.variants for text in each.texts)) if self.variant else self.texts
        )

    @property
    def guessing_floor(self) -> float:
        """The chance that a blind guess is right."""
        if self.kind in (*TYPED_KINDS, "card"):
            return 0.0
        if self.kind == "gaps":
            return math.prod(gap.guessing_floor for gap in self.gaps)
        if self.kind == "ordering":  # the order that is first shown is never the right one
            return 1 / max(math.factorial(len(self.choices)) - 1, 1)
        if self.kind == "multiple":
            return 1 / ((1 << len(self.choices)) - 1)
        if self.kind == "matching":
            alike = Counter(choice.match for choice in self.choices).values()
            return math.prod(map(math.factorial, alike)) / math.factorial(len(self.choices))
        return sum(choice.correct for choice in self.choices) / len(self.choices)

    @property
    def keyed(self) -> "tuple[Question, ...]":
        """What holds its key: its gaps, or else itself."""
        return self.gaps or (self,)

    @property
    def is_a_gap(self) -> bool:
        return (self.id, self.text) == ("gap", GAP_TEXT)

    @property
    def shown_text(self) -> str:
        return with_blanks(self.text) if self.kind == "gaps" else self.text

    @property
    def texts(self) -> list[str]:
        """Every Markdown text of the question."""
        shown = [] if self.kind in TYPED_KINDS else [text for c in self.choices for text in (c.text, c.match)]
        shown += [self.passage, *(text for gap in self.gaps for text in gap.texts if text != GAP_TEXT)]
        after = [*(c.feedback for c in self.choices), self.explanation]
        helping = [*self.hints, *(text for step in self.steps for text in step.texts)]
        return [text for text in (self.shown_text, *shown, *after, *helping) if text]


def as_gap(question: Question) -> Question:
    return replace(question, id="gap", chapter="", text=GAP_TEXT)


def item_of(question: str, version: str) -> str:
    """The name that statistics are kept under. A wording fix keeps it; a new key or new choices do not."""
    return f"{question}@{version.partition('.')[0]}"
