"""A question table, as CSV or a workbook."""

from collections.abc import Mapping
from pathlib import Path

from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.sheets_columns import FIELDS, UnknownColumns
from notions.formats.banks.sheets_template import template

__all__ = ["FIELDS", "UnknownColumns", "read_sheets", "template"]


def read_sheets(path: Path, language: str = "en", columns: Mapping[str, str] | None = None) -> QuestionBank:
    """`columns` maps each heading of an `UnknownColumns` to a key of FIELDS, or to "" to leave it out."""
    raise NotImplementedError
