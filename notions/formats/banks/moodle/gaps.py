"""Moodle's questions with gaps in their text: cloze, and select or drag the missing words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from xml.etree.ElementTree import Element

from notions.course.marking import Marking
from notions.course.question import Choice, Question
from notions.errors import Refused
from notions.formats.banks import moodle_rules
from notions.formats.banks.checking import BLANK
from notions.formats.banks.from_html import to_plain
from notions.formats.banks.gaps import place_of_gap, with_gaps
from notions.formats.question_rules import MOST_GAPS

OTHER_GAP = "[…]"
_MOST_GAPS = 50
_GAP = re.compile(r"\{\d*:([A-Z_]+)(?::((?>\\.|[^\\{}]|\{(?!\d*:)(?:(?>\\[^}]|[^\\{}])*+})?)*+))?}", re.DOTALL)
_NUMBERED_GAP = re.compile(r"\[\[(\d{1,3})]]")


def cloze_gaps(text: str) -> Iterator[tuple[str, str, str]]:
    """For each gap: the text with that gap blank and the others hidden, its type, and its answers as written."""
    parts = _GAP.split(text)
    words, types, answers = parts[::3], parts[1::3], parts[2::3]
    if not 0 < len(types) <= _MOST_GAPS:
        raise Refused(f"it has more than {_MOST_GAPS} gaps." if types else "it is a cloze question with no gap.")
    for place, (type, written) in enumerate(zip(types, answers, strict=True), 1):
        yield OTHER_GAP.join(words[:place]) + BLANK + OTHER_GAP.join(words[place:]), type, written or ""


def with_gap(question: Question, type: str, written: str, texts: moodle_rules.Texts, language: str) -> Question:
    answers = [_answer(each, texts) for each in re.split(r"(?<!\\)~", written) if each.strip()]
    if type.startswith(("MULTICHOICE", "MC", "MULTIRESPONSE", "MR")):
        shown = [replace(answer, text=texts.shown(answer.text, "html")) for answer in answers]
        kind, choices = moodle_rules.picked(shown, texts.notes, single=type.startswith(("MULTICHOICE", "MC")))
        return replace(question, kind=kind, choices=choices)
    if type in ("NUMERICAL", "NM"):
        split = [(answer, *to_plain(answer.text).partition(":")) for answer in answers]
        values = [replace(answer, text=value, tolerance=tolerance) for answer, value, _, tolerance in split]
        choices, tolerance = moodle_rules.numeric(values, texts.notes, language)
        return replace(question, kind="numeric", choices=choices, tolerance=tolerance)
    if type.startswith(("SHORTANSWER", "SA", "MW")):
        plain = [replace(answer, text=to_plain(answer.text)) for answer in answers]
        choices = moodle_rules.typed(plain, texts.notes, counts_case=type.endswith("C"))
        return replace(question, kind="short", choices=choices, marking=Marking(case=type.endswith("C") or None))
    raise Refused(f"its gap is of the kind {type[:40]}, which Cinq does not have.")


def whole_cloze(
    blank: Question, text: str, stem: Callable[[str], str], texts: moodle_rules.Texts, language: str
) -> Question:
    numbers = count(1)
    gaps = [
        replace(gap, order="written") if gap.kind == "single" and not type.endswith("S") else gap
        for _, type, written in cloze_gaps(text)
        for gap in [with_gap(Question("", "", "single", "", ()), type, written, texts, language)]
    ]
    return with_gaps(blank, stem(_GAP.sub(lambda _: place_of_gap(next(numbers)), text)), gaps)


def is_one_question(types: list[str]) -> bool:
    """Whether a cloze question with gaps of these types can be a text with gaps."""
    return len(types) <= MOST_GAPS and not any(type.startswith(("MULTIRESPONSE", "MR")) for type in types)


def with_missing_words(question: Question, node: Element, text: str, texts: moodle_rules.Texts) -> Question:
    """Each gap is a choice among its group's words."""
    options = [(texts.shown(o.findtext("text", ""), "moodle"), o.findtext("group")) for o in node if _is_option(o)]
    keys = [int(number) - 1 for number in _NUMBERED_GAP.findall(text)]
    if not keys or len(keys) > _MOST_GAPS or not all(0 <= key < len(options) for key in keys):
        raise Refused("its gaps do not fit its list of words.")
    offers = [
        tuple(Choice(word, word == options[key][0]) for word, group in options if group == options[key][1])
        for key in keys
    ]
    if len(keys) == 1:
        return replace(question, text=texts.shown(_NUMBERED_GAP.sub(BLANK, text), "html"), choices=offers[0])
    numbers = count(1)
    stem = texts.shown(_NUMBERED_GAP.sub(lambda _: place_of_gap(next(numbers)), text), "html")
    return with_gaps(question, stem, (Question("", "", "single", "", choices) for choices in offers))


def _is_option(node: Element) -> bool:
    return node.tag in ("selectoption", "dragbox")


def _answer(written: str, texts: moodle_rules.Texts) -> moodle_rules.MarkedAnswer:
    mark, written = 0.0, written.strip()
    if weight := re.match(r"=|%([-\d.,]+)%", written):
        mark, written = moodle_rules.mark_of(weight[1] or "100"), written[weight.end() :]
    text, *feedback = (re.sub(r'\\([}#~/"])', r"\1", part) for part in re.split(r"(?<![\\&])#", written, maxsplit=1))
    return moodle_rules.MarkedAnswer(text, mark, texts.feedback("".join(feedback), "html"))
