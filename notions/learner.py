"""What is known of one student in one course: a function of their records and a release."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from irt.ability import Belief
from irt.arrays import Floats, Ints
from irt.tracer import State
from notions.records import UNDATED, Answer, Record, SittingEnd, Suggested, replay_order
from notions.release import Release

_JUST_SHOWN = 3600.0  # seconds


def was_just_shown(time: Any, previous_time: Any) -> Any:
    """Whether an answer came so soon after the feedback on the same question that it is no evidence.

    Takes numbers or arrays.
    """
    return (previous_time > UNDATED) & (time - previous_time < _JUST_SHOWN)


@dataclass(frozen=True)
class Try:
    """The last go at a question."""

    time: float
    correct: bool
    ever_counted: bool


@dataclass(frozen=True)
class Past:
    """The chapters that a student has finished or been offered."""

    studied: Mapping[str, SittingEnd] = field(default_factory=dict)
    suggested: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Learner:
    release: Release
    grade: int
    state: State
    tries: Mapping[int, Try] = field(default_factory=dict)  # by place in the bank
    past: Past = field(default_factory=Past)

    @classmethod
    def new(cls, release: Release, grade: int) -> "Learner":
        return cls(release, grade, release.tracer.start(np.array([grade])))

    def after(self, records: Iterable[Record]) -> "Learner":
        """Takes in records that are later than any taken in so far."""
        places = self.release.outline.bank.index
        tries, studied, suggested = dict(self.tries), dict(self.past.studied), dict(self.past.suggested)
        evidence: list[Answer] = []
        for record in sorted(records, key=replay_order):
            if isinstance(record, SittingEnd):
                studied[record.chapter] = record
            elif isinstance(record, Suggested):
                suggested.update(dict.fromkeys(record.chapters, record.time))
            elif isinstance(record, Answer) and (place := places.get(record.item)) is not None:
                last = tries.get(place, Try(UNDATED, correct=False, ever_counted=False))
                counts = not record.skipped and not was_just_shown(record.time, last.time)
                tries[place] = Try(record.time, record.correct, counts or last.ever_counted)
                if counts:
                    evidence.append(record)
        state = self.release.tracer.after(
            self.state,
            np.array([places[answer.item] for answer in evidence], dtype=int),
            np.array([answer.correct for answer in evidence], dtype=bool),
            np.array([answer.time for answer in evidence]),
        )
        return replace(self, state=state, tries=tries, past=Past(studied, suggested))

    def chances(self, places: Ints, now: float) -> Floats:
        return self.release.tracer.chances(self.state, places, now)

    def belief(self, now: float) -> Belief:
        return self.state.belief(slice(1), now)

    def unseen(self, places: Ints) -> Ints:
        return places[[place not in self.tries for place in places.tolist()]]
