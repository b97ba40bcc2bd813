"""All that a forecast may know of a student: their answers and their school grade. It holds no name."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irt.bank import Bank
from irt.fitting.answers import Answers
from notions.learner.progress import PastSitting, past_sittings
from notions.learner.records import UNDATED, Answer, Record
from notions.learner.state import was_just_shown


@dataclass(frozen=True, eq=False)
class StudentPast:
    records: list[Record]  # in order, with regrades applied
    grade: int

    @cached_property
    def evidence(self) -> list[Answer]:
        """The answers that a phone's tracer takes in: no skips, and none given just after the key was shown."""
        last: dict[tuple[str, str], float] = {}
        kept = []
        for answer in (record for record in self.records if isinstance(record, Answer)):
            if not (answer.skipped or was_just_shown(answer.time, last.get((answer.item, answer.variant), UNDATED))):
                kept.append(answer)
            last[answer.item, answer.variant] = answer.time
        return kept

    @cached_property
    def sittings(self) -> dict[str, PastSitting]:
        """By id, in the order in which they began."""
        by_start = sorted(past_sittings(self.records), key=lambda each: each.answers[0].time)
        return {each.answers[0].sitting: each for each in by_start}

    def in_bank(self, bank: Bank) -> list[Answer]:
        return [answer for answer in self.evidence if answer.item in bank.index]

    def answers(self, bank: Bank, learner: int, grade: int) -> Answers:
        own = self.in_bank(bank)
        return Answers(
            np.full(len(own), learner),
            np.array([bank.index[answer.item] for answer in own], int),
            np.array([answer.correct for answer in own], bool),
            np.array([answer.time for answer in own], float),
            np.full(len(own), grade),
        )
