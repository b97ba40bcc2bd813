"""rulings.csv: the suggestions that experts have pinned or forbidden."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from irt.strategy import Strategy
from notions.authoring.rulings import with_ruling
from notions.course.content import Chapter, Ruling
from notions.errors import Refused
from notions.formats.faults import Faults
from notions.formats.folder.escaping import guarded, unguarded
from notions.formats.tables.table import TableFile
from notions.plain import folded

RULING_COLUMNS = ("after", "strategy", "chapter", "ruling")
_PIN, _FORBID = "pin", "forbid"


def ruling_rows(chapters: Sequence[Chapter]) -> Iterator[tuple[str, ...]]:
    for source in chapters:
        for each in source.rulings:
            yield guarded(source.id), each.strategy, guarded(each.chapter), _PIN if each.pinned else _FORBID


def with_rulings(chapters: Sequence[Chapter], path: Path) -> tuple[Chapter, ...]:
    ruled = {folded(chapter.id): chapter for chapter in chapters}

    def named(cell: str) -> Chapter:
        if not (chapter := ruled.get(folded(unguarded(cell)))):
            raise Refused(f"“{cell[:80]}” is not a chapter of chapters.csv. Correct it, or remove the row.")
        return chapter

    table = TableFile(path, RULING_COLUMNS)
    with Faults() as faults:
        for row, (after, strategy, chapter, word) in table:
            with faults.at(table.place(row)):
                source, is_pin = named(after), _one_of(word, "ruling", (_PIN, _FORBID)) == _PIN
                ruling = Ruling(Strategy(_one_of(strategy, "strategy", tuple(Strategy))), named(chapter).id, is_pin)
                if Ruling(ruling.strategy, ruling.chapter, not is_pin) in source.rulings:
                    raise Refused(f"“{ruling.chapter}” is both pinned and forbidden. Remove one of the two rows.")
                ruled[folded(source.id)] = with_ruling(source, ruling)
    return tuple(ruled.values())


def _one_of(cell: str, column: str, words: Sequence[str]) -> str:
    if folded(cell) not in words:
        raise Refused(f"the {column} is “{cell[:40]}”. Use {', '.join(words[:-1])} or {words[-1]}.")
    return folded(cell)
