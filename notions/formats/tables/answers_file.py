"""An answers file: `student,item,correct`, and optionally `skill`, `timestamp` and `split`."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irt.arrays import Bools, Floats, Ints
from irt.bank import Bank, numbered
from irt.fitting.answers import Answers
from notions.course.grading import Response
from notions.errors import Refused
from notions.formats.faults import BadFile, Faults
from notions.formats.files import MB
from notions.formats.names import Spellings
from notions.formats.tables.table import TableFile
from notions.formats.tables.timestamps import read_times
from notions.learner.records import UNDATED
from notions.plain import folded

LARGEST_FILE = 2000 * MB

_VERDICTS = dict.fromkeys(("1", "true", "yes", "right", "correct", "vrai", "wahr"), True) | dict.fromkeys(
    ("0", "false", "no", "wrong", "incorrect", "faux", "falsch"), False
)
_HELD_OUT = {"train": False, "valid": False, "validation": False, "test": True}


@dataclass(frozen=True, eq=False)
class AnswersFile:
    """The arrays have an entry for each data row, in the file's order."""

    path: Path
    students: list[str]
    bank: Bank  # an item's notions are the skills of all its rows
    rows: Ints  # as a spreadsheet numbers them
    student: Ints
    item: Ints
    correct: Bools
    time: Floats
    held_out: Bools | None
    responses: list[Response | None] | None = None  # where the file tells what was answered

    @cached_property
    def time_order(self) -> Ints:
        """The data rows, oldest first. Rows of the same time, or with none, stay in the file's order."""
        return np.argsort(self.time, kind="stable")

    def answers(self) -> Answers:
        """The answers in `time_order`. A file has no grades, so everyone is in grade 0."""
        return Answers(self.student, self.item, self.correct, self.time, np.zeros(len(self.rows), np.int8))[
            self.time_order
        ]


class _Column:
    """Keeps each distinct text once, so that a million rows are parsed as a few thousand texts."""

    def __init__(self, table: TableFile, rows: "array[int]") -> None:
        self._table = table
        self._rows = rows
        self._codes = array("i")
        self.texts: dict[str, int] = defaultdict(count().__next__)

    def extend(self, cells: list[str]) -> None:
        self._codes.fromlist(list(map(self.texts.__getitem__, cells)))

    @property
    def codes(self) -> Ints:
        return np.frombuffer(self._codes, dtype=np.intc)

    def parsed(self, parse: Callable[[str], Any]) -> list[Any]:
        """One value for each distinct text. A fault names the first row that has the text."""
        values = []
        with Faults() as faults:
            for code, text in enumerate(self.texts):
                try:
                    values.append(parse(text))
                except Refused as error:
                    faults.add(self._table.place(self._rows[self._codes.index(code)]), str(error))
        return values

    def values(self, parse: Callable[[str], Any]) -> NDArray[Any]:
        return np.array(self.parsed(parse))[self.codes]

    def numbered(self, what: str) -> tuple[list[str], Ints]:
        spellings = Spellings(what)
        names = self.parsed(spellings.spell)
        numbers = numbered(spellings.all)
        return spellings.all, np.array([numbers[name] for name in names], dtype=np.int32)[self.codes]


def read_answers(path: Path) -> AnswersFile:
    table = TableFile(
        path, ("student", "item", "correct"), ("skill", "split", "timestamp"), LARGEST_FILE, ("timestamp",)
    )
    rows = array("i")
    columns = student, item, correct, skill, split = [_Column(table, rows) for _ in range(5)]
    timestamps: list[str] = []  # nearly all different, so nothing is gained by keeping each once
    for numbers, (*cells, times) in table.blocks():
        rows.extend(numbers)
        timestamps += times
        for column, texts in zip(columns, cells, strict=True):
            column.extend(texts)
    if not rows:
        raise BadFile(f"{path}: has no answers. Add a row for each under the header.")

    students, student_numbers = student.numbered("student")
    items, item_numbers = item.numbered("item")
    dated = any(timestamps)
    return AnswersFile(
        path=path,
        students=students,
        bank=Bank(tuple(items), _skills(len(items), item_numbers, skill)),
        rows=np.frombuffer(rows, dtype=np.intc),
        student=student_numbers,
        item=item_numbers,
        correct=correct.values(_verdict),
        time=read_times(timestamps, lambda n: table.place(rows[n])) if dated else np.full(len(rows), UNDATED),
        held_out=split.values(_held_out) if any(split.texts) else None,
    )


def _verdict(text: str) -> bool:
    word = re.sub(r"(?<=\d)([.,]0+)?(e\+0+)?$", "", folded(text))
    if word not in _VERDICTS:
        raise Refused(f"correct is “{text[:40]}”. Use 1 or 0, or remove the row.")
    return _VERDICTS[word]


def _held_out(text: str) -> bool:
    if folded(text) not in _HELD_OUT:
        raise Refused(f"split is “{text[:40]}”. Use train or test.")
    return _HELD_OUT[folded(text)]


def _skills(item_count: int, item: Ints, skill: _Column) -> tuple[tuple[str, ...], ...]:
    spellings = Spellings("skill")
    lists = skill.parsed(lambda text: [spellings.spell(name) for name in text.split("|") if name.strip()])
    skills: list[set[str]] = [set() for _ in range(item_count)]
    for pair in np.unique(item.astype(np.int64) * len(lists) + skill.codes).tolist():
        skills[pair // len(lists)].update(lists[pair % len(lists)])
    return tuple(tuple(sorted(names)) for names in skills)
