"""How the first apps marked typed answers. Some are still installed, and their answers are in every older log.

A student was shown that mark, so it stands wherever today's rules differ, until an expert orders a regrade.
"""

from fractions import Fraction

from notions.course.grading import Response
from notions.course.marking import Marking
from notions.course.numbers import read_plain_number
from notions.course.question import Question
from notions.errors import Refused
from notions.plain import folded

_KEYBOARD_SIGNS = str.maketrans("‘’“”−–‐⁄", "''\"\"---/")


def earlier_verdict(question: Question, response: Response, language: str) -> bool | None:
    """None for what those apps were never sent, and for what is marked as it always was."""
    if question.kind not in ("numeric", "short") or question.marking != Marking() or len(response) != 1:
        return None
    if question.variation or question.variant:
        return None
    keys = [choice.text for choice in question.choices if choice.correct]
    if question.kind == "short":
        return any(_plain(response[0]) == _plain(key) for key in keys)
    try:
        value = read_plain_number(response[0], language)
    except Refused:
        return False
    return any(abs(value - Fraction(key)) <= Fraction(str(question.tolerance)) for key in keys)


def _plain(text: str) -> str:
    return folded(text).translate(_KEYBOARD_SIGNS)
