"""Marks a number, with its unit and its form."""

import re
from fractions import Fraction
from typing import NamedTuple

from notions.course.marking import RIGHT, WRONG, Mark, Marking, copied, not_in_form
from notions.course.numbers import decimal_mark, read_number, two_readings
from notions.course.question import Question
from notions.course.typed.copying import is_only_number
from notions.course.typed.readings import readings
from notions.errors import Refused
from notions.language import _, spoken
from notions.maths.characters import plain_characters
from notions.maths.forms import figures_in, is_in_form, rounded
from notions.maths.tree import Tree, call
from notions.maths.units import converted, read_unit
from notions.plain import folded

_UNIT_AFTER = re.compile(
    r"(.*?[\d¼-¾⅐-⅞⁰¹²³⁴-⁹)}])\s*(?![eE][+−-]?\d|[xX] ?10)((?:[^\W\d¼-¾⅐-⅞⁰¹²³⁴-⁹]|[%°˚℃℉$€£¥]).*)"
)
_SIGN_BEFORE = re.compile(r"([-−]?)([$€£¥]) ?(.*)")


class Quantity(NamedTuple):
    value: Fraction
    digits: str  # as typed
    unit: str


def read_quantity(typed: str, marking: Marking, language: str) -> Quantity:
    """Raises `Refused`. Only a percentage sign may follow a number whose question has no unit."""
    digits, unit = typed.strip(), ""
    if found := _SIGN_BEFORE.fullmatch(digits):
        digits, unit = found[1] + found[3], found[2]
    elif found := _UNIT_AFTER.fullmatch(digits):
        digits, unit = found[1], found[2]
    if not marking.unit and unit != "%":
        digits, unit = typed, ""
    value = read_number(digits, language)
    if marking.unit and unit and not _is_spelled_as(unit, marking.unit) and unit != "%" and not read_unit(unit):
        raise Refused(_("The unit “{unit}” is not known. Check how it is written.").format(unit=unit))
    return Quantity(value, digits, unit)


def mark(question: Question, typed: str, language: str) -> Mark:
    marking = question.marking
    try:
        given = read_quantity(typed, marking, language)
    except Refused:
        return WRONG
    if marking.unit_required and not given.unit:
        return Mark("again", _("Give the unit too."))
    marks = [
        _mark(question, Fraction(key.text), value, given, language)
        for key in question.choices
        if key.correct
        for value in in_unit_of_key(given, marking.unit)
    ]
    return RIGHT if RIGHT in marks else next((each for each in marks if each != WRONG), WRONG)


def mark_figures(key: Fraction, value: Fraction, written: Tree | None, tolerance: Fraction, marking: Marking) -> Mark:
    """The right number to more figures or fewer is asked for again."""
    figures = figures_in(written) if written else range(0)
    is_near = abs(value - rounded(key, marking.figures)) <= tolerance
    if is_near and marking.figures in figures:
        return RIGHT
    to_own_figures = rounded(key, min(figures.start, 30)) if figures else key
    is_rounded_otherwise = marking.figures not in figures and abs(value - to_own_figures) <= tolerance
    return not_in_form(marking) if is_near or is_rounded_otherwise or value == key else WRONG


def check_comma(given: Quantity, language: str) -> None:
    """A student with French screens may mean 16,782 as a decimal, in a course where it is a whole number."""
    digits = given.digits.strip()
    if decimal_mark(language) == "." != decimal_mark(spoken()) and re.fullmatch(r"\D*[1-9]\d{0,2},\d{3}", digits):
        raise two_readings(digits, digits.replace(",", ""), digits.replace(",", "."))


def _is_spelled_as(typed: str, unit: str) -> bool:
    """For a unit that converts to no other, such as € or apples."""
    spellings = {folded(plain_characters(each)).removesuffix("s") for each in (typed, unit)}
    return typed == unit or (len(spellings) == 1 and not read_unit(unit))


def in_unit_of_key(given: Quantity, unit: str) -> list[Fraction]:
    if not given.unit or (unit and _is_spelled_as(given.unit, unit)):
        return [given.value]
    if not unit:  # 50% may answer "What percentage?" or "What chance?"
        return [given.value, given.value / 100]
    own, wanted = read_unit(given.unit), read_unit(unit)
    value = converted(given.value, own, wanted) if own and wanted else None
    return [] if value is None else [value]


def _mark(question: Question, key: Fraction, value: Fraction, given: Quantity, language: str) -> Mark:
    # In exact arithmetic, so that an answer on the edge of the tolerance is inside it.
    marking, tolerance = question.marking, Fraction(str(question.tolerance))
    if not marking.figures and abs(value - key) > tolerance:
        return WRONG
    written = _written(given.digits, language)
    if marking.figures:
        return mark_figures(key, value, written, tolerance, marking)
    if marking.form:
        return RIGHT if written and is_in_form(marking.form, written, written) else not_in_form(marking)
    if not written or (value == given.value and _is_as_in_key(given.digits, question)):
        return RIGHT
    whole = call("percent", written) if given.unit == "%" else written
    return copied() if is_only_number(question.text, whole, language) else RIGHT


def _is_as_in_key(digits: str, question: Question) -> bool:
    """A decimal for a decimal, or the key's own fraction. It is then no copy, even if the question holds it too."""
    text = plain_characters(digits).replace(" ", "")
    is_decimal = not re.search("[/^eE]", text)
    return any(key.text == text or (is_decimal and "/" not in key.text) for key in question.choices)


def _written(digits: str, language: str) -> Tree | None:
    try:
        return next((tree for tree in readings(digits, language) if tree.kind != "list"), None)
    except Refused:
        return None
