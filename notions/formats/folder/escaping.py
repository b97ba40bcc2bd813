"""Escapes for text that a file system or a spreadsheet would misread."""

import re

from notions.formats.names import LONGEST_ID
from notions.plain import fingerprint, folded

NO_CYCLE = "(none)"  # in a table whose other chapters have one
UNFINISHED = ".unfinished.md"  # ends the name of a lesson that is read with its faults

_PORTABLE = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w .-]{0,58}[\w-])?", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+@-]")
# Where a list's separator is the semicolon or the tab, a spreadsheet starts a new cell at each, and at a line break.
_INNER_FORMULA = re.compile(r"""(?<=[;\t\r\n])(?=['"]*[=+@-])""")
_INNER_GUARD = re.compile(r"""(?<=[;\t\r\n])'(?=['"]*[=+@-])""")


def file_stem(chapter: str) -> str:
    """The id itself, if every system allows it as a file's name."""
    if _PORTABLE.fullmatch(chapter) and not re.match(r"thumbs\.db$|desktop\.ini$", chapter, re.IGNORECASE):
        return chapter
    return "-".join([*re.findall(r"[a-z0-9]+", folded(chapter)[:40]), fingerprint(folded(chapter), 8)])


def guarded(text: str) -> str:
    """Keeps a spreadsheet from running any of the text as a formula: by an apostrophe or, if long, by a space."""
    start = "" if not _FORMULA.match(text) else "'" if len(text) < LONGEST_ID else " "
    return start + _INNER_FORMULA.sub("'", text)


def unguarded(cell: str) -> str:
    cell = _INNER_GUARD.sub("", cell)
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) and len(cell) <= LONGEST_ID else cell
