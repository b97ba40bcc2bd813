"""Spaced review, with the fsrs library. A card is a notion, so that a review can ask fresh questions on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from fsrs import Card, Rating, Scheduler, State

# A sitting is the learning step. Fuzz would draw on a global generator, and devices must agree.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


@dataclass(frozen=True)
class Memory:
    stability: float
    difficulty: float
    reviewed: float
    due: float

    def recall(self, now: float) -> float:
        return _SCHEDULER.get_card_retrievability(_card(self), _moment(now))


def reviewed(memory: Memory | None, correct: bool, time: float) -> Memory:
    card = _card(memory) if memory else Card(card_id=0, due=_moment(time))
    card, _ = _SCHEDULER.review_card(card, Rating.Good if correct else Rating.Again, _moment(time))
    assert card.stability is not None
    assert card.difficulty is not None
    return Memory(card.stability, card.difficulty, time, card.due.timestamp())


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
