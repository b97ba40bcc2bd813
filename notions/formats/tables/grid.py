"""A table whose headings are not known beforehand: every cell of a CSV file, or of each sheet of a workbook."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from notions.formats.faults import BadFile
from notions.formats.files import read_text
from notions.formats.tables.table import ROWS_ABOVE_HEADER, SEPARATORS, csv_records, quoting_fault
from notions.formats.tables.workbook import Cell, Worksheet, cell_text, is_workbook, read_workbook
from notions.formats.tables.workbook_process import MOST_CELLS

_MOST_ROWS = 1 << 20  # as in a spreadsheet
HeaderScorer = Callable[[list[str]], int]  # how much a row looks like the header; 0 if not at all


@dataclass(frozen=True)
class Grid:
    sheet: Worksheet  # a CSV file's has no name
    header: int  # from 0

    @property
    def headings(self) -> list[str]:
        return _texts(self.sheet.rows[self.header])

    def __iter__(self) -> Iterator[tuple[int, list[Cell]]]:
        """The rows under the header, numbered as a spreadsheet numbers them and at least as wide as the header."""
        width = len(self.sheet.rows[self.header])
        for row, cells in enumerate(self.sheet.rows[self.header + 1 :], self.header + 2):
            if any(cell_text(cell).strip() for cell in cells):
                yield row, [*cells, *[""] * (width - len(cells))]

    def place(self, row: int) -> str:
        return f"sheet {self.sheet.name}, row {row}" if self.sheet.name else f"row {row}"


def read_grids(path: Path, score: HeaderScorer, limit: int) -> list[Grid]:
    """Empty sheets are left out."""
    sheets = read_workbook(path, limit) if is_workbook(path) else [_csv_sheet(path, score, limit)]
    tops = [(sheet, [_texts(cells) for cells in sheet.rows[:ROWS_ABOVE_HEADER]]) for sheet in sheets]
    filled = [(sheet, top) for sheet, top in tops if any(any(_texts(cells)) for cells in sheet.rows)]
    return [Grid(sheet, _header(top, score)[1]) for sheet, top in filled]


def _texts(cells: list[Cell]) -> list[str]:
    return [cell_text(cell).strip() for cell in cells]


def _header(top: list[list[str]], score: HeaderScorer) -> tuple[tuple[int, int], int]:
    """Finds the header: (confidence, row). It is the best-scoring row, or else the first of the usual width."""
    scores, widths = [score(cells) for cells in top], [sum(map(bool, cells)) for cells in top]
    if any(scores):
        return (max(scores), 0), scores.index(max(scores))
    usual, rows = (Counter(width for width in widths if width > 1).most_common(1) or [(0, 0)])[0]
    first = next((row for row, width in enumerate(widths) if width >= usual), 0)
    return (0, rows * usual if first < 5 else 1), first


def _csv_sheet(path: Path, score: HeaderScorer, limit: int) -> Worksheet:
    text = read_text(path, limit)

    def sureness(separator: str) -> tuple[int, int]:
        top: list[list[str]] = []
        with suppress(csv.Error):
            top.extend(islice(csv_records(text, separator, strict=False), ROWS_ABOVE_HEADER))
        return _header(top, score)[0]

    rows: list[list[Cell]] = []
    try:
        rows.extend(map(list, islice(csv_records(text, max(SEPARATORS, key=sureness)), _MOST_ROWS + 1)))
    except csv.Error as error:
        raise BadFile(f"{path}, row {len(rows) + 1}: {quoting_fault(error)}") from error
    if len(rows) > _MOST_ROWS or sum(map(any, rows)) * max(map(len, rows), default=0) > MOST_CELLS:
        raise BadFile(f"{path}: has more than {_MOST_ROWS:,} rows or {MOST_CELLS:,} cells. Split it.")
    return Worksheet("", rows)
