"""What makes a question fit to publish, whether it comes from a course folder, a bank or a form."""

import math
from decimal import Decimal
from fractions import Fraction

from notions.course.numbers import read_number
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.errors import Refused

MOST_CHOICES = 26
LONGEST_TEXT = 10_000


def faults_of(question: Question) -> list[str]:
    """Faults in a question's structure and key. Faults in its Markdown come from `text_faults`."""
    choices, kind = question.choices, question.kind
    typed, keys = kind in TYPED_KINDS, sum(choice.correct for choice in choices)
    part = "answer" if typed else "pair" if kind == "matching" else "choice"
    texts = [choice.text for choice in choices]
    matches = [choice.match for choice in choices] if kind == "matching" else []
    faults = {
        "it has no text.": not question.text.strip(),
        f"it needs at least two {part}s.": not typed and len(choices) < 2,
        f"it has more than {MOST_CHOICES} {part}s.": not typed and len(choices) > MOST_CHOICES,
        "it has no key. " + ("Give the right answer." if typed else "Mark the right choice as correct."): not keys
        and kind != "matching",
        f"{keys} choices are marked correct. Mark one, or make its kind “multiple”.": keys > 1
        and kind in ("single", "truefalse"),
        f"one of its {part}s is {'incomplete' if matches else 'empty'}.": not all(map(str.strip, texts + matches)),
        "two of its choices are the same.": not typed and len(set(texts)) < len(texts),
        "all its pairs have the same match, so no answer could be wrong.": len(matches) > 1 and len(set(matches)) == 1,
        "its answer is not a number.": kind == "numeric" and not all(map(_is_exact, filter(None, texts))),
        "it has a tolerance, which only a numeric question uses.": question.tolerance and kind != "numeric",
        "its tolerance must be a number, zero or more.": not 0 <= question.tolerance < math.inf,
        f"one of its texts is longer than {LONGEST_TEXT:,} characters.": max(map(len, ["", *question.texts, *texts]))
        > LONGEST_TEXT,
    }
    return [fault for fault, present in faults.items() if present]


def true_or_false(answer: bool, if_true: str = "", if_false: str = "") -> tuple[Choice, Choice]:
    """The choices of a true/false question, with the feedback for picking each."""
    return Choice("True", answer, if_true), Choice("False", not answer, if_false)


def exact_number(answer: str | float, language: str) -> str:
    """A numeric key as it is kept: a fraction, or a decimal with a point, which reads the same in every language."""
    try:
        value = read_number(answer, language) if isinstance(answer, str) else read_number(repr(answer), "en")
    except Refused as error:
        raise Refused(f"the answer is “{str(answer)[:40]}”. {error}") from None
    decimal = Decimal(value.numerator) / value.denominator
    return format(decimal, "f") if decimal == value and "/" not in str(answer) else str(value)


def _is_exact(text: str) -> bool:
    try:
        return "e" not in text.lower() and Fraction(text) is not None  # 1e999999999 would take minutes to work out
    except (ValueError, ZeroDivisionError):
        return False
