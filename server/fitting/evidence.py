"""A course's stored answers, as arrays for a refit and for all else that is fitted on them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from irt.arrays import Bools, Ints
from irt.fitting.answers import Answers
from irt.fitting.screening import Reason, is_too_fast, is_too_wrong, most_each
from irt.fitting.split import held_out
from notions.course.outline import Outline
from notions.learner.attempts import was_just_shown
from notions.learner.records import UNDATED
from server.accounts.models import User
from server.courses.models import QuestionVersion
from server.infra.sql import rows
from server.traces.columns import variant_in

MOST_OF_A_STUDENT = 10_000  # answers: their latest
MOST_OF_A_SIDE = 6_000_000  # answers to fit on, and again to judge on; beyond it, a sample of the students

_MISSING = -1
# Plain SQL, as the ORM's work on each row would double the time. An import stamps no grade, whereas a device's
# record that claims to be imported has its student's.
_LATEST = f"""
SELECT id, graded_by_id, CASE WHEN correct THEN 1 WHEN NOT correct THEN 0 ELSE {_MISSING} END, time,
    COALESCE(grade, {_MISSING}), imported AND grade IS NULL, rest
FROM traces_record WHERE student_id = %s AND course = %s AND graded_by_id IS NOT NULL ORDER BY number DESC LIMIT %s
"""
_ROW = np.dtype(
    [
        ("pk", "i8"),
        ("version", "i8"),
        ("correct", "i1"),
        ("time", "f8"),
        ("grade", "i2"),
        ("imported", "?"),
        ("rest", "O"),
    ]
)


@dataclass(frozen=True)
class LeftOut:
    student: int  # the key of their `User`
    reason: Reason


@dataclass(frozen=True, eq=False)
class Evidence:
    answers: Answers  # in order of learner and time
    held_out: Bools  # for each row
    record: Ints  # for each row, the key of its `Record`
    students: Ints  # for each learner, the key of their `User`
    left_out: tuple[LeftOut, ...] = ()


@dataclass(frozen=True, eq=False)
class _Stream:
    """One student's answers."""

    answers: Answers
    record: Ints
    is_held_out: bool
    impossible: Reason | None


def load_evidence(course: str, outline: Outline, only: Collection[int] | None = None) -> Evidence:
    """The answers that a phone's tracer would take in: no skips or cards, and none given just after the key was shown.

    Impossible streams are left out, and the others are capped. `only` names students to read for their own sake, who
    are spared both.
    """
    reader, streams, left_out = _Reader(course, outline), dict[int, _Stream](), list[LeftOut]()
    accounts = User.objects.all() if only is None else User.objects.filter(pk__in=only)
    # Public ids are random, so those that come first are a fair sample, and the same one from night to night.
    ids = dict(accounts.order_by("public_id").values_list("pk", "public_id"))
    room = dict.fromkeys((False, True), MOST_OF_A_SIDE)
    for student, side in zip(ids, held_out(id.hex for id in ids.values()).tolist(), strict=True):
        if room[side] <= 0 or not (stream := reader.read(student, side)):
            continue
        if stream.impossible and only is None:
            left_out.append(LeftOut(student, stream.impossible))
        else:
            streams[student] = stream
            room[side] -= len(stream.record)
    students = np.array(sorted(streams), dtype=np.int64)
    return _joined(students, [streams[each] for each in students.tolist()], left_out, capped=only is None)


def _joined(students: Ints, streams: list[_Stream], left_out: list[LeftOut], *, capped: bool) -> Evidence:
    """A capped student keeps their earliest answers, since later ones alone would pass repeats off as first tries."""
    counts = np.array([len(each.record) for each in streams], dtype=np.int64)
    cap = most_each(counts) if capped else MOST_OF_A_STUDENT
    counts = np.minimum(counts, cap)
    nothing = Answers(*(np.empty(0, dtype) for dtype in ("i4", "i4", "?", "f8", "i2")))
    answers = Answers.joined([nothing, *(each.answers[:cap] for each in streams)])
    return Evidence(
        replace(answers, learner=np.repeat(np.arange(len(streams), dtype=np.int32), counts)),
        np.repeat(np.array([each.is_held_out for each in streams], dtype=bool), counts),
        np.concatenate([np.empty(0, np.int64), *(each.record[:cap] for each in streams)]),
        students,
        tuple(left_out),
    )


class _Reader:
    def __init__(self, course: str, outline: Outline) -> None:
        self._course = course
        self._floors = np.array([listing.guessing_floor for listing in outline.listings])
        self._item_grades = np.array(outline.item_grades, dtype=int)
        places = {listing.item: place for place, listing in enumerate(outline.listings) if not listing.is_card}
        versions = dict(QuestionVersion.objects.filter(course__slug=course).values_list("pk", "item"))
        # By a version's key. The spare last entry serves any version that is made while the answers are read.
        self._places = np.full(max(versions, default=0) + 2, _MISSING, dtype=np.int32)
        self._places[list(versions)] = [places.get(item, _MISSING) for item in versions.values()]

    def read(self, student: int, is_held_out: bool) -> _Stream | None:
        own = np.array(rows(_LATEST, student, self._course, MOST_OF_A_STUDENT)[::-1], _ROW)
        item = self._places.take(own["version"], mode="clip")
        known = np.flatnonzero(item != _MISSING)
        if not len(known):
            return None
        known = known[np.argsort(own["time"][known], kind="stable")]
        own, item = own[known], item[known]
        answers = Answers(np.zeros(len(own), np.int32), item, own["correct"] == 1, own["time"], own["grade"])
        previous = replace(answers, learner=_variants(own["rest"].tolist())).previous_tries()
        repeated = was_just_shown(answers.time, np.where(previous < 0, UNDATED, answers.time[previous]))
        kept, sent = (own["correct"] != _MISSING) & ~repeated, ~own["imported"]
        impossible: Reason | None = None
        if is_too_fast(answers.time[sent & (answers.time > UNDATED)]):
            impossible = "too_fast"
        elif is_too_wrong(answers.correct[sent & kept], self._floors[item[sent & kept]]):
            impossible = "too_wrong"
        return _Stream(self._with_grades(answers[kept]), own["pk"][kept], is_held_out, impossible)

    def _with_grades(self, answers: Answers) -> Answers:
        """Where the student's grade is unknown, takes that of the chapters which they answered most."""
        if (unknown := answers.grade == _MISSING).any():
            answers.grade[unknown] = np.bincount(self._item_grades[answers.item[unknown]]).argmax()
        return answers


def _variants(rests: list[str]) -> Ints:
    """A number for the variant that each row names."""
    numbers = defaultdict[str, int](count().__next__)
    of_rest = {rest: numbers[variant_in(rest)] for rest in dict.fromkeys(rests)}
    return np.fromiter(map(of_rest.__getitem__, rests), np.int64, len(rests))
