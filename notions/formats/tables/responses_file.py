"""Moodle's Responses download: a row for each attempt at a quiz, and three columns for each of its questions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from irt.bank import Bank, numbered
from notions.course.grading import Response
from notions.course.question import Question
from notions.errors import Refused
from notions.formats.faults import BadFile, Faults
from notions.formats.files import MB
from notions.formats.names import Spellings
from notions.formats.tables.answers_file import AnswersFile
from notions.formats.tables.grid import Grid, read_grids
from notions.formats.tables.moodle_summaries import QuestionFinder
from notions.formats.tables.timestamps import read_times
from notions.formats.tables.workbook import MOMENTS, Cell, cell_text, turned_into_date
from notions.plain import folded

LARGEST_DOWNLOAD = 100 * MB

_IN_ENGLISH = {
    "nom": "surname",
    "nom de famille": "surname",
    "last name": "surname",
    "prénom": "first name",
    "nom d'utilisateur": "username",
    "adresse de courriel": "email address",
    "numéro d'identification": "id number",
    "terminé": "completed",
    "réponse": "response",
    "réponse correcte": "right answer",
    "bonne réponse": "right answer",
}
_IDENTITIES = (("username",), ("email address",), ("id number",), ("first name", "surname"))
_FRENCH = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
_FRENCH_DATE = re.compile(rf"(?:\w+,? )?(\d\d?) ({_FRENCH.replace(' ', '|')}) (\d{{4}}),?")
_RESPONSE = re.compile(r"response (\d+)")
_NOTHING = ("", "-")


@dataclass(frozen=True, slots=True)
class _Answer:
    attempt: int
    question: str
    response: Response | None
    correct: bool


def read_responses(path: Path, questions: Iterable[Question], language: str) -> AnswersFile:
    """The answers to questions of the course."""
    grids = [grid for grid in read_grids(path, slots_named, LARGEST_DOWNLOAD) if slots_named(grid.headings)]
    if len(grids) != 1:
        raise BadFile(f"{path}: has responses on {len(grids)} sheets. It needs them on one.")
    download = _Download(path, grids[0])
    answers = list(download.answers(QuestionFinder(questions, language)))
    if not answers:
        raise BadFile(f"{path}: has no answer to a question of this course.", *download.left_out())
    students, names = download.students()
    full_names = dict(zip(students, download.full_names(), strict=True))
    items = list(dict.fromkeys(answer.question for answer in answers))
    attempt, item_numbers = np.array([answer.attempt for answer in answers]), numbered(items)
    present, student = np.unique(np.array(students)[attempt], return_inverse=True)
    return AnswersFile(
        path=path,
        students=[names[number] for number in present],
        bank=Bank(tuple(items), ((),) * len(items)),
        rows=np.array([row for row, _ in download.attempts])[attempt],
        student=student,
        item=np.array([item_numbers[answer.question] for answer in answers]),
        correct=np.array([answer.correct for answer in answers]),
        time=read_times(download.dates(), lambda n: download.place(download.attempts[n][0]))[attempt],
        held_out=None,
        responses=[answer.response for answer in answers],
        left_out=download.left_out(),
        names=[full_names[number] for number in present],
        is_local=True,
    )


def _in_english(heading: str) -> str:
    name, _, number = (plain := folded(heading).replace("’", "'")).rpartition(" ")
    return f"{_IN_ENGLISH.get(name, name)} {number}" if number.isdecimal() else _IN_ENGLISH.get(plain, plain)


def slots_named(headings: Iterable[str]) -> int:
    """How many headings are like “Response 3”, which marks a Responses download."""
    return sum(bool(_RESPONSE.fullmatch(_in_english(heading))) for heading in headings)


def _text(cell: Cell) -> str:
    """The cell's text, without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    text = cell_text(cell).strip()
    return text[1:] if text[:2] in ("'-", "'=", "'+", "'@") else text


