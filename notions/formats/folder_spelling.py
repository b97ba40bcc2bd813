"""How a course folder spells what a file system or a spreadsheet would take for something else."""

import re
from dataclasses import replace
from pathlib import Path

from notions.course import Chapter, Notion
from notions.formats.chapter_table import read_chapters, read_notions
from notions.formats.names import LONGEST_ID, Spellings
from notions.plain import fingerprint, folded

NO_CYCLE = "(none)"  # in a table whose other chapters have one
UNFINISHED = ".unfinished.md"  # ends the name of a lesson that is read with its faults

_PORTABLE = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w .-]{0,58}[\w-])?", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+@-]")


def file_stem(chapter: str) -> str:
    """The id itself, if every system allows it as a file's name."""
    if _PORTABLE.fullmatch(chapter) and not re.match(r"thumbs\.db$|desktop\.ini$", chapter, re.IGNORECASE):
        return chapter
    return "-".join([*re.findall(r"[a-z0-9]+", folded(chapter)[:40]), fingerprint(folded(chapter), 8)])


def guarded(text: str) -> str:
    """A cell that no spreadsheet runs as a formula. Where an apostrophe could pass a limit, a space does its work."""
    if not _FORMULA.match(text):
        return text
    return f"'{text}" if len(text) < LONGEST_ID else f" {text}"


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) and len(cell) <= LONGEST_ID else cell


class NotionSpellings(Spellings):
    def __init__(self) -> None:
        super().__init__("notion")

    def spell(self, text: str) -> str:
        return super().spell(unguarded(text.strip()))

    def add(self, id: str) -> str:
        """An id that does not come from a cell."""
        return super().spell(id)


def chapters_in(path: Path, notions: NotionSpellings) -> tuple[Chapter, ...]:
    return tuple(
        replace(
            c, id=unguarded(c.id), title=unguarded(c.title), cycle="" if c.cycle == NO_CYCLE else unguarded(c.cycle)
        )
        for c in read_chapters(path, notions)
    )


def notions_in(path: Path, notions: NotionSpellings) -> list[Notion]:
    return [Notion(n.id, *map(unguarded, (n.title, n.unit, n.area))) for n in read_notions(path, notions)]
