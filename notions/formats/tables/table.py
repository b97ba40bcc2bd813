"""A table however it was saved: a workbook or any separator, headings in any order, a title above, empty rows."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import compress, count, islice
from pathlib import Path

from notions.formats.faults import BadFile, Faults
from notions.formats.files import LARGEST_COURSE_FILE, read_text
from notions.formats.tables.workbook import MOMENTS, Worksheet, cell_text, is_workbook, read_workbook, turned_into_date
from notions.plain import folded

SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADER = 30
_BLOCK = 256  # rows: few enough to be freed before the garbage collector looks at them twice
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class MissingColumns(BadFile):
    """The file is not this kind of table, or its header is incomplete."""

    def __init__(self, fault: str, seen: Sequence[str]) -> None:
        super().__init__(fault)
        self.seen = seen  # the cells that were tried as headings


def csv_records(text: str, separator: str, *, strict: bool = True) -> Iterator[list[str]]:
    lines = map(re.Match.group, _LINE.finditer(text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def quoting_fault(error: csv.Error) -> str:
    return f"a quotation mark is not closed, or not doubled ({error})."


class TableFile:
    """Rows are numbered as a spreadsheet numbers them. Only the columns in `dates` may hold a workbook's dates."""

    def __init__(
        self,
        path: Path,
        required: Sequence[str],
        optional: Sequence[str] = (),
        limit: int = LARGEST_COURSE_FILE,
        dates: Sequence[str] = (),
        heading: Callable[[str], str] = folded,
    ) -> None:
        """`heading` gives the column that a header's cell names."""
        self.path, self._heading = path, heading
        self._columns = [*required, *optional]
        self._source: Worksheet | str  # the sheet that holds the table, or the separator of `_text`
        if is_workbook(path):
            sources: Sequence[Worksheet | str] = [sheet for sheet in read_workbook(path, limit) if not sheet.hidden]
        else:
            self._text, sources = read_text(path, limit), SEPARATORS
        self._source, self._header_row, self._headings = self._find_header(sources, required)
        if isinstance(self._source, Worksheet):
            self._refuse_dates(self._source, set(self._columns) - set(dates))
        for column in self._columns:
            if self._headings.count(column) > 1:
                raise BadFile(f"{self.place(self._header_row)}: two columns are named {column}. Remove one.")

    def place(self, row: int) -> str:
        return f"{self.path}, row {row}"

    def has(self, column: str) -> bool:
        return column in self._headings

    def others(self) -> dict[str, list[str]]:
        """The first few cells under each heading that was not asked for."""
        _, records = next(self._batches(), ((), []))
        places = {heading: at for at, heading in enumerate(self._headings) if heading not in ("", *self._columns)}
        return {
            heading: [text for cells in records if (text := "".join(cells[at : at + 1]).strip())]
            for heading, at in places.items()
        }

    def read_as(self, heading: str, column: str) -> None:
        """Reads one of the `others` in place of an optional column, or after all that were asked for."""
        self._headings[self._headings.index(heading)] = column
        self._columns += [column] * (column not in self._columns)

    def __iter__(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row that is not empty, with its cells in the order that the columns were asked for."""
        for rows, columns in self.blocks():
            yield from zip(rows, zip(*columns, strict=True), strict=True)

    def blocks(self) -> Iterator[tuple[Sequence[int], list[list[str]]]]:
        """As iterating, but in blocks of rows and by column, which spares a large file any Python work per row."""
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
        records = islice(self._records(self._source), self._header_row, None)
        for first in count(self._header_row + 1, _BLOCK):
            batch: list[list[str]] = []
            try:
                batch.extend(islice(records, _BLOCK))
            except csv.Error as error:
                raise BadFile(f"{self.place(first + len(batch))}: {quoting_fault(error)}") from error
            if not batch:
                return
            yield range(first, first + len(batch)), batch

    def _fitted(self, row: int, cells: list[str]) -> list[str]:
        """The row, padded or trimmed to the header's width."""
        width = len(self._headings)
        if any(cell.strip() for cell in cells[width:]):
            raise BadFile(
                f"{self.place(row)}: has {len(cells)} cells but the header has {width}. "
                f"Put quotation marks around a cell that holds {self._source!r}."
            )
        return cells[:width] + [""] * (width - len(cells))

    def _records(self, source: Worksheet | str, *, strict: bool = True) -> Iterator[list[str]]:
        if isinstance(source, Worksheet):
            return (list(map(cell_text, cells)) for cells in source.rows)
        return csv_records(self._text, source, strict=strict)

    def _find_header(
        self, sources: Sequence[Worksheet | str], required: Sequence[str]
    ) -> tuple[Worksheet | str, int, list[str]]:
        """The sheet or separator, the header's row, and its headings. Only the header can tell the separator."""
        whole: list[tuple[Worksheet | str, int, list[str]]] = []
        best: list[str] = []
        best_row = 1
        seen: list[str] = []
        for source in sources:
            with suppress(csv.Error):
                for row, cells in enumerate(islice(self._records(source, strict=False), ROWS_ABOVE_HEADER), 1):
                    headings = list(map(self._heading, cells))
                    seen += headings
                    found = [column for column in required if column in headings]
                    if len(found) == len(required):
                        whole.append((source, row, headings))
                        break
                    if len(found) > len(best):
                        best, best_row = found, row
        if len(names := [f"“{source.name}”" for source, _, _ in whole if isinstance(source, Worksheet)]) > 1:
            raise BadFile(f"{self.path}: the sheets {' and '.join(names)} each hold such a table. Put it all on one.")
        if whole:
            return whole[0]
        missing = ", ".join(column for column in required if column not in best)
        raise MissingColumns(
            f"{self.place(best_row)}: the header lacks {missing}. It needs: {','.join(required)}.", seen
        )

    def _refuse_dates(self, sheet: Worksheet, columns: set[str]) -> None:
        places = [place for place, heading in enumerate(self._headings) if heading in columns]
        with Faults() as faults:
            for row, cells in enumerate(sheet.rows[self._header_row :], self._header_row + 1):
                for place in places:
                    if isinstance(cells[place], MOMENTS):
                        faults.add(self.place(row), f"{self._headings[place]} {turned_into_date(cells[place])}")
