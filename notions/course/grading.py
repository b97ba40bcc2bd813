"""Marks a raw response. The phone does so at once, and the server again with the same code."""

from notions.course.marking import RIGHT, WRONG, Mark
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.errors import Refused
from notions.language import _
from notions.maths.characters import plain_characters

# Choice ids; the text as typed; `pairing`s; an id or a text for each gap; or `KNEW` or `FORGOT`. Empty for a skip.
Response = tuple[str, ...]

# In place of an answer, and always wrong. Nobody can enter it, since what is typed is trimmed.
ASKED_FOR_HELP: Response = (" ",)
KNEW: Response = ("knew",)
FORGOT: Response = ("forgot",)

LONGEST_TYPED = 200


def pairing(prompt: Choice, match: Choice) -> str:
    return f"{prompt.id}:{match.match_id}"


def check_readable(question: Question, response: Response, language: str) -> None:
    """Raises `Refused` for a response that should be asked for again, not marked wrong."""
    for number, (gap, given) in enumerate(zip(question.gaps, response, strict=False), 1):
        try:
            check_readable(gap, (given,), language)
        except Refused as error:
            raise Refused(_in_gap(number, str(error))) from error
    if question.kind not in TYPED_KINDS or not response:
        return
    if not response[0].strip():
        raise Refused(_("Type an answer, or skip the question."))
    if len(response[0]) > LONGEST_TYPED:
        raise Refused(_("That is too long. Type at most {count} characters.").format(count=LONGEST_TYPED))
    if question.kind == "numeric":
        from notions.course.typed.quantities import check_comma, read_quantity

        check_comma(read_quantity(response[0], question.marking, language), language)
    elif question.kind == "expression":
        from notions.course.typed.readings import readings

        readings(response[0], language)


def mark(question: Question, response: Response, language: str) -> Mark:
    """Tells the near misses, which a student may try once more, from the other wrong answers."""
    if question.kind in TYPED_KINDS and len(response) == 1:
        return _mark_typed(question, response[0], language)
    if not question.gaps or len(response) != len(question.gaps):
        return RIGHT if is_correct(question, response, language) else WRONG
    marks = [mark(gap, (put,), language) for gap, put in zip(question.gaps, response, strict=True)]
    missed = [Mark("again", _in_gap(number, each.why)) for number, each in enumerate(marks, 1) if each != RIGHT]
    return WRONG if WRONG in marks else next(iter(missed), RIGHT)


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
        case kind, (typed,) if kind in TYPED_KINDS:
            return _mark_typed(question, typed, language) == RIGHT
        case _, (picked,):
            return any(picked == key.id for key in keys)
    return False


def as_typed(question: Question, text: str) -> str:
    """A form in which typed answers are counted together, and which is marked as they were."""
    plain = plain_characters(text)
    return plain.casefold() if question.kind == "short" and _is_alike_in_any_case(question, plain) else plain


def _is_alike_in_any_case(question: Question, typed: str) -> bool:
    return is_correct(question, (typed,), "en") == is_correct(question, (typed.casefold(),), "en")


def _in_gap(number: int, problem: str) -> str:
    return _("Gap {number}: {problem}").format(number=number, problem=problem)


def _mark_typed(question: Question, typed: str, language: str) -> Mark:
    """Each marker is loaded at its first answer, so that the app starts without them."""
    if len(typed) > max([LONGEST_TYPED, *(len(choice.text) for choice in question.choices)]):
        return WRONG
    if question.kind == "numeric":
        from notions.course.typed.quantities import mark as marker
    elif question.kind == "expression":
        from notions.course.typed.expressions import mark as marker
    else:
        from notions.course.typed.words import mark as marker
    return marker(question, typed.strip(), language)
