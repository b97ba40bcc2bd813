"""A course's stored answers, as arrays for a refit."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from irt.arrays import Bools, Ints
from irt.fitting.answers import Answers
from irt.fitting.split import held_out
from notions.course.outline import Outline
from notions.learner.records import UNDATED
from notions.learner.state import was_just_shown
from server.accounts.models import User
from server.traces.columns import variant_in
from server.traces.models import Record

_ROW = np.dtype(
    [
        ("pk", "i8"),
        ("student", "i8"),
        ("number", "i8"),
        ("item", "i8"),
        ("correct", "i1"),
        ("time", "f8"),
        ("grade", "i8"),
        ("variant", "i8"),
    ]
)
_MISSING = -1


@dataclass(frozen=True, eq=False)
class Evidence:
    answers: Answers
    held_out: Bools  # for each row
    record: Ints  # for each row, the key of its `Record`
    students: Ints  # for each learner, the key of their `User`


def load_evidence(course: str, outline: Outline, only: Collection[int] | None = None) -> Evidence:
    """The answers that a phone's tracer would take in: no skips or cards, and none given just after the key was shown.

    `only` names the students to read, if not all.
    """
    places = {listing.item: place for place, listing in enumerate(outline.listings) if not listing.is_card}
    variants = defaultdict[str, int](count().__next__)
    stored = Record.objects.filter(course=course).graded()
    accounts = User.objects.all()
    if only is not None:
        stored, accounts = stored.filter(student__in=only), accounts.filter(pk__in=only)
    columns = stored.values_list("pk", "student_id", "number", "graded_by__item", "correct", "time", "grade", "rest")
    rows = np.fromiter(
        (
            (
                pk,
                student,
                number,
                places[item],
                _MISSING if correct is None else correct,
                time,
                _MISSING if grade is None else grade,
                variants[variant_in(rest)],
            )
            for pk, student, number, item, correct, time, grade, rest in columns.iterator(20_000)
            if item in places
        ),
        _ROW,
    )
    rows = rows[np.lexsort((rows["number"], rows["time"], rows["student"]))]
    students, learner = np.unique(rows["student"], return_inverse=True)
    answers = Answers(learner, rows["item"], rows["correct"] == 1, rows["time"], rows["grade"])
    previous = replace(answers, item=rows["item"] * len(variants) + rows["variant"]).previous_tries()
    repeated = was_just_shown(answers.time, np.where(previous < 0, UNDATED, answers.time[previous]))
    kept = (rows["correct"] != _MISSING) & ~repeated
    answers = _with_grades(answers[kept], np.array(outline.item_grades, dtype=int))
    public_ids = dict(accounts.values_list("pk", "public_id"))
    is_held_out = held_out(public_ids[student].hex for student in students.tolist())
    return Evidence(answers, is_held_out[answers.learner], rows["pk"][kept], students)


def _with_grades(answers: Answers, item_grades: Ints) -> Answers:
    """Where a student's grade is unknown, takes that of the chapters which they answered most."""
    unknown = answers.grade == _MISSING
    if not unknown.any():
        return answers
    counts = np.zeros((answers.learner.max() + 1, item_grades.max() + 1), dtype=int)
    np.add.at(counts, (answers.learner[unknown], item_grades[answers.item[unknown]]), 1)
    return replace(answers, grade=np.where(unknown, counts.argmax(axis=1)[answers.learner], answers.grade))
