"""Brings past answers into students' logs. Ids come from the content, so importing twice adds nothing."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

import numpy as np
from django.db import transaction
from django.utils.timezone import get_default_timezone

from irt.arrays import Ints
from irt.fitting.answers import Runs
from notions.course.question import Question
from notions.formats.doubts import asked
from notions.formats.faults import Faults
from notions.formats.tables.answers_file import AnswersFile, read_answers
from notions.formats.tables.responses_file import read_responses, slots_named
from notions.formats.tables.table import MissingColumns
from notions.learner.records import UNDATED, Answer
from notions.plain import converter, fingerprint, folded
from server.accounts import ledger
from server.accounts.models import Origin, User
from server.courses.drafts import load_frame
from server.courses.models import Course
from server.traces import log
from server.traces.columns import IMPORTED_SITTING
from server.traces.models import AnswersImport, ImportedPerson, Record, imports_of
from server.traces.whose_answers import Owner, owners_of

_ANSWERS_PER_COMMIT = 20_000  # so that syncs are never kept waiting for long
_STUDENTS_LOOKED_AT = 500


@dataclass(frozen=True)
class ImportedAnswers:
    course: str
    answers: int
    added: int
    students: int
    enrolled: int  # students who were matched with an account that takes the course
    erased: int  # students in the file who were passed over, having been erased
    left_out: tuple[str, ...] = ()  # what the file holds that could not be taken, and why
    number: int | None = None  # by which it can be undone


class PastAnswers:
    """A file, checked whole and matched with the course. Nothing is written until `add`."""

    def __init__(self, path: Path, course: Course) -> None:
        self._course, self._file = course, _read(path, course)
        self._versions, self._owners = _versions(self._file, course), owners_of(self._file, course)
        arrays = (self._file.student, self._file.item, self._file.correct, self._file.time)
        digests = [hashlib.sha256(each.tobytes()).hexdigest() for each in arrays]
        self._content = fingerprint([*digests, self._file.students, self._file.bank.items])
        self._salt = [self._content] if self._repeats_are_new() else []

    def outcome(self, added: int = 0, number: int | None = None) -> ImportedAnswers:
        students = [owner.student for owner in self._owners if owner.student]
        is_kept = np.array([bool(owner.student) for owner in self._owners])
        return ImportedAnswers(
            course=self._course.slug,
            answers=int(np.count_nonzero(is_kept[self._file.student])),
            added=added,
            students=len(students),
            enrolled=sum(student.origin != Origin.IMPORTED for student in students),
            erased=sum(owner.is_erased for owner in self._owners),
            left_out=self._file.left_out,
            number=number,
        )

    def add(self, now: float, progress: Callable[[str], None]) -> ImportedAnswers:
        """If the work is cut short, running it again completes it. A student may be erased meanwhile."""
        row, people = self._enter_people()
        runs, added = Runs.of(self._file.student), 0
        commits = np.cumsum(runs.lengths) // _ANSWERS_PER_COMMIT
        for commit, members in groupby(range(len(commits)), key=commits.__getitem__):
            with transaction.atomic():
                for run in members:
                    rows = runs.rows[runs.starts[run] :][: runs.lengths[run]]
                    if person := people.get(place := int(self._file.student[rows[0]])):
                        added += self._add_own(place, person, rows, now)
            if commit and commit % 5 == 0:
                progress(f"Imported {commit * _ANSWERS_PER_COMMIT:,} of {len(self._file.rows):,} answers")
        if not added:
            row.delete()
        return self.outcome(added, row.pk)

    @transaction.atomic
    def _enter_people(self) -> tuple[AnswersImport, dict[int, ImportedPerson]]:
        """From here on, erasing a student also lists the name that the file has for them."""
        erased = ledger.erased_students()
        for place, owner in enumerate(self._owners):
            if owner.student and {owner.mark, owner.student.public_id} & erased:
                self._owners[place] = Owner(owner.mark, None, is_erased=True)
        students = {place: owner.student for place, owner in enumerate(self._owners) if owner.student}
        User.objects.bulk_create([each for each in students.values() if not each.pk], ignore_conflicts=True)
        stand_ins = User.objects.filter(username__startswith=f"{self._course.slug}/").in_bulk(field_name="username")
        row = AnswersImport.objects.create(course=self._course, content=self._content, repeats_are_new=bool(self._salt))
        people = {
            place: ImportedPerson(file=row, student=stand_ins.get(each.username, each), mark=self._owners[place].mark)
            for place, each in students.items()
        }
        ImportedPerson.objects.bulk_create(people.values())
        return row, people

    def _add_own(self, place: int, person: ImportedPerson, rows: Ints, now: float) -> int:
        log.lock(student := person.student.pk)
        if not (earlier := list(ImportedPerson.objects.filter(student=student).select_related("file"))):
            self._owners[place] = Owner(person.mark, None, is_erased=True)
            return 0
        undone = {id for each in earlier if each.file.undone for id in each.records.values_list("uid", flat=True)}
        person.after = log.last_number(student)
        # No grade is stamped: today's says nothing of past answers, so a refit goes by their chapters.
        person.count = len(log.append(student, list(self._entries(rows, person.student, undone, now)), None, now))
        person.save(update_fields=["after", "count"])
        return person.count

    def _entries(self, rows: Ints, student: User, undone: set[str], now: float) -> Iterator[log.Entry]:
        file, slug, seen = self._file, self._course.slug, Counter[tuple[int, bool, float]]()
        answers = zip(file.item[rows].tolist(), file.correct[rows].tolist(), file.time[rows].tolist(), strict=True)
        for position, (item, correct, time) in enumerate(answers):
            seen[item, correct, time] += 1
            question, version = self._versions[item]
            id = fingerprint(
                [slug, student.username, question, correct, time, seen[item, correct, time], *self._salt], 32
            )
            while id in undone:  # a blanked record keeps its id
                id = fingerprint(id, 32)
            answer = Answer(
                id=id,
                course=slug,
                time=min(_at_school(time) if file.is_local else time, now),
                sitting=f"{IMPORTED_SITTING}{now:.0f}",
                position=position,
                question=question,
                version=version,
                release="",
                response=file.responses[rows[position]] if file.responses else None,
                correct=correct,
            )
            yield log.entry(answer, vouched=True)

    def _repeats_are_new(self) -> bool:
        """Without dates, a second go at a question cannot be told from a second copy of the first."""
        known = [owner.student.pk for owner in self._owners if owner.student and owner.student.pk]
        held = Record.objects.filter(student__in=known[:_STUDENTS_LOOKED_AT], course=self._course.slug, imported=True)
        if same := imports_of(self._course).filter(content=self._content).first():
            return same.repeats_are_new
        if self._file.time.max() != UNDATED or not held.filter(time=UNDATED).exists():
            return False
        question = "This file has no dates, and nor had an earlier one. Do they cover the same work?"
        readings = {"same": "Yes: count an answer that both hold once", "later": "No: add every answer"}
        return asked("undated", question, readings, "same") == "later"


def _at_school(time: float) -> float:
    return datetime.fromtimestamp(time, UTC).replace(tzinfo=get_default_timezone()).timestamp()


def _read(path: Path, course: Course) -> AnswersFile:
    try:
        return read_answers(path)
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
