"""Spaced review, with the fsrs library. A card is a notion, so that a review can ask fresh questions on it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from fsrs import Card, Rating, Scheduler, State

from irt.tracer import DAY
from notions.learner.records import Answer

_LONGEST_SITTING = DAY / 2  # a quiz that is taken up again later, or a long run of imported answers, is several
# A sitting is the learning step. Fuzz would draw on a global generator, and devices must agree.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


@dataclass(frozen=True)
class Memory:
    stability: float
    difficulty: float
    reviewed: float
    due: float
    sitting: str  # of the last review
    right: int  # in that sitting
    asked: int
    before: "Memory | None"  # as that sitting found it

    def recall(self, now: float) -> float:
        return _SCHEDULER.get_card_retrievability(_card(self), _moment(now))


def reviewed(memory: Memory | None, answer: Answer) -> Memory:
    """A sitting is one review, dated by its first answer on the notion. Each further answer rates it anew."""
    if memory and memory.sitting == answer.sitting and answer.time - memory.reviewed < _LONGEST_SITTING:
        before, time, right, asked = memory.before, memory.reviewed, memory.right, memory.asked
    else:
        before, time, right, asked = memory and replace(memory, before=None), answer.time, 0, 0
    right, asked = right + answer.correct, asked + 1
    card = _card(before) if before else Card(card_id=0, due=_moment(time))
    card, _ = _SCHEDULER.review_card(card, _rating(right / asked), _moment(time))
    assert card.stability is not None
    assert card.difficulty is not None
    return Memory(card.stability, card.difficulty, time, card.due.timestamp(), answer.sitting, right, asked, before)


def _rating(share_right: float) -> Rating:
    return Rating.Good if share_right >= 0.75 else Rating.Hard if share_right > 0.5 else Rating.Again


def fading(memories: Mapping[str, Memory], now: float) -> list[str]:
    """The notions that are due for review, the faintest first."""
    due = [notion for notion, memory in memories.items() if memory.due <= now]
    return sorted(due, key=lambda notion: (memories[notion].recall(now), notion))


def _card(memory: Memory) -> Card:
    return Card(
        0, State.Review, None, memory.stability, memory.difficulty, _moment(memory.due), _moment(memory.reviewed)
    )


def _moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)
