"""Which case an expert gets next, and their two steps on it: a pick of their own, then ratings of Cinq's."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from irt.strategy import Strategy
from notions.errors import Refused
from notions.plain import fingerprint
from server.accounts.models import User
from server.courses.models import Course
from server.insights.judging.models import RATINGS, Judgement


class Case(NamedTuple):
    chapter: str
    strategy: Strategy


def sample_cases(chapters: Collection[str]) -> Iterator[Case]:
    """Every case once, shuffled in the same way for every expert.

    The strategies take turns. A chapter comes back only after all the others, since one of its lists hints at the rest.
    """
    shuffled, strategies = sorted(chapters, key=fingerprint), list(Strategy)
    for lap in range(len(strategies)):
        for place, chapter in enumerate(shuffled):
            yield Case(chapter, strategies[(place + lap) % len(strategies)])


def next_case(course: Course, expert: User, chapters: Collection[str], after: Case | None = None) -> Case | None:
    """The first that the expert has not finished, going round from `after`."""
    own = course.judgements.filter(expert=expert).values_list("chapter", "strategy", "offered", "ratings")
    done = {(chapter, strategy) for chapter, strategy, offered, ratings in own if len(ratings) == len(offered)}
    cases = list(sample_cases(chapters))
    start = cases.index(after) + 1 if after in cases else 0
    return next((case for case in cases[start:] + cases[:start] if case not in done), None)


def judgement_of(course: Course, expert: User, case: Case) -> Judgement | None:
    return course.judgements.filter(expert=expert, **case._asdict()).first()


def name_pick(course: Course, expert: User, case: Case, pick: str, offered: Sequence[str]) -> None:
    """The first pick stands: any later one is made after seeing Cinq's."""
    course.judgements.get_or_create(expert=expert, **case._asdict(), defaults={"pick": pick, "offered": list(offered)})


def rate(judgement: Judgement, typed: Sequence[str]) -> None:
    if len(typed) != len(judgement.offered) or not set(typed) <= set(map(str, RATINGS)):
        raise Refused("Rate each suggestion.")
    judgement.ratings = list(map(int, typed))
    judgement.save(update_fields=["ratings"])
