"""The cells of an xlsx, xls or ods file."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path

from notions.formats.archive import ZIP_START, Archive
from notions.formats.child_process import read_in_child
from notions.formats.files import MB, read_bytes
from notions.formats.tables import workbook_process

LARGEST_WORKBOOK = 100 * MB
MOMENTS = (date, time, timedelta)
Cell = str | float | bool | date | time | timedelta

XLS_START = b"\xd0\xcf\x11\xe0"
_LONGEST_READ = 120  # seconds


@dataclass(frozen=True)
class Worksheet:
    name: str
    rows: list[list[Cell]]  # from A1
    hidden: bool = False


def is_workbook(path: Path) -> bool:
    """Judged by the first bytes, since a CSV file is often named .xls."""
    try:
        with path.open("rb") as file:
            return file.read(4) in (ZIP_START, XLS_START)
    except OSError:
        return False


def read_workbook(path: Path, limit: int = LARGEST_WORKBOOK) -> list[Worksheet]:
    data = read_bytes(path, min(limit, LARGEST_WORKBOOK))
    if data.startswith(ZIP_START):
        Archive(data, path)  # for its limits
    outcome = read_in_child(
        workbook_process.__name__, path, data, _LONGEST_READ, f"is damaged, or {workbook_process.TOO_LARGE}"
    )
    return [Worksheet(*sheet) for sheet in outcome]


def cell_text(cell: Cell) -> str:
    """A number has a decimal point and a spreadsheet's 15 digits; a date reads 2026-03-31 14:05:00."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else format(Decimal(f"{cell:.15g}"), "f")
    return str(cell)


def turned_into_date(cell: Cell) -> str:
    """Words for a cell that the spreadsheet took for a date or a time."""
    what, typed = ("time", "a ratio such as 3:4") if isinstance(cell, time | timedelta) else ("date", "3/4 or 1-2")
    return (
        f"holds the {what} {cell}, which is what a spreadsheet makes of {typed}. "
        "Format the column as text, and type it again."
    )
