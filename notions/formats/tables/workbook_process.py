"""A program that reads the sheets of a workbook.

calamine sets memory aside for the whole rectangle around a sheet's cells, and aborts if it cannot. One stray cell in
a 5 kB file can cost gigabytes, so it runs apart from the server and under a limit.
"""

from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from notions.errors import Refused
from notions.formats.child_process import answer

MOST_CELLS = 10_000_000
TOO_LARGE = (
    f"spans more than {MOST_CELLS:,} cells, or holds too much text. "
    "Delete stray cells far below or to the right of the table, or save it as CSV."
)
_MOST_CHARACTERS = 200_000_000


def _sheets(data: bytes) -> list[tuple[object, ...]]:
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets: list[tuple[object, ...]] = []
    cells = characters = 0
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        last_row, last_column = sheet.end or (0, 0)
        if (cells := cells + (last_row + 1) * (last_column + 1)) > MOST_CELLS:
            raise Refused(TOO_LARGE)
        rows = [
            [cell.value if type(cell) is CellError else cell for cell in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
        ]
        characters += sum(len(cell) for row in rows for cell in row if type(cell) is str)
        if characters > _MOST_CHARACTERS:
            raise Refused(TOO_LARGE)
        sheets.append((about.name, rows, about.visible != SheetVisibleEnum.Visible))
    return sheets


def _read(data: bytes) -> list[tuple[object, ...]]:
    try:
        return _sheets(data)
    except PasswordError:
        raise Refused("is locked with a password. Save it without one.") from None
    except CalamineError as error:
        damaged = "is not a workbook, or is damaged. Save it as xlsx or CSV."
        raise Refused(TOO_LARGE if "limit" in str(error) else damaged) from None


if __name__ == "__main__":
    answer(_read)
