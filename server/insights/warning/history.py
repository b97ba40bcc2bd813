"""All that a forecast may know of a student: their answers and their school grade. It holds no name."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irt.bank import Bank
from irt.fitting.answers import Answers
from notions.learner.attempts import Attempt, was_just_shown
from notions.learner.records import UNDATED, Record
from server.traces.columns import IMPORTED_SITTING
from server.traces.histories import History


@dataclass(frozen=True, eq=False)
class StudentPast:
    log: History
    grade: int

    @cached_property
    def evidence(self) -> list[Attempt]:
        """The answers that a phone's tracer takes in: no skips, and none given just after the key was shown."""
        last: dict[str, float] = {}
        kept = []
        for answer in self.log.answers:
            asked = answer.item + answer.variant
            if not (answer.skipped or was_just_shown(answer.time, last.get(asked, UNDATED))):
                kept.append(answer)
            last[asked] = answer.time
        return kept

    @cached_property
    def sittings(self) -> dict[str, list[Attempt]]:
        """The answers of each, in the order in which they began. Imported answers belong to none."""
        found: dict[str, list[Attempt]] = {}
        for answer in self.log.answers:
            found.setdefault(answer.sitting, []).append(answer)
        return {id: own for id, own in found.items() if not id.startswith(IMPORTED_SITTING)}

    def records_in(self, sittings: Collection[str], *, whole: bool = True) -> list[Record]:
        """Their answers, or only the first of each, and their ends."""
        answers = [each.id for id in sittings for each in self.sittings.get(id, [])[: None if whole else 1]]
        return self.log.read([*answers, *(self.log.ends[id].id for id in sittings if id in self.log.ends)])

    def in_bank(self, bank: Bank) -> list[Attempt]:
        index = bank.index
        return [answer for answer in self.evidence if answer.item in index]

    def answers(self, bank: Bank, learner: int, grade: int) -> Answers:
        own = self.in_bank(bank)
        return Answers(
            np.full(len(own), learner),
            np.array([bank.index[answer.item] for answer in own], int),
            np.array([answer.correct for answer in own], bool),
            np.array([answer.time for answer in own], float),
            np.full(len(own), grade),
        )
