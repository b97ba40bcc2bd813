"""A student's response in the question's own words."""

from notions.course.grading import Response, as_typed
from notions.course.question import TYPED_KINDS, Question
from server.insights.quality.responses import ResponseText, words_of


def alike(question: Question, response: Response) -> Response:
    """A form in which responses that differ only in order, case or spacing are equal."""
    return tuple(sorted(map(as_typed, response) if question.kind in TYPED_KINDS else response))


def worded(question: Question, response: Response) -> list[ResponseText]:
    if question.kind in TYPED_KINDS:
        return [ResponseText(text, typed=True, is_key=False) for text in response]
    return [ResponseText(text, typed=False, is_key=False) for id, text in words_of(question).items() if id in response]


def as_text(responses: list[ResponseText]) -> str:
    return "; ".join(each.text for each in responses)
