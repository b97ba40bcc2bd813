"""Stored responses, in the question's own words."""

from dataclasses import dataclass, replace

from notions.course.grading import KNEW, Response, as_typed, is_correct, pairing
from notions.course.question import TYPED_KINDS, Question
from notions.course.typed.keys import written_key
from server.insights.quality.models import QuestionDetails


@dataclass(frozen=True)
class ResponseText:
    text: str  # Markdown, unless a student typed it
    typed: bool
    is_key: bool
    is_rival: bool = False
    shares: tuple[float, ...] = ()


def picks_of(question: Question, details: QuestionDetails, language: str) -> list[ResponseText]:
    return [
        replace(said, is_key=_is_key(question, pick, language), is_rival=pick in details.rival, shares=shares)
        for pick, shares in details.picks
        for said in _pick_worded(question, pick)
    ]


def rival_of(question: Question, details: QuestionDetails) -> list[ResponseText]:
    return [said for pick in details.rival for said in _pick_worded(question, pick)]


def _pick_worded(question: Question, pick: str) -> list[ResponseText]:
    """A pick is a choice, a pair, a typed text, a whole order, or a gap's number and its filling."""
    if question.gaps:
        number, _, given = pick.partition(" ")
        return [each for n, gap in _gaps(question) if str(n) == number for each in _numbered(n, worded(gap, (given,)))]
    return worded(question, tuple(pick.split()) if question.kind == "ordering" else (pick,))


def _is_key(question: Question, pick: str, language: str) -> bool:
    if question.gaps:
        number, _, given = pick.partition(" ")
        return _is_key(question.gaps[int(number) - 1], given, language)
    if question.kind in (*TYPED_KINDS, "ordering"):
        return is_correct(question, tuple(pick.split()) if question.kind == "ordering" else (pick,), language)
    return pick in {pairing(c, c) if question.kind == "matching" else c.id for c in question.choices if c.correct}


def _gaps(question: Question) -> list[tuple[int, Question]]:
    return list(enumerate(question.gaps, 1))


def _numbered(number: int, responses: list[ResponseText]) -> list[ResponseText]:
    return [replace(each, text=f"({number}) {each.text}") for each in responses]


def key_of(question: Question) -> list[ResponseText]:
    if question.gaps:
        return [each for number, gap in _gaps(question) for each in _numbered(number, key_of(gap))]
    if question.kind == "ordering":
        return [replace(each, is_key=True) for each in worded(question, tuple(words_of(question)))]
    margin = f" ± {question.tolerance:g}" if question.tolerance else ""
    return [
        ResponseText(
            f"{key.text} → {key.match}" if key.match else written_key(question, key.text, "en") + margin,
            question.kind in TYPED_KINDS,
            True,
        )
        for key in question.choices
        if key.correct
    ]


def words_of(question: Question) -> dict[str, str]:
    choices = question.choices
    if question.kind == "matching":
        return {pairing(one, other): f"{one.text} → {other.match}" for one in choices for other in choices}
    return {choice.id: choice.text for choice in choices}


def alike(question: Question, response: Response) -> Response:
    """A form in which responses that differ only in order, case or spacing are equal."""
    if question.gaps:
        return tuple(alike(gap, (given,))[0] for gap, given in zip(question.gaps, response, strict=False))
    if question.kind == "ordering":
        return response
    return tuple(sorted([as_typed(question, each) for each in response] if question.kind in TYPED_KINDS else response))


def pooled(question: Question, variant: str, response: Response, *, correct: bool) -> Response:
    """A response to any variant, as one to `question`, so that responses can be counted together.

    A choice stands for the same slip in every variant. A wrong typed answer means nothing without its values.
    """
    if not (response and question.variation and variant in question.variation.by_name):
        return response
    if question.kind in TYPED_KINDS:
        values = question.variation.by_name[variant].values
        return (question.choices[0].text if correct else f"{response[0]} (with {values})",)
    asked, ids = question.as_variant(variant), dict[str, str]()
    for theirs, ours in zip((asked, *asked.gaps), (question, *question.gaps), strict=True):
        for old, new in zip(theirs.choices, ours.choices, strict=True):
            ids |= {old.match_id: new.match_id, old.id: new.id}
    return tuple(":".join(ids.get(id, id) for id in each.split(":")) for each in response)


def worded(question: Question, response: Response) -> list[ResponseText]:
    if question.gaps:
        return [each for n, gap in _gaps(question) for each in _numbered(n, worded(gap, response[n - 1 : n]))]
    if response and question.kind == "card":
        return [ResponseText("I knew it" if response == KNEW else "Not yet", typed=False, is_key=False)]
    if response and question.kind == "ordering":
        words = words_of(question)
        return [ResponseText(" → ".join(words[id] for id in response if id in words), typed=False, is_key=False)]
    if question.kind in TYPED_KINDS:
        return [ResponseText(text, typed=True, is_key=False) for text in response]
    return [ResponseText(text, typed=False, is_key=False) for id, text in words_of(question).items() if id in response]


def as_text(responses: list[ResponseText]) -> str:
    return "; ".join(each.text for each in responses)