class _Download:
    def __init__(self, path: Path, grid: Grid) -> None:
        self._path = path
        self._columns = {_in_english(heading): column for column, heading in enumerate(grid.headings)}
        self._slots = sorted((slot[1] for slot in map(_RESPONSE.fullmatch, self._columns) if slot), key=float)
        header = self.place(grid.header + 1)
        if not all(f"question {slot}" in self._columns for slot in self._slots):
            raise BadFile(
                f"{header}: the questions are missing. In Moodle, tick “question text” and download it again."
            )
        if "completed" not in self._columns:
            raise BadFile(f"{header}: the header lacks Completed. Download it with Moodle in English or French.")
        rows = list(grid)
        for row, cells in rows:
            if any(map(_text, cells[len(grid.headings) :])):
                raise BadFile(f"{self.place(row)}: has more cells than the header. Download the file again.")
        self.attempts = [(row, cells) for row, cells in rows if self._cell(cells, "completed") not in _NOTHING]
        self._unfinished = len(rows) - len(self.attempts)
        self._refused: Counter[tuple[str, str]] = Counter()
        self._first_at: dict[tuple[str, str], str] = {}

    def place(self, row: int) -> str:
        return f"{self._path}, row {row}"

    def answers(self, finder: QuestionFinder) -> Iterator[_Answer]:
        """A quiz may draw at random, so each cell names its own question."""

        @cache
        def found(summary: str, right: str) -> Question | str:
            try:
                return finder.find(summary, "" if right in _NOTHING else right)
            except Refused as error:
                return str(error)

        for attempt, (row, cells) in enumerate(self.attempts):
            for slot in self._slots:
                if (text := self._cell(cells, f"response {slot}")) in _NOTHING:
                    continue
                summary = self._cell(cells, f"question {slot}")
                try:
                    if isinstance(cell := cells[self._columns[f"response {slot}"]], MOMENTS):
                        raise Refused(f"the response {turned_into_date(cell)}")
                    if isinstance(question := found(summary, self._cell(cells, f"right answer {slot}")), str):
                        raise Refused(question)
                    yield _Answer(attempt, question.id, *finder.marked(question, text))
                except Refused as error:
                    key = " ".join(summary.partition(": ")[0].split())[:80], str(error)
                    self._refused[key] += 1
                    self._first_at.setdefault(key, f"Question {slot}, row {row}")

    def left_out(self) -> tuple[str, ...]:
        lines = [
            f"{self._first_at[stem, cause]}, “{stem}” ({count:,} answer{'s' * (count > 1)}): {cause}"
            for (stem, cause), count in self._refused.items()
        ]
        return (*lines, f"Attempts that were not finished: {self._unfinished:,}.") if self._unfinished else tuple(lines)

    def students(self) -> tuple[list[int], list[str]]:
        """Each attempt's student as a number, and what each is known by: the surest column that their row fills."""
        written = [
            next((name for columns in _IDENTITIES if (name := self._joined(cells, columns)) not in _NOTHING), "")
            for _, cells in self.attempts
        ]
        spellings, names = Spellings("student's name"), []
        with Faults() as faults:
            for (row, _), name in zip(self.attempts, written, strict=True):
                with faults.at(self.place(row)):
                    names.append(spellings.spell(name))
        numbers = numbered(spellings.all)
        return [numbers[name] for name in names], spellings.all

    def full_names(self) -> list[str]:
        return [self._joined(cells, _IDENTITIES[-1]) for _, cells in self.attempts]

    def _joined(self, cells: list[Cell], columns: tuple[str, ...]) -> str:
        return " ".join(self._cell(cells, column) for column in columns).strip()

    def dates(self) -> list[str]:
        def in_digits(date: re.Match[str]) -> str:
            return f"{date[3]}-{_FRENCH.split().index(date[2]) + 1:02}-{date[1]:0>2}"

        return [_FRENCH_DATE.sub(in_digits, self._cell(cells, "completed")) for _, cells in self.attempts]

    def _cell(self, cells: list[Cell], heading: str) -> str:
        return _text(cells[self._columns[heading]]) if heading in self._columns else ""
