"""Brings past answers into students' logs. Ids come from the content, so importing twice adds nothing."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from irt.arrays import Ints
from irt.fitting.answers import Runs
from notions.course.question import Question
from notions.formats.faults import Faults
from notions.formats.tables.answers_file import AnswersFile, read_answers
from notions.formats.tables.responses_file import read_responses, slots_named
from notions.formats.tables.table import MissingColumns
from notions.learner.records import Answer
from notions.plain import converter, fingerprint, folded
from server.accounts import ledger
from server.accounts.models import Origin, Role, User
from server.accounts.people import student_without_sign_in
from server.courses.drafts import load_frame
from server.courses.models import Course
from server.traces import log
from server.traces.columns import IMPORTED_SITTING
from server.traces.models import Record

_ANSWERS_PER_COMMIT = 20_000  # so that syncs are never kept waiting for long


@dataclass(frozen=True)
class ImportedAnswers:
    course: str
    answers: int
    added: int
    students: int
    enrolled: int  # students whose name in the file is that of an account which takes the course
    erased: int  # students in the file who were passed over, having been erased
    left_out: tuple[str, ...] = ()  # what a Moodle download holds that could not be taken, and why


def import_answers(path: Path, course: Course, now: float, progress: Callable[[str], None]) -> ImportedAnswers:
    """The whole file is checked first. If the work is cut short after that, running it again completes it."""
    file, left_out = _read(path, course)
    versions = _versions(file, course)
    students = _students(file, course)
    runs, added = Runs.of(file.student), 0
    commits = np.cumsum(runs.lengths) // _ANSWERS_PER_COMMIT
    for commit, members in groupby(range(len(commits)), key=commits.__getitem__):
        with transaction.atomic():
            for run in members:
                rows = runs.rows[runs.starts[run] :][: runs.lengths[run]]
                if not (student := students[file.student[rows[0]]]):
                    continue
                # No grade is stamped: today's says nothing of past answers, so a refit goes by their chapters.
                added += len(
                    log.append(student.pk, list(_entries(file, rows, course, student, versions, now)), None, now)
                )
        if commit and commit % 5 == 0:
            progress(f"Imported {commit * _ANSWERS_PER_COMMIT:,} of {len(file.rows):,} answers")
    enrolled = sum(student.origin != Origin.IMPORTED for student in students if student)
    erased = [place for place, student in enumerate(students) if not student]
    answers = int(np.count_nonzero(~np.isin(file.student, erased)))
    return ImportedAnswers(course.slug, answers, added, len(students) - len(erased), enrolled, len(erased), left_out)


def stand_in(course: str, name: str) -> User:
    """Unsaved: the account for a name in an answers file that is not enrolled."""
    return student_without_sign_in(f"{course}/{name}", name, Origin.IMPORTED)


def _read(path: Path, course: Course) -> tuple[AnswersFile, tuple[str, ...]]:
    try:
        return read_answers(path), ()
    except MissingColumns as missing:
        if not slots_named(missing.seen):
            raise
        bodies = course.questions.values_list("draft__body", flat=True)
        questions = (converter.loads(body, Question) for body in bodies.iterator())
        return read_responses(path, questions, load_frame(course).language)


def _versions(file: AnswersFile, course: Course) -> list[tuple[str, str]]:
    """The question and version of each of the file's items."""
    known = {folded(key): (key, version) for key, version in course.questions.values_list("key", "draft__version")}
    with Faults() as faults:
        for number, item in enumerate(file.bank.items):
            if folded(item) not in known:
                place = f"{file.path}, row {file.rows[np.argmax(file.item == number)]}"
                faults.add(place, f"{course.slug} has no question “{item}”. Import it first, or remove its rows.")
    return [known[folded(item)] for item in file.bank.items]


def _students(file: AnswersFile, course: Course) -> list[User | None]:
    """A name that is not enrolled gets an account for this course alone, which nobody can sign in to.

    A name stays with the account that it first went to, or joining or leaving a class would double its answers.
    A name that has been erased gets None.
    """
    has_answered = Exists(Record.objects.filter(student=OuterRef("pk"), course=course.slug))
    taking = User.objects.filter(Q(classes__courses=course) | has_answered, role=Role.STUDENT)
    enrolled = {user.username: user for user in taking.exclude(origin=Origin.IMPORTED)}
    erased, stand_ins = ledger.erased_students(), {name: stand_in(course.slug, name) for name in file.students}
    kept = {name: user for name, user in stand_ins.items() if user.public_id not in erased}
    strangers = [user for name, user in kept.items() if folded(name) not in enrolled]
    User.objects.bulk_create(strangers, ignore_conflicts=True)
    imported = {user.username: user for user in User.objects.filter(username__startswith=f"{course.slug}/")}
    return [
        (imported.get(kept[name].username) or enrolled[folded(name)]) if name in kept else None
        for name in file.students
    ]


def _entries(
    file: AnswersFile, rows: Ints, course: Course, student: User, versions: list[tuple[str, str]], now: float
) -> Iterator[log.Entry]:
    seen: Counter[tuple[int, bool, float]] = Counter()
    answers = zip(file.item[rows].tolist(), file.correct[rows].tolist(), file.time[rows].tolist(), strict=True)
    for position, (item, correct, time) in enumerate(answers):
        seen[item, correct, time] += 1
        question, version = versions[item]
        answer = Answer(
            id=fingerprint([course.slug, student.username, question, correct, time, seen[item, correct, time]], 32),
            course=course.slug,
            time=min(time, now),
            sitting=f"{IMPORTED_SITTING}{now:.0f}",
            position=position,
            question=question,
            version=version,
            release="",
            response=file.responses[rows[position]] if file.responses else None,
            correct=correct,
        )
        yield log.entry(answer, vouched=True)
