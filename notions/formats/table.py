"""A table as spreadsheets save it: any separator, headings in any case and order, a title above, empty rows."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from notions.formats.faults import BadFile
from notions.formats.files import LARGEST_COURSE_FILE, read_text
from notions.plain import folded

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Table:
    """Rows are numbered as a spreadsheet numbers them."""

    def __init__(
        self,
        path: Path,
        required: Sequence[str],
        optional: Sequence[str] = (),
        limit: int = LARGEST_COURSE_FILE,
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

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with its cells in the order that the columns were asked for."""
        width = max(place for place, heading in enumerate(self._headings) if heading) + 1
        places = [self._headings.index(column) if self.has(column) else -1 for column in self._columns]
        row = self._header_row
        try:
            for row, cells in islice(enumerate(self._records(self._separator), 1), self._header_row, None):
                if len(cells) != width:
                    self._check_spill(row, cells)
                    cells += [""] * (width - len(cells))
                cells.append("")
                picked = [cells[place].strip() for place in places]
                if any(picked):
                    yield row, picked
        except csv.Error as error:
            raise BadFile(
                f"{self.place(row + 1)}: a quotation mark is not closed, or not doubled ({error})."
            ) from error

    def _check_spill(self, row: int, cells: list[str]) -> None:
        if any(cell.strip() for cell in cells[len(self._headings) :]):
            raise BadFile(
                f"{self.place(row)}: has {len(cells)} cells but the header has {len(self._headings)}. "
                f"Put quotation marks around a cell that holds {self._separator!r}."
            )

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
