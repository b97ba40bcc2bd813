"""What the readers of QTI 1.2 and 2.1 items have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from xml.etree.ElementTree import Element

from notions.course.marking import Marking
from notions.course.question import Choice, Kind, Question
from notions.errors import Refused
from notions.formats.banks.gaps import with_gaps
from notions.formats.banks.pictures import Images
from notions.formats.question_rules import true_or_false

ESSAY = "it is an essay or an upload, which needs a person to mark it."
NO_QUESTION = "it is only text, with nothing to answer."
SEVERAL_PARTS = "it has several parts that are not gaps in one text. Make each a question of its own."
LOST_FEEDBACK = "Feedback on the answer as a whole, such as “Well done”, is left out."
NO_KEY = "it has no key: no answer earns a mark."
PARTIAL_CREDIT = "Partial credit is left out: only a fully right answer counts."
MOST_LABELS = 100

_VOID = ("br", "hr", "img")


@dataclass
class QtiItem:
    """A question, filled in as its XML is read."""

    images: Images
    kind: Kind = "single"
    text: str = ""
    choices: Sequence[Choice] = ()
    explanation: str = ""
    hints: tuple[str, ...] = ()
    tolerance: float = 0.0
    marking: Marking = field(default_factory=Marking)
    shuffle: bool | None = None
    notes: list[str] = field(default_factory=list)
    gaps: list["QtiItem"] = field(default_factory=list)  # its text then has a `place_of_gap` for each

    def question(self, id: str = "", chapter: str = "") -> Question:
        plain = Question(id, chapter, self.kind, self.text, tuple(self.choices), self.explanation, self.tolerance)
        plain = replace(plain, marking=self.marking)
        return with_gaps(plain, self.text, map(_as_gap, self.gaps)) if self.gaps else plain

    def order(self, items: dict[str, str], key: Sequence[str]) -> None:
        if not set(key) <= items.keys() or len(set(key)) < len(key):
            raise Refused("its key does not name exactly the choices that it has.")
        self.kind, self.choices = "ordering", [Choice(items[name], True) for name in key]
        if len(key) < len(items):
            self.notes.append("Items that have no place in its order are left out.")

    def offer(self, choices: Sequence[Choice], *, several: bool) -> None:
        self.kind, self.choices = "multiple" if several else "single", [c for c in choices if c.text or c.correct]
        if len(self.choices) < len(choices):
            self.notes.append("Empty choices are left out.")
        keys = sum(choice.correct for choice in choices)
        if keys > 1 and not several:
            raise Refused(f"one choice is to be picked, but {keys} earn full marks. Leave one right.")
        by_text = {choice.text.lower(): choice for choice in self.choices}
        if not several and len(self.choices) == 2 and by_text.keys() == {"true", "false"} and keys:
            true, false = by_text["true"], by_text["false"]
            self.kind, self.choices = "truefalse", true_or_false(true.correct, true.feedback, false.feedback)

    def match(self, pairs: Sequence[tuple[str, str]], unused: int) -> None:
        self.kind, self.choices = "matching", [Choice(prompt, True, match=match) for prompt, match in pairs]
        if unused:
            self.notes.append(f"Answers that match nothing are left out: {unused}.")


def _as_gap(gap: QtiItem) -> Question:
    return replace(gap.question(), kind="single" if gap.kind == "truefalse" else gap.kind, explanation="")


def value_of(test: Element) -> str:
    return (test.text or "").strip()


def inner_html(element: Element, leave_out: Sequence[str] = ()) -> str:
    parts = [escape(element.text or "", quote=False)]
    for child in element:
        if child.tag not in leave_out:
            attributes = "".join(f' {name}="{escape(value)}"' for name, value in child.items() if "}" not in name)
            end = "" if child.tag in _VOID else f"{inner_html(child, leave_out)}</{child.tag}>"
            parts.append(f"<{child.tag}{attributes}>{end}")
        parts.append(escape(child.tail or "", quote=False))
    return "".join(parts)
