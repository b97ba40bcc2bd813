"""What makes a question fit to publish, whether it comes from a course folder, a bank or a form."""

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import get_args

from notions.course.blanks import mark, numbers_in
from notions.course.numbers import read_number
from notions.course.question import TYPED_KINDS, Choice, Kind, Question
from notions.errors import Refused
from notions.formats.marking_rules import marking_faults
from notions.formats.variants.templates import HOLE

MOST_CHOICES = 26
MOST_GAPS = 20
MOST_ORDERED = 12
LONGEST_TEXT = 10_000
MOST_HINTS = 30
MOST_STEPS = 40
STEP_KINDS: tuple[Kind, ...] = tuple(kind for kind in get_args(Kind) if kind not in ("gaps", "card"))


def faults_of(question: Question) -> list[str]:
    """Faults in a question's structure and key. Faults in its Markdown come from `text_faults`."""
    if question.variation and question.variation.fault:
        return [question.variation.fault]
    return [*_own_faults(question), *marking_faults(question), *_help_faults(question)]


def _own_faults(question: Question) -> list[str]:
    if question.kind == "gaps":
        return [*_faults_of_gaps(question), *_faults_of_shape(question)]
    choices, kind = question.choices, question.kind
    typed, keys = kind in TYPED_KINDS, sum(choice.correct for choice in choices)
    part = "answer" if typed else {"matching": "pair", "ordering": "item", "card": "side"}.get(kind, "choice")
    texts = [choice.text for choice in choices]
    matches = [choice.match for choice in choices] if kind == "matching" else []
    faults = {
        "it has no text.": not question.text.strip(),
        f"it needs at least two {part}s.": not typed and len(choices) < 2 and kind not in ("ordering", "card"),
        f"it has more than {MOST_CHOICES} {part}s.": not typed and len(choices) > MOST_CHOICES,
        "it has no key. " + ("Give the right answer." if typed else "Mark the right choice as correct."): not keys
        and kind not in ("matching", "ordering", "card"),
        f"{keys} choices are marked correct. Mark one, or make its kind “multiple”.": keys > 1
        and kind in ("single", "truefalse"),
        f"one of its {part}s is {'incomplete' if matches else 'empty'}.": not all(map(str.strip, texts + matches)),
        f"two of its {'item' if kind == 'ordering' else 'choice'}s are the same.": not typed
        and len(set(texts)) < len(texts),
        "all its pairs have the same match, so no answer could be wrong.": len(matches) > 1 and len(set(matches)) == 1,
        "its answer is not a number.": kind == "numeric" and not all(map(_is_exact, filter(None, texts))),
        "it has a tolerance, which only a numeric question uses.": question.tolerance and kind != "numeric",
        "its tolerance must be a number, zero or more.": not 0 <= question.tolerance < math.inf,
        f"one of its texts is longer than {LONGEST_TEXT:,} characters.": max(map(len, ["", *question.texts, *texts]))
        > LONGEST_TEXT,
    }
    return [fault for fault, present in faults.items() if present] + _faults_of_shape(question)


def _faults_of_shape(question: Question) -> list[str]:
    kind, count = question.kind, len(question.choices)
    faults = {
        f"it needs from 3 to {MOST_ORDERED} items to put in order.": kind == "ordering"
        and not 3 <= count <= MOST_ORDERED,
        "all that it lists must be marked correct.": kind in ("ordering", "card")
        and not all(choice.correct for choice in question.choices),
        "a card needs one back.": kind == "card" and count != 1,
        "a card is marked by the student, so it cannot be kept for tests.": kind == "card" and question.reserved,
        "a card cannot be a part of a problem.": kind == "card" and question.after,
        "it cannot come after itself.": question.after and question.after == question.id,
        "it has gaps, which only the kind “gaps” uses.": question.gaps and kind != "gaps",
    }
    return [fault for fault, present in faults.items() if present]


def _help_faults(question: Question) -> Iterator[str]:
    if len(question.hints) > MOST_HINTS or len(question.steps) > MOST_STEPS:
        yield f"it has more than {MOST_HINTS} hints or {MOST_STEPS} steps."
    if question.kind == "card" and (question.hints or question.steps):
        yield "a card is marked by the student, so it can have no hints or steps."
    yield from (f"hint {number} is empty." for number, hint in enumerate(question.hints, 1) if not hint.strip())
    for number, step in enumerate(question.steps, 1):
        if not step.question:
            yield from [f"step {number} is empty."] * (not step.text.strip())
        elif step.question.kind not in STEP_KINDS:
            yield f"step {number} cannot be of the kind “{step.question.kind}”."
        elif step.question.steps:
            yield f"step {number} has steps of its own. Put them before it."
        else:
            yield from (f"in step {number}, {fault}" for fault in faults_of(step.question))


def _faults_of_gaps(question: Question) -> list[str]:
    marked, count = sorted(numbers_in(question.text)), len(question.gaps)
    faults = {
        f"it has no gap. Write {mark(1)} in its text where the first one goes.": not marked and not count,
        f"it has more than {MOST_GAPS} gaps.": count > MOST_GAPS,
        "its key goes in its gaps, not in choices or a tolerance.": question.choices or question.tolerance,
        f"one of its texts is longer than {LONGEST_TEXT:,} characters.": max(
            map(len, (question.text, question.passage, question.explanation))
        )
        > LONGEST_TEXT,
    }
    found = [fault for fault, present in faults.items() if present]
    found += [f"its text has {mark(n)}, but it has no gap {n}." for n in dict.fromkeys(marked) if n > count]
    for number, gap in enumerate(question.gaps, 1):
        if marked.count(number) != 1:
            found.append(f"its text must have {mark(number)} once, where gap {number} goes.")
        if gap.kind not in ("single", *TYPED_KINDS):
            found.append(f"gap {number} must be typed, or have one right choice.")
        else:
            found += [f"in gap {number}, {fault}" for fault in faults_of(gap)]
    return found


def true_or_false(answer: bool, if_true: str = "", if_false: str = "") -> tuple[Choice, Choice]:
    """The choices of a true/false question, with the feedback for picking each."""
    return Choice("True", answer, if_true), Choice("False", not answer, if_false)


def exact_number(answer: str | float, language: str) -> str:
    """A numeric key as it is kept: a fraction, or a decimal with a point, which reads the same in every language."""
    if isinstance(answer, str) and HOLE.search(answer):
        return answer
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
