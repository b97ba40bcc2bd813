"""A question and a response, in the notation of xAPI's interaction activities."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from notions.course.grading import FORGOT, KNEW, Response, pairing
from notions.course.question import TYPED_KINDS, Question
from notions.course.typed.quantities import in_unit_of_key, read_quantity
from notions.errors import Refused
from server.integrations.xapi.names import Plain

INTERACTION = "http://adlnet.gov/expapi/activities/cmi.interaction"
_TYPES = {
    "single": "choice",
    "multiple": "choice",
    "truefalse": "true-false",
    "numeric": "numeric",
    "short": "fill-in",
    "expression": "fill-in",
    "matching": "matching",
    "gaps": "fill-in",
    "ordering": "sequencing",
    "card": "other",
}


def definition(question: Question, language: str) -> Plain:
    """A question reserved for tests keeps its words and its key in the school."""
    bare = {"type": INTERACTION, "interactionType": _TYPES[question.kind]}
    if question.reserved:
        return bare
    key = {"correctResponsesPattern": _patterns(question)}
    return (
        bare
        | described(f"{question.passage}\n\n{question.shown_text}".lstrip(), language)
        | key
        | _components(question, language)
    )


def described(text: str, language: str, under: str = "description") -> Plain:
    return {under: {language: text}} if text else {}


def picked(question: Question, response: Response) -> str:
    """Empty unless all of it was on offer, so that no free text leaves as a choice."""
    choices = question.choices
    if question.kind == "card":
        return response[0] if response in (KNEW, FORGOT) else ""
    if question.kind == "truefalse":
        offered = {choice.id: word for choice, word in zip(choices, ("true", "false"), strict=False)}
    elif question.kind == "matching":
        offered = {pairing(a, b): f"{a.id}[.]{b.match_id}" for a in choices for b in choices}
    else:
        offered = {choice.id: choice.id for choice in choices}
    if not offered.keys() >= set(response):
        return ""
    named = [offered[each] for each in response]
    return "[,]".join(named if question.kind == "ordering" else sorted(named))


def filled(question: Question, response: Response, *, with_typed: bool) -> str:
    """The words in each gap. What was typed is left empty unless it may leave the school."""

    def words(gap: Question, given: str) -> str:
        if gap.kind in TYPED_KINDS:
            return given.replace("\0", "").replace("[,]", ",") if with_typed else ""
        return next((choice.text for choice in gap.choices if choice.id == given), "")

    gaps = list(map(words, question.gaps, response))
    return "[,]".join(gaps) if any(gaps) else ""


def typed_number(question: Question, text: str, language: str) -> str:
    """With a decimal point and in the key's unit, however it was typed. Empty if it is not such a number."""
    try:
        values = in_unit_of_key(read_quantity(text, question.marking, language), question.marking.unit)
    except Refused:
        return ""
    key = Fraction(question.choices[0].text)
    return _decimal(min(values, key=lambda value: abs(value - key))) if values else ""


def _patterns(question: Question) -> list[str]:
    """A response is right if it matches any one of them."""
    keys = [choice for choice in question.choices if choice.correct]
    match question.kind:
        case "gaps":
            firsts = (next(choice.text for choice in gap.choices if choice.correct) for gap in question.gaps)
            return ["[,]".join(firsts)]
        case "card":
            return list(KNEW)
        case "multiple" | "ordering":
            return [picked(question, tuple(key.id for key in keys))]
        case "matching":
            return [picked(question, tuple(pairing(key, key) for key in keys))]
        case "numeric":
            return [_range(Fraction(key.text), Fraction(str(question.tolerance))) for key in keys]
        case "short" | "expression":
            return [f"{{case_matters={str(bool(question.marking.case)).lower()}}}{key.text}" for key in keys]
    return [picked(question, (key.id,)) for key in keys]


def _components(question: Question, language: str) -> Plain:
    def listed(texts: Iterable[tuple[str, str]]) -> list[Plain]:
        return [{"id": id} | described(text, language) for id, text in dict(texts).items()]

    choices = question.choices
    if question.kind == "matching":
        return {
            "source": listed((choice.id, choice.text) for choice in choices if choice.correct),
            "target": listed((choice.match_id, choice.match) for choice in choices),
        }
    if question.kind in ("single", "multiple", "ordering"):
        return {"choices": listed((choice.id, choice.text) for choice in choices)}
    return {}


def _range(key: Fraction, tolerance: Fraction) -> str:
    return f"{_decimal(key - tolerance)}[:]{_decimal(key + tolerance)}" if tolerance else _decimal(key)


def _decimal(number: Fraction) -> str:
    return f"{Decimal(number.numerator) / number.denominator:f}"
