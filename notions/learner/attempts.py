"""What a replay reads of an answer, and how much each one says."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from irt.ability import Belief
from irt.arrays import Bools, Floats
from irt.items import Items
from notions.learner.records import UNDATED, Answer

_JUST_SHOWN = 3600.0  # seconds


class Attempt(NamedTuple):
    """Stands in for an `Answer` where there are millions to read. They sort in the order of a replay."""

    time: float
    sitting: str
    position: int
    id: bytes
    item: str
    variant: str
    correct: bool
    skipped: bool
    purpose: str
    assignment: str


Answered = Answer | Attempt


@dataclass(frozen=True, eq=False)
class Evidence:
    """A row for each answer, of any number of learners."""

    items: Items
    correct: Bools
    weight: Floats  # the share of an answer that it counts as
    time: Floats
    sitting: list[str]
    in_test: list[bool]  # where feedback waits until the end
    ability: Belief  # as it stood before


def was_just_shown(time: Any, previous_time: Any) -> Any:
    """Whether an answer came so soon after the feedback on the same question that it says nothing of ability.

    Takes numbers or arrays.
    """
    return (previous_time > UNDATED) & (time - previous_time < _JUST_SHOWN)
