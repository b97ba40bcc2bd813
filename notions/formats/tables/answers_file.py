"""An answers file: `student,item,correct`, and optionally `skill`, `timestamp` and `split`; or a column an item."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irt.arrays import Bools, Floats, Ints
from irt.bank import Bank, numbered
from irt.fitting.answers import Answers
from notions.course.grading import Response
from notions.errors import Refused
from notions.formats.doubts import asked
from notions.formats.faults import BadFile, Faults
from notions.formats.files import MB, count_lines
from notions.formats.names import Spellings
from notions.formats.tables.table import ROWS_ABOVE_HEADER, MissingColumns, TableFile
from notions.formats.tables.timestamps import are_local, looks_like_a_date, read_times
from notions.formats.tables.workbook import is_workbook
from notions.learner.records import UNDATED
from notions.plain import folded

LARGEST_FILE = 300 * MB
MOST_ANSWERS = 5_000_000

_VERDICTS = dict.fromkeys(("1", "true", "yes", "right", "correct", "vrai", "wahr"), True) | dict.fromkeys(
    ("0", "false", "no", "wrong", "incorrect", "faux", "falsch"), False
)
_COLUMNS = ("student", "item", "correct", "skill", "split", "timestamp")
_NO_VERDICT = ("", "-", "?", ".", "na", "n/a", "nan", "null", "none", "#n/a")
_TOTAL = re.compile(r"(grand |overall )?(totals?|sum|mean|average|moyenne|somme)\W*")
_TIME_HEADING = re.compile(r"time|date|when|heure")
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
    left_out: tuple[str, ...] = ()  # a line on each thing that could not be taken
    names: list[str] | None = None  # of the students, where the file knows them by something else
    is_local: bool = False  # its times are a school's own, though they are read as UTC
    places: Ints | None = None  # of its entries among the file's data rows, if some were left out

    @cached_property
    def time_order(self) -> Ints:
        """The data rows, oldest first. Rows of the same time, or with none, stay in the file's order."""
        return np.argsort(self.time, kind="stable")

    @property
    def left_out_lines(self) -> list[str]:
        return [f"Left out: {line}" for line in self.left_out]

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


Block = tuple[Sequence[int], list[list[str]]]  # row numbers, and the cells of each of _COLUMNS


def read_answers(path: Path) -> AnswersFile:
    try:
        return _read(path)
    except MemoryError:
        pass  # refused below, once what was read has been freed
    raise BadFile(f"{path}: is too large for the memory that is free. Split it.")


def _read(path: Path) -> AnswersFile:
    table, blocks, left_out = _opened(path)
    rows, places, met = array("i"), array("i"), 0
    columns = student, item, correct, skill, split = [_Column(table, rows) for _ in range(5)]
    timestamps: list[str] = []  # nearly all different, so nothing is gained by keeping each once
    for numbers, cells in blocks:
        kept = _answers_among(cells, left_out)
        rows.extend(compress(numbers, kept))
        places.extend(compress(count(met), kept))
        met += len(numbers)
        *named, times = cells if all(kept) else [list(compress(each, kept)) for each in cells]
        timestamps += times
        for column, texts in zip(columns, named, strict=True):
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
        left_out=tuple(f"{what}: {number:,}." for what, number in left_out.items() if number),
        is_local=dated and are_local(timestamps),
        places=np.frombuffer(places, dtype=np.intc) if len(places) < met else None,
    )


def _opened(path: Path) -> tuple[TableFile, Iterator[Block], Counter[str]]:
    """A row for each answer or, failing that, a row for each student and a column for each item."""
    lines = 0 if is_workbook(path) else count_lines(path, LARGEST_FILE)  # a workbook has limits of its own
    _refuse_too_many(path, lines - ROWS_ABOVE_HEADER)
    try:
        table = TableFile(path, _COLUMNS[:3], _COLUMNS[3:], LARGEST_FILE, ("timestamp",))
    except MissingColumns as missing:
        if "student" not in missing.seen or {"item", "correct"} & set(missing.seen):
            raise
        table = TableFile(path, _COLUMNS[:1], _COLUMNS[4:], LARGEST_FILE, ("timestamp",))
        _find_times(table)
        others = table.others()
        items = [name for name, cells in others.items() if all(map(_may_be_verdict, cells[:-1] or cells))]
        if len(items := [name for name in items if not _TOTAL.fullmatch(name)]) < 2:
            raise
        _refuse_too_many(path, (lines - 1) * len(items))
        for name in items:
            table.read_as(name, name)
        unused = ", ".join(f"“{name[:40]}”" for name in others if name not in items)
        return (
            table,
            _by_answer(table, items),
            Counter({f"Columns that are no items ({unused})": len(others) - len(items)}),
        )
    _find_times(table)
    return table, table.blocks(), Counter()


def _refuse_too_many(path: Path, answers: int) -> None:
    if answers > MOST_ANSWERS:
        raise BadFile(f"{path}: is over the limit of {MOST_ANSWERS:,} answers. Split it.")


def _by_answer(table: TableFile, items: list[str]) -> Iterator[Block]:
    for row, (student, split, time, *verdicts) in table:
        same = ([each] * len(items) for each in (student, "", split, time))
        yield [row] * len(items), [next(same), items, verdicts, *same]


def _find_times(table: TableFile) -> None:
    if table.has("timestamp"):
        return
    others = table.others()
    dates = [name for name, cells in others.items() if cells and all(map(looks_like_a_date, cells[:20]))]
    if possible := [*dates, *filter(_TIME_HEADING.search, others)]:
        readings = {name: f"“{name[:40]}”" for name in possible} | {"none": "None: keep the order of the rows"}
        question = "Which column tells when each answer was given?"
        if (heading := asked("time-column", question, readings, next(iter(dates), "none"))) != "none":
            table.read_as(heading, "timestamp")


def _answers_among(cells: list[list[str]], left_out: Counter[str]) -> list[bool]:
    """Which rows hold an answer. The others are counted in `left_out`."""
    students, _, verdicts = cells[:3]
    totals = {name for name in {*students} if _TOTAL.fullmatch(name.lower())}
    blanks = {text for text in {*verdicts} if text.lower() in _NO_VERDICT}
    if not (totals or blanks):
        return [True] * len(students)
    left_out["Totals"] += sum(name in totals for name in students)
    kept = [name not in totals and text not in blanks for name, text in zip(students, verdicts, strict=True)]
    left_out["Answers with no verdict"] += sum(name not in totals for name in students) - sum(kept)
    return kept


def _may_be_verdict(text: str) -> bool:
    return text.lower() in _NO_VERDICT or _as_word(text) in _VERDICTS


def _as_word(verdict: str) -> str:
    return re.sub(r"(?<=\d)([.,]0+)?(e\+0+)?$", "", folded(verdict))


def _verdict(text: str) -> bool:
    if (word := _as_word(text)) not in _VERDICTS:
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
