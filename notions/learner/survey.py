"""The survey on suggestions. It asks what the notion-graph paper's did, but for its free text.

Replies name questions and points by their places, so neither may be reordered.
"""

from collections.abc import Sequence
from typing import NamedTuple

from notions.language import N_


class SurveyQuestion(NamedTuple):
    words: str
    scale: tuple[str, ...]


_HOW_TRUE = N_("Not at all"), N_("Not really"), N_("Mostly"), N_("Yes, a lot")
QUESTIONS = (
    SurveyQuestion(N_("Do the suggestions help you learn?"), _HOW_TRUE),
    SurveyQuestion(N_("Do they fit what you have just worked on?"), _HOW_TRUE),
    SurveyQuestion(N_("Are they varied?"), _HOW_TRUE),
    SurveyQuestion(N_("Do they make you want to keep going?"), _HOW_TRUE),
    SurveyQuestion(N_("How hard are the suggested chapters?"), (N_("Too easy"), N_("About right"), N_("Too hard"))),
)


def is_complete(points: Sequence[int]) -> bool:
    return len(points) == len(QUESTIONS) and all(
        1 <= point <= len(question.scale) for point, question in zip(points, QUESTIONS, strict=True)
    )
