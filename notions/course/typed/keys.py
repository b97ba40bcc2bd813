"""A typed question's key, as a person would write it."""

import re
from decimal import Decimal
from fractions import Fraction

from notions.course.numbers import decimal_mark
from notions.course.question import Question
from notions.course.typed.readings import readings
from notions.errors import Refused
from notions.maths.forms import rounded
from notions.maths.sampling import value_of
from notions.maths.tree import number
from notions.maths.writing import line

_MOST_ZEROS = 8
_EXACT = re.compile(r"-?[0-9]{1,200}(\.[0-9]{1,200}|/[1-9][0-9]{0,200})?")


def written_key(question: Question, key: str, language: str) -> str:
    """In the form that the question asks for, and with its unit. Typed in, it is right."""
    marking, mark = question.marking, decimal_mark(language)
    if question.kind == "numeric":
        if not _EXACT.fullmatch(key):  # in a draft
            return key
        digits = _number(Fraction(key), key, question, mark)
        if marking.unit in ("$", "£") and not key.startswith("-"):
            return marking.unit + digits
        return digits + " " * (marking.unit not in ("", "°")) + marking.unit
    if question.kind != "expression":
        return key
    try:
        tree = readings(key, language, is_key=True)[0]
    except Refused:
        return key
    if marking.figures and (value := value_of(tree)) is not None and -(10**99) < value < 10**99:
        return _number(Fraction(value), key, question, mark)
    return key if _is_words(key) else line(tree, mark)


def shortened(key: str) -> str:
    """A numeric key with an exponent in place of a long row of zeros."""
    is_long = _EXACT.fullmatch(key) and "/" not in key and _has_many_zeros(key.lstrip("-"))
    return format(Decimal(key).normalize(), "e").replace("+", "") if is_long else key


def _has_many_zeros(digits: str) -> bool:
    return len(digits) - len(digits.strip("0.")) > _MOST_ZEROS


def _is_words(key: str) -> bool:
    return len(key) > 2 and key.replace(" ", "").isalpha()


def _number(value: Fraction, text: str, question: Question, mark: str) -> str:
    form, figures = question.marking.form, question.marking.figures
    if form == "lowest terms" or ("/" in text and not form):
        return str(value).replace("-", "−")
    near = rounded(abs(value), figures or 28)
    digits = (Decimal(near.numerator) / near.denominator).normalize()
    if figures and digits:
        digits = digits.quantize(Decimal(1).scaleb(digits.adjusted() - figures + 1))
    shown = format(digits, "f") if form else text.lstrip("-")
    if form == "standard form" or _has_many_zeros(shown):
        shown = format(digits, "e")
    return "−" * (value < 0) + line(number(shown), mark)
