"""What is stored of a question for its own page. Ability counts from the mean in its chapter's grade."""

from dataclasses import dataclass
from typing import NamedTuple

FEWEST_TO_JUDGE = 20  # students; with fewer, nothing is flagged and nothing is split by level


class Estimate(NamedTuple):
    value: float
    low: float  # the 95% interval
    high: float


class CurvePoint(NamedTuple):
    ability: float
    students: int
    right: Estimate


class ResponseShares(NamedTuple):
    response: str  # a choice's id, a pairing, or the text as typed
    shares: tuple[float, float, float]  # of the weakest, middle and strongest thirds


@dataclass(frozen=True)
class QuestionDetails:
    a: Estimate
    b: Estimate
    c: Estimate
    points: tuple[CurvePoint, ...] = ()
    picks: tuple[ResponseShares, ...] = ()
    rival: tuple[str, ...] = ()  # the response that looks more like the key than the key does
