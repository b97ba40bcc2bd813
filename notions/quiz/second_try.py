"""Going on with a question that has earned no point: hints, worked steps and further tries.

The first answer is logged before any help shows, and asking for help in its place is logged as a wrong one. All that
follows is `Help` records, which no score, mastery, review or refit reads. So help can never do better than a mistake.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from notions.course.grading import Response, check_readable, mark
from notions.course.question import Question
from notions.errors import Refused
from notions.language import _
from notions.learner.brief import Purpose
from notions.learner.records import Answer, Help, Move, Record
from notions.plain import fingerprint

_TRIES = 2


def teaches(purpose: Purpose) -> bool:
    """A test and a level check only measure."""
    return purpose not in (Purpose.TEST, Purpose.PLACEMENT)


def has_help(question: Question, purpose: Purpose) -> bool:
    return teaches(purpose) and bool(question.hints or question.steps)


def helps_with(answer: Answer, records: Iterable[Record]) -> list[Help]:
    own = (each for each in records if isinstance(each, Help) and each.answer == answer.id)
    return sorted(own, key=lambda each: (each.round, each.turn, each.id))


def is_put_right(move: Help) -> bool:
    return move.correct and not move.step


@dataclass(frozen=True)
class Round:
    """One go at a missed question. Number 0 follows the answer in its quiz, and later ones are for fixing mistakes."""

    answer: Answer
    question: Question
    number: int
    moves: tuple[Help, ...]

    @classmethod
    def of(cls, answer: Answer, question: Question, number: int, records: Iterable[Record]) -> "Round":
        return cls(answer, question, number, tuple(m for m in helps_with(answer, records) if m.round == number))

    @cached_property
    def events(self) -> list[Help]:
        """The moves, after the wrong answer that led to them. Any that edited help has left behind is passed over."""
        is_tried = not (self.number or self.answer.asked_for_help)
        events = [self._record("try", 0, self.answer.response or ())] if is_tried else []
        for move in self.moves:
            shown = sum(each.move == "step" for each in events)
            if move.move == "step":
                fits = move.step == shown + 1 <= len(self.question.steps)
            else:
                asked = self.asked_in(move.step) if 0 <= move.step <= shown else None
                hints = sum((each.move, each.step) == ("hint", move.step) for each in events)
                fits = asked is not None and (move.move != "hint" or hints < len(asked.hints))
            events += [move] * fits
        return events

    def asked_in(self, step: int) -> Question | None:
        """What that step asks, counting from 1. Step 0 is the question itself."""
        return self.question.step_question(step) if step else self.question

    def made(self, move: Move, step: int) -> list[Help]:
        return [each for each in self.events if (each.move, each.step) == (move, step)]

    def is_settled(self, step: int) -> bool:
        """Whether its key may show."""
        asked, tries = self.asked_in(step), self.made("try", step)
        if not asked or self.made("reveal", step) or any(each.correct for each in tries):
            return True
        is_either_or = asked.kind in ("single", "truefalse") and len(asked.choices) == 2
        return len(tries) >= (1 if is_either_or else _TRIES)

    def last_try(self, step: int) -> tuple[Response, bool]:
        """Its response, which is empty if there was none, and whether it was right."""
        return next(((each.response, each.correct) for each in reversed(self.made("try", step))), ((), False))

    @property
    def is_open(self) -> bool:
        return not self.is_settled(0)

    @property
    def steps_shown(self) -> int:
        return sum(each.move == "step" for each in self.events)

    @property
    def step(self) -> int:
        """The one that is being asked."""
        return 0 if self.is_settled(self.steps_shown) else self.steps_shown

    @property
    def asked(self) -> Question:
        return self.asked_in(self.step) or self.question

    @property
    def next_help(self) -> Move | None:
        if len(self.made("hint", self.step)) < len(self.asked.hints):
            return "hint"
        return "step" if not self.step and self.steps_shown < len(self.question.steps) else None

    def helping(self) -> Help | None:
        move = self.next_help
        return move and self._record(move, self.steps_shown + 1 if move == "step" else self.step)

    def revealing(self) -> Help:
        return self._record("reveal", self.step)

    def trying(self, response: Response, language: str) -> Help:
        """Raises `Refused` if the response should be asked for again."""
        check_readable(self.asked, response, language)
        if any(each.response == response for each in self.made("try", self.step)):
            raise Refused(_("You have tried that already. Try something else."))
        # Nothing is at stake here, and the answer is a tap away, so a near miss never uses up a try.
        if (marked := mark(self.asked, response, language)).verdict == "again":
            raise Refused(marked.why)
        return replace(self._record("try", self.step, response), correct=marked.verdict == "right")

    def _record(self, move: Move, step: int, response: Response = ()) -> Help:
        """Its id comes from what it says, so a move that is sent twice is stored once."""
        answer, turn = self.answer, len(self.moves)
        return Help(
            id=fingerprint([answer.id, self.number, turn, move, response], 32),
            course=answer.course,
            time=answer.time,
            sitting=answer.sitting,
            question=self.question.id,
            version=self.question.version,
            variant=self.question.variant,
            answer=answer.id,
            round=self.number,
            turn=turn,
            move=move,
            step=step,
            response=response,
        )
