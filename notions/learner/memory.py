"""Spaced review, with the fsrs library. A card is a notion, so that a review can ask fresh questions on it."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import reduce
from typing import Any, NamedTuple

from fsrs import Card, Rating, Scheduler, State

from irt.tracer import DAY
from notions.learner.attempts import Answered

_LONGEST_SITTING = DAY / 2  # a quiz that is taken up again later, or a long run of imported answers, is several
# A sitting is the learning step. Fuzz would draw on a global generator, and devices must agree.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)

_Review = tuple[float, int, int]  # its time, and how many were right of how many


class Memory(NamedTuple):
    stability: float
    difficulty: float
    reviewed: float
    due: float

    def recall(self, now: float) -> float:
        return _SCHEDULER.get_card_retrievability(_card(self), _moment(now))


class _Trace(NamedTuple):
    sitting: str = ""  # of the last review, which further answers may rate anew
    reviews: tuple[_Review, ...] = ()
    before: Memory | None = None  # them
    after: Memory | None = None  # once it has been asked for


class Memories(Mapping[str, Memory]):
    """By notion. Each is scheduled when it is first read, since that is slow and a tutor's reports read none."""

    def __init__(self, traces: dict[str, _Trace] | None = None) -> None:
        self.traces = traces or {}

    @classmethod
    def of(cls, plain: Mapping[str, Any]) -> "Memories":
        """From `traces` as JSON holds them."""
        return cls(
            {
                notion: _Trace(sitting, tuple(reviews), *(each and Memory(*each) for each in memories))
                for notion, (sitting, reviews, *memories) in plain.items()
            }
        )

    def after(self, answers: Mapping[str, Iterable[Answered]]) -> "Memories":
        """`answers` are by notion. A sitting is one review, dated by its first answer on the notion."""
        traces = self.traces.copy()
        for notion, own in answers.items():
            sitting, earlier, before, _ = traces.get(notion, _Trace())
            reviews = list(earlier)
            for answer in own:
                if answer.sitting == sitting and reviews and answer.time - reviews[-1][0] < _LONGEST_SITTING:
                    time, right, asked = reviews[-1]
                    reviews[-1] = time, right + answer.correct, asked + 1
                else:
                    reviews.append((answer.time, int(answer.correct), 1))
                    sitting = answer.sitting
            traces[notion] = _Trace(sitting, tuple(reviews), before)
        return Memories(traces)

    def __getitem__(self, notion: str) -> Memory:
        sitting, reviews, before, after = self.traces[notion]
        if not after:
            before = reduce(_reviewed, reviews[:-1], before)
            after = _reviewed(before, reviews[-1])
            self.traces[notion] = _Trace(sitting, reviews[-1:], before, after)
        return after

    def __iter__(self) -> Iterator[str]:
        return iter(self.traces)

    def __len__(self) -> int:
        return len(self.traces)


def _reviewed(before: Memory | None, review: _Review) -> Memory:
    time, right, asked = review
    card = _card(before) if before else Card(card_id=0, due=_moment(time))
    card, _ = _SCHEDULER.review_card(card, _rating(right / asked), _moment(time))
    assert card.stability is not None
    assert card.difficulty is not None
    return Memory(card.stability, card.difficulty, time, card.due.timestamp())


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
