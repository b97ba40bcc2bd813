"""A program that takes a workbook on standard input and gives its sheets, or the cause of a refusal, pickled.

calamine sets memory aside for the whole rectangle around a sheet's cells, and aborts if it cannot. One stray cell in
a 5 kB file can cost gigabytes, so it runs apart from the server and under a limit.
"""

import pickle
import sys
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from notions.formats.memory_limit import limit_memory

MOST_CELLS = 10_000_000
TOO_LARGE = (
    f"spans more than {MOST_CELLS:,} cells, or holds too much text. "
    "Delete stray cells far below or to the right of the table, or save it as CSV."
)
_MOST_CHARACTERS = 200_000_000


def _sheets(data: bytes) -> list[tuple[object, ...]] | str:
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets: list[tuple[object, ...]] = []
    cells = characters = 0
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        last_row, last_column = sheet.end or (0, 0)
        if (cells := cells + (last_row + 1) * (last_column + 1)) > MOST_CELLS:
            return TOO_LARGE
        rows = [
            [cell.value if type(cell) is CellError else cell for cell in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
        ]
        characters += sum(len(cell) for row in rows for cell in row if type(cell) is str)
        if characters > _MOST_CHARACTERS:
            return TOO_LARGE
        sheets.append((about.name, rows, about.visible != SheetVisibleEnum.Visible))
    return sheets


def _main() -> None:
    limit_memory()
    try:
        outcome = _sheets(sys.stdin.buffer.read())
    except PasswordError:
        outcome = "is locked with a password. Save it without one."
    except CalamineError as error:
        outcome = TOO_LARGE if "limit" in str(error) else "is not a workbook, or is damaged. Save it as xlsx or CSV."
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
