"""A student's response in the question's own words."""

from notions.course.grading import Response, as_typed
from notions.course.question import TYPED_KINDS, Question
from server.insights.quality.responses import Worded, words_of


def alike(question: Question, response: Response) -> Response:
    """The same for two responses that differ only in order, case or spacing."""
    return tuple(sorted(map(as_typed, response) if question.kind in TYPED_KINDS else response))


def worded(question: Question, response: Response) -> list[Worded]:
    if question.kind in TYPED_KINDS:
        return [Worded(text, typed=True, is_key=False) for text in response]
    return [Worded(text, typed=False, is_key=False) for id, text in words_of(question).items() if id in response]


def as_text(responses: list[Worded]) -> str:
    return "; ".join(each.text for each in responses)
