"""What makes a typed question's key, form and unit fit to publish."""

import re
from collections.abc import Iterator

from notions.course.grading import LONGEST_TYPED, mark
from notions.course.marking import form_named
from notions.course.question import Question
from notions.course.typed.keys import written_key
from notions.course.typed.readings import readings
from notions.errors import Refused
from notions.formats.variants.templates import HOLE
from notions.language import speaking

LONGEST_UNIT = 30

_OF_NUMBERS = ("", "lowest terms", "standard form")


def marking_faults(question: Question) -> Iterator[str]:
    kind, marking = question.kind, question.marking
    try:
        is_known = form_named(marking.form) == marking.form
    except Refused as error:
        yield str(error)
        return
    takes_form = kind == "expression" or (kind == "numeric" and (marking.form in _OF_NUMBERS or marking.figures))
    faults = {
        f"a question of kind “{kind}” cannot require the form “{marking.form}”.": marking.form
        and not (is_known and takes_form),
        "it has a unit, which only a numeric question uses.": marking.unit and kind != "numeric",
        "it requires a unit, but names none.": marking.unit_required and not marking.unit,
        f"its unit must start with a letter or a sign, and have at most {LONGEST_UNIT} characters.": marking.unit
        and not is_unit_name(marking.unit),
        "it says whether case counts, which only a typed word or an expression uses.": marking.case is not None
        and kind not in ("short", "expression"),
    }
    yield from (found := [fault for fault, present in faults.items() if present])
    if kind == "expression" and not found:
        keys = (each.text for each in question.choices if each.text.strip() and not HOLE.search(each.text))
        yield from filter(None, (_fault_in_key(question, key) for key in keys))


def is_unit_name(text: str) -> bool:
    return bool(re.fullmatch(rf"(?:[^\W\d_]|[%°$€£¥]).{{0,{LONGEST_UNIT - 1}}}", text))


def _fault_in_key(question: Question, key: str) -> str:
    """The key is shown after a mistake, so it must itself be right."""
    language = "fr" if ";" in key else "en"  # a key that reads in one way reads in the other too
    try:
        with speaking("en"):
            readings(key, language, is_key=True)
    except Refused as error:
        return f"its answer “{key[:40]}” is not maths that can be marked. {error}"
    if len(written_key(question, key, language)) > LONGEST_TYPED:
        return f"its answer is longer than the {LONGEST_TYPED} characters that a student may type."
    form = question.marking.form
    verdicts = (mark(question, (written_key(question, key, each),), each).verdict for each in (language, "fr"))
    if any(verdict == "right" or (verdict == "again" and not form) for verdict in verdicts):
        return ""
    return f"its answer “{key[:40]}” " + (f"is not itself in the form “{form}”." if form else "has no value.")
