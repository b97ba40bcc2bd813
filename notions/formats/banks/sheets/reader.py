"""A question table, as CSV or a workbook: a question a row, and a chapter a sheet unless a column says otherwise."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from xlsxwriter.utility import xl_col_to_name

from notions.formats.archive import ZIP_START, Archive
from notions.formats.banks.bank import QuestionBank, Skipped
from notions.formats.banks.checking import MOST_QUESTIONS, add_question, skipping
from notions.formats.banks.pictures import Images
from notions.formats.banks.sheets.columns import FIELDS, UnknownColumns, fault_of, field_of, hint_of
from notions.formats.banks.sheets.keys import KeyColumn
from notions.formats.banks.sheets.row import ColumnLayout, QuestionRow
from notions.formats.banks.sheets.xlsx import Pictures, Xlsx
from notions.formats.faults import BadFile
from notions.formats.files import MB, read_bytes
from notions.formats.images import LARGEST_IMAGE
from notions.formats.tables.grid import Grid, read_grids
from notions.formats.tables.workbook import Worksheet, cell_text

LARGEST_TABLE = 50 * MB
MOST_COLUMNS = 200
_SAMPLE_ROWS = 5
_UNNAMED_SHEET = re.compile(r"(sheet|feuille?|tabelle|hoja|foglio|blad|planilha|questions) ?\d*", re.IGNORECASE)


def read_sheets(path: Path, language: str = "en", columns: Mapping[str, str] | None = None) -> QuestionBank:
    """`columns` maps each heading of an `UnknownColumns` to a key of FIELDS, or to "" to leave it out."""
    if unknown := set((columns or {}).values()) - {"", *FIELDS}:
        raise BadFile(f"A column cannot hold “{min(unknown)[:40]}”. Choose among: {', '.join(FIELDS)}.")
    grids = read_grids(path, _fields_named, LARGEST_TABLE)
    if (
        sum(len(grid.sheet.rows) for grid in grids) > MOST_QUESTIONS
        and sum(1 for g in grids for _ in g) > MOST_QUESTIONS
    ):
        raise BadFile(f"{path}: has more than {MOST_QUESTIONS:,} rows. Split it.")
    reader = _Reader(path, language, columns or {})
    unread: list[tuple[int, UnknownColumns]] = []
    for grid in grids:
        if grid.sheet.hidden:
            reader.skip_sheet(grid, "it is hidden.")
            continue
        try:
            reader.read(grid)
        except UnknownColumns as error:
            unread.append((len(error.headings) if error.rows else 0, error))
            reader.skip_sheet(grid, error.cause)
    if unread and not reader.has_read:
        raise max(unread, key=lambda each: each[0])[1]
    if not (reader.bank.found or reader.bank.skipped):
        raise BadFile(f"{path}: has no questions. Add a row for each under the header.")
    return reader.bank


def chapter_of(sheet: Worksheet) -> str:
    return "" if _UNNAMED_SHEET.fullmatch(sheet.name) else sheet.name


def _fields_named(cells: list[str]) -> int:
    """How many fields a row names. One alone counts as 0: a title may be "Questions", and a choice "A"."""
    named = len(set(map(field_of, cells[:MOST_COLUMNS])) - {""})
    return named if named > 1 else 0


class _Reader:
    def __init__(self, path: Path, language: str, columns: Mapping[str, str]) -> None:
        self.bank, self.has_read = QuestionBank(), False
        self._path, self._language, self._columns = path, language, columns
        data = read_bytes(path, LARGEST_TABLE)
        self._archive = archive = Archive(data, path) if data.startswith(ZIP_START) else None
        self._xlsx = Xlsx(archive, path) if archive else None
        self._images = Images(self.bank.media, self._packaged)
        if archive and (lost := sum(name.startswith("Pictures/") for name in archive.names)):
            self.bank.skipped.append(Skipped("pictures", f"{lost} are left out. Save the file as xlsx to keep them."))

    def skip_sheet(self, grid: Grid, cause: str) -> None:
        rows = sum(1 for _ in grid) + 1
        self.bank.skipped.append(Skipped(f"sheet {grid.sheet.name}", f"{cause} Rows left out: {rows:,}."))

    def read(self, grid: Grid) -> None:
        layout = self._layout(grid)
        rows = self._rows(grid, layout)
        keys = KeyColumn((row.readings for row in rows.values()), layout.key_field)
        if keys.may_count_from_zero:
            cause = "some answers are 0, so the choices may be counted from 0. If so, head it “Answer number from 0”."
            raise self._unknown(grid, cause)
        self.has_read = True
        self._list_rows_taken_for_headings(grid, layout)
        if rows and (ignored := _ignored(layout, rows)):
            next(iter(rows.values())).notes.append(f"These columns are left out of every row: {', '.join(ignored)}.")
        chapter = chapter_of(grid.sheet)
        for number, row in rows.items():
            with skipping(self.bank, where := grid.place(number)):
                question = row.question(chapter, self._language, keys, self._images)
                add_question(self.bank, where, question, row.notes, row.yes_or_no("shuffle") and None)

    def _packaged(self, name: str) -> bytes | None:
        return self._archive.read(name, 2 * LARGEST_IMAGE) if self._archive and name in self._archive else None

    def _layout(self, grid: Grid) -> ColumnLayout:
        headings = self._headings(grid)
        fields = [
            self._columns.get(unique, field_of(written))
            for unique, written in zip(headings, grid.headings, strict=False)
        ]
        if fault := fault_of(fields):
            raise self._unknown(grid, fault)
        # Reading on without a column of choices would turn "B" into an answer to type, or lose a choice.
        strange = [h for h, field in zip(headings, fields, strict=True) if not field and h not in self._columns]
        has_choices = "choice" in fields or "wrong" in fields
        if any(hint_of(heading) == "choice" for heading in strange) or (len(strange) > 1 and not has_choices):
            raise self._unknown(grid, "some columns with unknown headings may hold choices.")
        return ColumnLayout(headings, fields)

    def _headings(self, grid: Grid) -> list[str]:
        """The headings, with the column's letter added to empty or repeated ones. Trailing empty columns go."""
        written = grid.headings
        ends = (column + 1 for _, cells in grid for column in range(len(written)) if cells[column] != "")
        width = max((column + 1 for column, heading in enumerate(written) if heading), default=0)
        if (width := max(width, max(ends, default=0)) if width < len(written) else width) > MOST_COLUMNS:
            raise BadFile(f"{self._path}, {grid.place(grid.header + 1)}: has more than {MOST_COLUMNS} columns.")
        times = Counter(written)
        return [
            heading if heading and times[heading] == 1 else f"{heading} (column {xl_col_to_name(column)})".lstrip()
            for column, heading in enumerate(written[:width])
        ]

    def _unknown(self, grid: Grid, cause: str) -> UnknownColumns:
        headings = self._headings(grid)
        sample = [list(map(cell_text, cells[: len(headings)])) for _, cells in islice(grid, _SAMPLE_ROWS)]
        return UnknownColumns(f"{self._path}, {grid.place(grid.header + 1)}", cause, headings, sample)

    def _rows(self, grid: Grid, layout: ColumnLayout) -> dict[int, QuestionRow]:
        pictures: Pictures = {}
        if self._xlsx:
            pictures = self._xlsx.pictures(grid.sheet)
            for number, column, text in self._xlsx.shown_numbers(grid.sheet):
                # A bare decimal stays a number as a key or a tolerance, where its point must not be read as text.
                if column not in (layout.key, *layout.columns.get("tolerance", ())) or "%" in text or "/" in text:
                    grid.sheet.rows[number - 1][column] = text
        header = grid.sheet.rows[grid.header]
        cells = {number: row for number, row in grid if row != header}
        placed: dict[int, dict[int, list[str]]] = {number: {} for number in cells}
        for number, found in sorted(pictures.items()):
            # Authors paste a picture in its cell, or in an empty row just under it.
            if owner := next((each for each in (number, number - 1) if each in cells), None):
                for column, address in found:
                    placed[owner].setdefault(min(column, len(layout.fields) - 1), []).append(address)
            elif found and number > grid.header + 1:
                self.bank.skipped.append(Skipped(grid.place(number), "a picture here is in no question's row."))
        return {number: QuestionRow(layout, row, placed[number]) for number, row in cells.items()}

    def _list_rows_taken_for_headings(self, grid: Grid, layout: ColumnLayout) -> None:
        """Lists as skipped any row at or above the header that looks like a question, so none is lost silently."""
        is_header = any(len(heading) > 1 and (field_of(heading) or hint_of(heading)) for heading in grid.headings)
        for number, cells in enumerate(grid.sheet.rows[: grid.header + (not is_header)], 1):
            texts = [cell_text(cell).strip() for cell in cells]
            if sum(map(bool, texts)) > 2 - (not is_header) and any(texts[layout.key : layout.key + 1]):
                reason = "it was taken for headings. If it is a question, put a row of headings above it."
                self.bank.skipped.append(Skipped(grid.place(number), reason))


def _ignored(layout: ColumnLayout, rows: Mapping[int, QuestionRow]) -> list[str]:
    unused = layout.columns.get("", ())
    return [layout.headings[column][:40] for column in unused if any(row.cells[column] != "" for row in rows.values())]
