"""Marks a raw response. The phone does so at once, and the server again with the same code."""

from fractions import Fraction

from notions.course.numbers import read_number
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.errors import Refused
from notions.language import _
from notions.plain import folded

# Choice ids; the text as typed; `pairing`s; an id or a text for each gap; or `KNEW` or `FORGOT`. Empty for a skip.
Response = tuple[str, ...]

KNEW: Response = ("knew",)
FORGOT: Response = ("forgot",)

LONGEST_TYPED = 200

# Phone keyboards and word processors swap these without being asked.
_KEYBOARD_SIGNS = str.maketrans("‘’“”−–‐⁄", "''\"\"---/")


def pairing(prompt: Choice, match: Choice) -> str:
    return f"{prompt.id}:{match.match_id}"


def check_readable(question: Question, response: Response, language: str) -> None:
    """Raises `Refused` for a response that should be asked for again, not marked wrong."""
    for number, (gap, given) in enumerate(zip(question.gaps, response, strict=False), 1):
        try:
            check_readable(gap, (given,), language)
        except Refused as error:
            raise Refused(_("Gap {number}: {problem}").format(number=number, problem=error)) from error
    if question.kind not in TYPED_KINDS or not response:
        return
    if not response[0].strip():
        raise Refused(_("Type an answer, or skip the question."))
    if len(response[0]) > LONGEST_TYPED:
        raise Refused(_("That is too long. Type at most {count} characters.").format(count=LONGEST_TYPED))
    if question.kind == "numeric":
        read_number(response[0], language)


def is_correct(question: Question, response: Response, language: str) -> bool:
    keys = [choice for choice in question.choices if choice.correct]
    match question.kind, response:
        case "gaps", _:
            filled = zip(question.gaps, response, strict=False)
            return len(response) == len(question.gaps) and all(is_correct(gap, (put,), language) for gap, put in filled)
        case "ordering", _:
            return list(response) == [key.id for key in keys]
        case "card", _:
            return tuple(response) == KNEW
        case "multiple", _:
            return sorted(response) == sorted(key.id for key in keys)
        case "matching", _:
            return sorted(response) == sorted(pairing(key, key) for key in keys)
        case "numeric", (typed,):
            return _is_near(typed, keys, question.tolerance, language)
        case "short", (typed,):
            return any(as_typed(typed) == as_typed(key.text) for key in keys)
        case _, (picked,):
            return any(picked == key.id for key in keys)
    return False


def as_typed(text: str) -> str:
    return folded(text).translate(_KEYBOARD_SIGNS)


def _is_near(typed: str, keys: list[Choice], tolerance: float, language: str) -> bool:
    try:
        value = read_number(typed, language)
    except Refused:
        return False
    # In exact arithmetic, so that an answer on the edge of the tolerance is inside it.
    return any(abs(value - Fraction(key.text)) <= Fraction(str(tolerance)) for key in keys)
