"""What GIFT and Moodle XML share: text formats, category paths, and marks turned into keys."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from html import unescape
from xml.etree.ElementTree import Element

from notions.course.grading import is_correct
from notions.course.marking import Marking, form_named
from notions.course.question import Choice, Kind, Question
from notions.errors import Refused
from notions.formats.banks.from_html import to_feedback, to_markdown, to_plain
from notions.formats.banks.from_text import from_markdown, from_text, is_bare
from notions.formats.banks.key_numbers import key_number
from notions.formats.banks.languages import in_one_language
from notions.formats.banks.pictures import Images
from notions.formats.marking_rules import is_unit_name
from notions.maths.units import read_unit

RESERVED_TAG = "reserved-for-tests"
SEALED_TAG = "sealed"
PINNED_TAG = "shuffle-unless-pinned"  # its choices are kept in order only because Moodle cannot pin one
EXPRESSION_TAG = "marked-as-expression"
FORM_TAG = "required-form-"
CASE_TAGS = {"capitals-count": True, "capitals-ignored": False}
DIFFICULTY_TAG = "difficulty-"
ESSAY = "it is an essay, which only a person can mark."
GAPS_TAG = "text-with-gaps"  # though it has only one

_FULL = 99.5  # per cent; three thirds come to 99.99999
_DEFAULT_CATEGORY = ("Default for ", "Défaut pour ", "Por defecto en ", "Standard für ", "Padrão para ")
_HTML = re.compile(r"</[a-zA-Z][\w:]*>|<br ?/?>|<img\s", re.IGNORECASE)
_HTML_BLOCK = re.compile(r"<(?:p|div|br|li|table|pre)\b", re.IGNORECASE)


@dataclass(frozen=True)
class MarkedAnswer:
    text: str
    mark: float  # per cent
    feedback: str = ""
    tolerance: str = ""


@dataclass
class Texts:
    """Turns one question's texts into Markdown, and gathers the notes on what was lost."""

    images: Images
    notes: list[str] = field(default_factory=list)

    def shown(self, text: str, format: str) -> str:
        return self._read(text, format, is_feedback=False)

    def feedback(self, text: str, format: str) -> str:
        return self._read(text, format, is_feedback=True)

    def _read(self, text: str, format: str, *, is_feedback: bool) -> str:
        if is_bare(text := in_one_language(text).strip()):
            return text
        if format.startswith("plain"):
            return from_text(text)
        if format == "markdown" and not _HTML.search(re.sub(r"(?s)```.*?```|`[^`]*`", "", text)):
            return self.images.brought_in(from_markdown(text), may_wait=not is_feedback)
        if format != "html":
            if not _HTML.search(text) or re.fullmatch(r"</?\w+ ?/?>", text):  # a lone tag is being asked about
                return from_text(re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), text))
            text = text if _HTML_BLOCK.search(text) else text.replace("\n", "<br>")
        return to_feedback(text, self.images, self.notes) if is_feedback else to_markdown(text, self.images)


def to_type(text: str, format: str = "") -> str:
    """The plain text of a typed answer, which Moodle's editor may have wrapped in a paragraph."""
    text = in_one_language(text)
    markup = r"^\s*<p>|\w<su[bp]>.+</su[bp]>" + r"|>[^<>]+</\w+>" * (format == "html")
    return to_plain(text) if re.search(markup, text) else " ".join(text.split())


def chapter_of(category: str) -> str:
    """`$course$/top/Algebra/Easy` is “Algebra / Easy”. Moodle doubles a slash that is part of a name."""
    names = [name.replace("//", "/").strip() for name in re.findall(r"(?:[^/]|//)+", in_one_language(category))]
    for moodles_own in (r"\$\w+\$", "top"):
        if names and re.fullmatch(moodles_own, names[0]):
            del names[0]
    if len(names) > 1 and names[0].startswith(_DEFAULT_CATEGORY):
        del names[0]
    return " / ".join(filter(None, names))


def with_tags(question: Question, tags: Iterable[str]) -> Question:
    for tag in tags:
        if tag == RESERVED_TAG:
            question = replace(question, reserved=True)
        elif tag == SEALED_TAG:
            question = replace(question, sealed=True)
        elif tag == EXPRESSION_TAG and question.kind == "short":
            question = replace(question, kind="expression")
        elif tag.startswith(FORM_TAG):
            question = replace(question, marking=replace(question.marking, form=form_named(tag.removeprefix(FORM_TAG))))
        elif tag in CASE_TAGS:
            question = replace(question, marking=replace(question.marking, case=CASE_TAGS[tag]))
        elif tag in (f"{DIFFICULTY_TAG}easy", f"{DIFFICULTY_TAG}hard"):
            question = replace(question, difficulty="easy" if tag.endswith("easy") else "hard")
    return question


def mark_of(written: str) -> float:
    if not re.fullmatch(r"[-+]?(?:\d{1,4}(?:[.,]\d*)?|\.\d+)", written := written.strip()):
        raise Refused(f"an answer's mark is “{written[:20]}”, which is not a percentage.")
    return float(written.replace(",", "."))


