"""A bank's numeric keys, in which the comma of 3,142 may be a decimal mark or stand between thousands."""

import re

from notions.course.numbers import decimal_mark
from notions.formats import doubts
from notions.formats.banks import remarks
from notions.formats.question_rules import exact_number

_NAME = "comma"
_TWO_WAYS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")


def key_number(written: str, language: str, *, has_thousands: bool) -> str:
    """As `exact_number`. `has_thousands` if the format's own program writes them apart, as a spreadsheet does."""
    if decimal_mark(language) == ",":
        doubts.clue(_NAME, "decimal")
    if not _TWO_WAYS.fullmatch(written):
        note_marks(written)
        return exact_number(written, language)
    decimal, whole = written.replace(",", "."), written.replace(",", "")
    likely = "decimal" if decimal_mark(language) == "," else "thousands" if has_thousands else ""
    readings = {"decimal": f"{decimal}, with a decimal comma", "thousands": f"{whole}, with a comma for thousands"}
    if not (reading := doubts.asked(_NAME, f"What does the answer {written} mean?", readings, likely)):
        remarks.leave_out(f"its answer {written} could be {decimal} or {whole}, and the file does not say which.")
    elif decimal_mark(language) != "," or reading != "decimal":
        remarks.note(f"{written} is read as {decimal if reading == 'decimal' else whole}.")
    return exact_number(decimal if reading == "decimal" else whole, "en")


def note_marks(written: str) -> None:
    """Takes a number that can be read in one way only as a clue to the others."""
    if re.fullmatch(r"[-+−]?\d*,\d+", written) and not _TWO_WAYS.fullmatch(written):
        doubts.clue(_NAME, "decimal")
    elif re.search(r"\d,\d{3}[,.]\d|^[-+−]?\d*\.(?:\d{1,2}|\d{4,})$", written):
        doubts.clue(_NAME, "thousands")
