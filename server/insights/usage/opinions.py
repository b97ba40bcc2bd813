"""What students think of the suggestions, read from a count of use. What few students said is withheld."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from irt.strategy import Strategy
from notions.learner.survey import QUESTIONS
from server.fitting.small_counts import FEWEST_STUDENTS
from server.insights.usage.models import Survey

_GROUPS = {each.value: each.capitalize() for each in Strategy} | {"": "Other quizzes"}


@dataclass(frozen=True)
class Share:
    label: str
    count: int
    of: int


@dataclass(frozen=True)
class SurveyTotals:
    survey: Survey
    replies: int  # 0 where they are withheld
    questions: list[tuple[str, list[Share]]]


@dataclass(frozen=True)
class Opinions:
    asked: int
    helped: Share | None
    by_strategy: list[Share]
    surveys: list[SurveyTotals]
    fewest: int = FEWEST_STUDENTS


def opinions_in(tally: Counter[str], ever: Counter[str], surveys: Iterable[Survey]) -> Opinions:
    """`tally` is of the chosen period, and `ever` of all time: a survey is always shown whole."""

    def helped(group: str, label: str) -> Share:
        return Share(label, tally[f"helped/{group}"], tally[f"opinions/{group}"])

    def is_crowd(group: str) -> bool:
        return tally[f"students/opinions/{group}"] >= FEWEST_STUDENTS

    groups = {f"strategy/{key}": label for key, label in _GROUPS.items() if tally[f"opinions/strategy/{key}"]}
    # All or none, since the total less the others would give a withheld group away.
    split = [helped(*each) for each in groups.items()] if all(map(is_crowd, groups)) else []
    overall = helped("all", "All") if is_crowd("all") else None
    return Opinions(tally["asked"], overall, split, [_totals(ever, survey) for survey in surveys])


def _totals(tally: Counter[str], survey: Survey) -> SurveyTotals:
    if (replies := tally[name := f"survey/{survey.key}"]) < FEWEST_STUDENTS:
        return SurveyTotals(survey, 0, [])
    questions = [
        (words, [Share(label, tally[f"{name}/{number}/{point}"], replies) for point, label in enumerate(scale, 1)])
        for number, (words, scale) in enumerate(QUESTIONS)
    ]
    return SurveyTotals(survey, replies, questions)
