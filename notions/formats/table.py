"""A table as spreadsheets save it: any separator, headings in any case and order, a title above, empty rows."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import compress, count, islice
from pathlib import Path

from notions.formats.faults import BadFile
from notions.formats.files import LARGEST_COURSE_FILE, read_text
from notions.plain import folded

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_BLOCK = 256  # rows: few enough to be freed before the garbage collector looks at them twice
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Table:
    """Rows are numbered as a spreadsheet numbers them."""

    def __init__(
        self, path: Path, required: Sequence[str], optional: Sequence[str] = (), limit: int = LARGEST_COURSE_FILE
    ) -> None:
        self.path = path
        self._text = read_text(path, limit)
        self._columns = [*required, *optional]
        self._separator, self._header_row, self._headings = self._find_header(required)
        for column in self._columns:
            if self._headings.count(column) > 1:
                raise BadFile(f"{self.place(self._header_row)}: two columns are named {column}. Remove one.")

    def place(self, row: int) -> str:
        return f"{self.path}, row {row}"

    def has(self, column: str) -> bool:
        return column in self._headings

    def __iter__(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row that is not empty, with its cells in the order that the columns were asked for."""
        for rows, columns in self.blocks():
            yield from zip(rows, zip(*columns, strict=True), strict=True)

    def blocks(self) -> Iterator[tuple[Sequence[int], list[list[str]]]]:
        """The same, some rows at a time and column by column, which spares a large file any Python work per row."""
        places = [self._headings.index(column) if self.has(column) else None for column in self._columns]
        for rows, records in self._batches():
            if set(map(len, records)) != {len(self._headings)}:
                records = list(map(self._fitted, rows, records))
            cells = list(zip(*records, strict=True))
            columns = [[""] * len(rows) if place is None else list(map(str.strip, cells[place])) for place in places]
            if all(columns[0]):
                yield rows, columns
            else:
                filled = list(map(any, zip(*columns, strict=True)))
                yield list(compress(rows, filled)), [list(compress(column, filled)) for column in columns]

    def _batches(self) -> Iterator[tuple[range, list[list[str]]]]:
        records = islice(self._records(self._separator), self._header_row, None)
        for first in count(self._header_row + 1, _BLOCK):
            batch: list[list[str]] = []
            try:
                batch.extend(islice(records, _BLOCK))
            except csv.Error as error:
                cause = f"a quotation mark is not closed, or not doubled ({error})."
                raise BadFile(f"{self.place(first + len(batch))}: {cause}") from error
            if not batch:
                return
            yield range(first, first + len(batch)), batch

    def _fitted(self, row: int, cells: list[str]) -> list[str]:
        """As many cells as the header has."""
        width = len(self._headings)
        if any(cell.strip() for cell in cells[width:]):
            raise BadFile(
                f"{self.place(row)}: has {len(cells)} cells but the header has {width}. "
                f"Put quotation marks around a cell that holds {self._separator!r}."
            )
        return cells[:width] + [""] * (width - len(cells))

    def _records(self, separator: str, *, strict: bool = True) -> Iterator[list[str]]:
        lines = map(re.Match.group, _LINE.finditer(self._text))
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    def _find_header(self, required: Sequence[str]) -> tuple[str, int, list[str]]:
        """The header tells the separator: cells below it may hold any of them."""
        best: list[str] = []
        best_row = 1
        for separator in _SEPARATORS:
            try:
                for row, cells in enumerate(islice(self._records(separator, strict=False), _ROWS_ABOVE_HEADER), 1):
                    headings = [folded(cell) for cell in cells]
                    found = [column for column in required if column in headings]
                    if len(found) == len(required):
                        return separator, row, headings
                    if len(found) > len(best):
                        best, best_row = found, row
            except csv.Error:
                continue
        missing = ", ".join(column for column in required if column not in best)
        raise BadFile(f"{self.place(best_row)}: the header lacks {missing}. It needs: {','.join(required)}.")
