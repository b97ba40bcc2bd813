"""A finished sitting, read from the log."""

from collections.abc import Iterable
from dataclasses import dataclass

from notions.course.outline import Outline
from notions.learner.records import Answer, Record, SittingEnd
from notions.learner.regrades import regraded


@dataclass(frozen=True)
class Marks:
    end: SittingEnd
    answers: tuple[Answer, ...]

    @property
    def right(self) -> int:
        return sum(answer.correct for answer in self.answers)

    def notions(self, outline: Outline) -> list[str]:
        """Those that its questions test."""
        bank = outline.bank
        places = (bank.index[answer.item] for answer in self.answers if answer.item in bank.index)
        return list(dict.fromkeys(notion for place in places for notion in bank.notions[place]))


def marks_of(sitting: str, records: Iterable[Record]) -> Marks | None:
    """None until the sitting has ended. The score follows regrades."""
    own = [record for record in regraded(records) if getattr(record, "sitting", "") == sitting]
    answers = sorted((record for record in own if isinstance(record, Answer)), key=lambda answer: answer.position)
    return next((Marks(record, tuple(answers)) for record in own if isinstance(record, SittingEnd)), None)
