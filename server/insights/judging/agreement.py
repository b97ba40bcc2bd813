"""How far the experts agree with Cinq."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from irt.strategy import Strategy
from server.insights.judging.cases import Case
from server.insights.judging.models import LOWEST_GOOD, RATINGS, Judgement


@dataclass(frozen=True)
class Agreement:
    label: str
    cases: int
    among_three: int
    first: int
    ratings: list[int]  # how many of each of `RATINGS`

    @classmethod
    def of(cls, label: str, judgements: Sequence[Judgement]) -> "Agreement":
        ranks = Counter(each.rank for each in judgements)
        ratings = Counter(rating for each in judgements for rating in each.ratings)
        return cls(label, len(judgements), len(judgements) - ranks[0], ranks[1], [ratings[each] for each in RATINGS])

    @property
    def rated(self) -> int:
        return sum(self.ratings)

    @property
    def good(self) -> int:
        return sum(self.ratings[LOWEST_GOOD - 1 :])


@dataclass(frozen=True)
class PoorRating:
    case: Case
    chapter: str
    ratings: list[int]  # all that it got


def agreement(judgements: Sequence[Judgement]) -> list[Agreement]:
    """By strategy, and then in all."""
    split = (Agreement.of(name.capitalize(), [j for j in judgements if j.strategy == name]) for name in Strategy)
    return [*split, Agreement.of("All", judgements)]


def poorly_rated(judgements: Sequence[Judgement]) -> list[PoorRating]:
    """The suggestions that any expert found unsuitable, the worst on average first."""
    given = defaultdict[tuple[Case, str], list[int]](list)
    for each in judgements:
        for chapter, rating in zip(each.offered, each.ratings, strict=False):
            given[Case(each.chapter, Strategy(each.strategy)), chapter].append(rating)
    poor = [PoorRating(*key, sorted(ratings)) for key, ratings in given.items() if min(ratings) < LOWEST_GOOD]
    return sorted(poor, key=lambda each: (sum(each.ratings) / len(each.ratings), each.case, each.chapter))
