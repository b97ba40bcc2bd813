"""A history as visits. A visit is a run of one learner's consecutive answers on one chapter."""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints
from irt.fitting.answers import Answers

FEATURES = 9


@dataclass(frozen=True, eq=False)
class Visits:
    """Sorted by learner, then in time order. Nothing in a row depends on a later visit."""

    openings: Answers  # each visit's first answer; its item is the chapter
    place: Ints  # how many visits the learner had made before
    features: Floats  # (visits, FEATURES), each of about the size of 1

    @classmethod
    def of(cls, answers: Answers) -> "Visits":
        """The items of `answers` are chapters."""
        answers = answers[np.argsort(answers.learner, kind="stable")]
        first = np.flatnonzero(_changes(answers.learner) | _changes(answers.item))
        openings, length = answers[first], np.diff(first, append=len(answers))
        last, place = first + length - 1, _places(openings.learner)
        earlier = openings.previous_tries()
        pause = np.where(place > 0, openings.time - answers.time[first - 1], 0)
        features = [
            2 * np.add.reduceat(answers.correct.astype(float), first) / length - 1,
            2.0 * openings.correct - 1,
            2.0 * answers.correct[last] - 1,
            np.log(length),
            np.log1p(place) / 3,
            earlier < 0,
            np.log(np.where(earlier < 0, 1, np.arange(len(first)) - earlier)) / 2,
            _log_minutes(pause),
            _log_minutes(answers.time[last] - openings.time),
        ]
        return cls(openings, place, np.stack(features, axis=1, dtype=np.float32))

    def __len__(self) -> int:
        return len(self.place)

    @property
    def chapter(self) -> Ints:
        return self.openings.item

    @property
    def previous(self) -> Ints:
        """The row of the same learner's visit before each one, or -1."""
        return np.where(self.place > 0, np.arange(len(self)) - 1, -1)

    def latest(self, learners: int) -> Ints:
        """The row of the last visit of each learner from 0 on, or -1."""
        rows = np.full(learners, -1)
        np.maximum.at(rows, self.openings.learner, np.arange(len(self)))
        return rows


def _changes(values: Ints) -> Bools:
    return np.asarray(np.diff(values, prepend=values[:1] - 1) != 0)


def _places(learner: Ints) -> Ints:
    return np.arange(len(learner)) - np.searchsorted(learner, learner)


def _log_minutes(seconds: Floats) -> Floats:
    """A negative gap counts as 0, since a phone's clock can be set back."""
    return np.asarray(np.log1p(np.maximum(seconds, 0) / 60) / 5)
