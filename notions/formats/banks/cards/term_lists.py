"""A term and its meaning on each line: pasted, saved from Quizlet or Anki, or in two columns of a sheet."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

from notions.errors import Refused
from notions.formats.banks import remarks
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.cards.pairs import Pair, add_pairs
from notions.formats.banks.checking import refuse_too_many, skipping
from notions.formats.banks.from_html import to_markdown
from notions.formats.banks.from_text import from_text
from notions.formats.banks.pictures import Images
from notions.formats.banks.sheets.columns import fault_of, field_of
from notions.formats.banks.sheets.reader import chapter_of
from notions.formats.doubts import asked
from notions.formats.tables.table import csv_records
from notions.formats.tables.workbook import MOMENTS, Cell, Worksheet, cell_text, turned_into_date
from notions.plain import searchable

_SEPARATORS = ("\t", " - ", " – ", " — ", " = ", " -> ", ";", ": ", "|", ",", "=", ":")  # the surest first
_QUOTING = ("\t", ";", ",")
_FRONT = re.compile(r"terme?s?|front|recto|words?|mots?|vocabulary")
_BACK = re.compile(r"definitions?|back|verso|meanings?|translations?|traductions?")
_ANKI_HEADER = re.compile(r"#(?:separator|html|tags|columns|(?:notetype|deck|guid|tags)(?: column)?):.*\n")
_BULLET = re.compile(r"^\s*(?:[-•*]|\d{1,4}[.)])\s+")
_MOST_LINES = 0.8


def list_in(text: str) -> Worksheet | None:
    """The text's lines, each cut in two, if nearly all of them can be."""
    lines = _ANKI_HEADER.sub(lambda _: "\n", text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")
    filled = [line for line in lines if line.strip(" \t,;")]
    if all(map(_BULLET.match, filled[1:] or filled)):
        lines = [_BULLET.sub("", line) for line in lines]
    for separator in _SEPARATORS:
        if sum(separator in line for line in filled) >= max(_MOST_LINES * len(filled) - 1, len(filled) / 2, 1):
            refuse_too_many(len(filled))
            rows: list[list[Cell]] = [[*line.split(separator, 1)] for line in lines]
            if separator in _QUOTING:
                with suppress(csv.Error):
                    rows = [[*cells] for cells in csv_records("\n".join(lines), separator)]
            return as_list(Worksheet("", rows))
    return None


def as_list(sheet: Worksheet) -> Worksheet | None:
    """With the term first, and without other columns if the headings tell which two count."""
    for top, cells in enumerate(sheet.rows[:30]):
        headings = [searchable(cell_text(cell).strip()) for cell in cells]
        found = [[at for at, each in enumerate(headings) if side.fullmatch(each)] for side in (_FRONT, _BACK)]
        if all(len(places) == 1 for places in found):
            rows = [
                [row[at] for (at,) in found if at < len(row)] if n >= top else [] for n, row in enumerate(sheet.rows)
            ]
            return Worksheet(sheet.name, rows)
    return sheet if _is_a_list(sheet) else None


def _is_a_list(sheet: Worksheet) -> bool:
    """Two columns, unless they are headed as a question and its answer."""
    rows = [texts for cells in sheet.rows if (texts := _filled(cells))]
    pairs = [texts for texts in rows if len(texts) == 2]
    if any(not fault_of(list(map(field_of, texts))) for texts in rows[:30]):
        return False
    return bool(pairs) and len(pairs) >= _MOST_LINES * len(rows) - 2 and max(map(len, rows[:1])) <= 2


def read_lists(sheets: list[Worksheet], *, is_html: bool = False) -> QuestionBank:
    bank = QuestionBank()
    add_pairs(bank, [pair for sheet in sheets for pair in _pairs(bank, sheet, is_html)], "choices")
    return bank


def _pairs(bank: QuestionBank, sheet: Worksheet, is_html: bool) -> Iterator[Pair]:
    rows = [(row, cells) for row, cells in enumerate(sheet.rows, 1) if _filled(cells)]
    first = next(texts for _, cells in rows if len(texts := _filled(cells)) == 2)
    is_heading = bool(_FRONT.fullmatch(searchable(first[0])) and _BACK.fullmatch(searchable(first[1])))
    if not is_heading:
        # A heading often has capitals where the terms have none.
        others = [text for _, cells in rows[:50] if (texts := _filled(cells)) != first for text in texts[-1:]]
        stands_out = all(text[0].isupper() for text in first) and sum(map(str.islower, others)) > len(others) / 2
        readings = {"terms": "A term and its meaning", "headings": "The headings of the columns"}
        question = f"What is the first line, “{first[0][:40]}” and “{first[1][:40]}”?"
        is_heading = asked("first-line", question, readings, "headings" if stands_out else "terms") == "headings"
    for row, cells in rows:
        with skipping(bank, where := f"sheet {sheet.name}, row {row}" if sheet.name else f"line {row}"):
            if (texts := _filled(cells)) == first and is_heading:
                continue
            if len(texts) != 2:
                raise Refused(
                    f"“{texts[0][:40]}” has {'no meaning' if len(texts) == 1 else 'more than one cell'} beside it."
                )
            if moment := next((cell for cell in cells if isinstance(cell, MOMENTS)), None):
                remarks.note(f"A cell {turned_into_date(moment)}")
            front, back = (to_markdown(text, Images(bank.media)) if is_html else from_text(text) for text in texts)
            yield Pair(where, front, back, chapter_of(sheet), notes=remarks.taken().notes)


def _filled(cells: list[Cell]) -> list[str]:
    return [text for cell in cells if (text := cell_text(cell).strip())]