def picked(answers: Sequence[MarkedAnswer], notes: list[str], *, single: bool) -> tuple[Kind, tuple[Choice, ...]]:
    """The kind and the choices of a question whose answers are picked."""
    credited = [answer.mark for answer in answers if answer.mark > 0]
    full = sum(mark >= _FULL for mark in credited)
    if credited and not full and sum(credited) < _FULL - 1:
        raise Refused("no answer earns full marks, so it has no key.")
    if 0 < full < len(credited):
        notes.append("A choice that earned part of the marks now counts as wrong.")
    choices = tuple(Choice(a.text, a.mark >= _FULL if full else a.mark > 0, a.feedback) for a in answers)
    keys = len({choice.text for choice in choices if choice.correct})
    if single and keys > 1:
        notes.append("Several choices are right, so students now tick all of them, where they picked one.")
    return "single" if keys <= 1 and (single or full < len(credited)) else "multiple", choices


def typed(answers: Sequence[MarkedAnswer], notes: list[str], *, counts_case: bool = False) -> tuple[Choice, ...]:
    """The accepted answers of a short-answer question, in which Moodle's * stands for anything."""
    choices = []
    for answer in full_marks(answers, notes):
        text = re.sub(r"^\*+|(?<![\\*])\*+$", "", answer.text).replace("\\*", "*").strip()
        if not text:
            raise Refused("it accepts any answer, so it has no key." if answer.text else "its answer is empty.")
        if re.search(r"(?<!\\)\*", answer.text):
            notes.append(f"The * in “{answer.text[:40]}” no longer stands for any text: “{text[:40]}” is accepted.")
        choices.append(Choice(text, True, answer.feedback))
    asked = Question("", "", "short", "", tuple(choices), marking=Marking(case=counts_case or None))
    if any(answer.mark < _FULL and is_correct(asked, (answer.text,), "en") for answer in answers):
        raise Refused("a wrong answer differs from its key only by capitals, spaces or signs that Cinq overlooks.")
    return tuple(choices)


def numeric(answers: Sequence[MarkedAnswer], notes: list[str], language: str) -> tuple[tuple[Choice, ...], float]:
    """The accepted values and their tolerance. A value may be a range, written `1..5`."""
    choices, tolerances = [], set()
    for answer in full_marks(answers, notes):
        low, is_range, high = answer.text.partition("..")
        if is_range:
            ends = [Fraction(number_of(end, language)) for end in (low, high)]
            value, tolerance = number_of(repr(float(sum(ends) / 2)), "en"), abs(ends[1] - ends[0]) / 2
        else:
            value, tolerance = number_of(low, language), abs(Fraction(number_of(answer.tolerance or "0", language)))
        choices.append(Choice(value, True, answer.feedback))
        tolerances.add(float(tolerance))
    if len(tolerances) > 1:
        notes.append("Its answers had different tolerances, and now share the smallest.")
    return tuple(choices), min(tolerances, default=0.0)


def unit_of(node: Element, notes: list[str]) -> Marking:
    """The first unit is the key's. Moodle's `showunits` is 3 where none is used, and its grading type 0 if optional."""
    names = [name.text.strip() for name in node.findall("units/unit/unit_name") if name.text and name.text.strip()]
    if not names or node.findtext("showunits", "").strip() == "3":
        return Marking()
    if not is_unit_name(names[0]):
        notes.append(f"Students type the number alone. Check that its text asks for it in {names[0][:20]}.")
        return Marking()
    if unknown := [name[:20] for name in names[1:] if not (read_unit(name) and read_unit(names[0]))]:
        notes.append(f"Cinq cannot convert {', '.join(unknown[:5])} to {names[0]}, so that is not accepted.")
    return Marking(unit=names[0], unit_required=node.findtext("unitgradingtype", "").strip() in ("1", "2"))


def matched(pairs: Sequence[tuple[str, str]], notes: list[str]) -> tuple[Choice, ...]:
    if spare := [match for prompt, match in pairs if match and not prompt]:
        notes.append(f"Matches that belong to no prompt are left out: {', '.join(spare)[:200]}.")
    return tuple(Choice(prompt, True, match=match) for prompt, match in pairs if prompt)


def full_marks(answers: Sequence[MarkedAnswer], notes: list[str]) -> list[MarkedAnswer]:
    if any(0 < answer.mark < _FULL for answer in answers):
        notes.append("An answer that earned part of the marks now counts as wrong.")
    if any(answer.mark < _FULL and answer.feedback for answer in answers):
        notes.append("The feedback on wrong typed answers is left out.")
    return [answer for answer in answers if answer.mark >= _FULL]


def number_of(written: str, language: str) -> str:
    """A point is a decimal point in these formats, whatever the course's language."""
    if not re.search(r"\d", written):
        raise Refused(f"it asks for a number, but its answer is “{written.strip()[:40]}”.")
    return key_number(written.strip(), language if "," in written else "en", has_thousands=False)
