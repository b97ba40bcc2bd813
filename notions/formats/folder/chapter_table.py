"""chapters.csv and notions.csv."""

import re
from pathlib import Path

from notions.course.content import GRADES, Chapter, Notion
from notions.errors import Refused
from notions.formats.faults import BadFile, Faults
from notions.formats.folder.escaping import NO_CYCLE, unguarded
from notions.formats.names import LONGEST_TITLE, Spellings, checked
from notions.formats.tables.table import TableFile

MOST_CHAPTERS = 20_000
MOST_TAGS = 200

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?")


def read_chapters(path: Path, notions: Spellings | None = None) -> tuple[Chapter, ...]:
    table = TableFile(path, ("chapter", "title", "grade", "prerequisites", "expected"), ("cycle",))
    notions = notions or Spellings("notion")
    ids, cycles = Spellings("chapter id"), Spellings("cycle")
    chapters: list[Chapter] = []
    without_cycle: list[int] = []
    with Faults() as faults:
        for count, (row, (id, title, grade, prerequisites, expected, cycle)) in enumerate(table):
            if count == MOST_CHAPTERS:
                faults.add(path, f"has more than {MOST_CHAPTERS:,} chapters. Split it into several courses.")
                break
            if not cycle:
                without_cycle.append(row)
            with faults.at(table.place(row)):
                chapters.append(
                    Chapter(
                        id=ids.declare(unguarded(id), f"row {row}"),
                        title=checked(unguarded(title), "title", LONGEST_TITLE),
                        grade=_grade(grade),
                        prerequisites=_tags(prerequisites, notions),
                        expected=_tags(expected, notions),
                        cycle="" if cycle in ("", NO_CYCLE) else cycles.spell(unguarded(cycle)),
                    )
                )
        for row in without_cycle if cycles.all else ():
            faults.add(table.place(row), "the cycle is empty. Give every chapter a cycle, or none.")
    if not chapters:
        raise BadFile(f"{path}: has no chapters. Add a row for each under the header.")
    return tuple(chapters)


def read_notions(path: Path, ids: Spellings) -> list[Notion]:
    table = TableFile(path, ("notion",), ("title", "unit", "area"))
    notions = []
    with Faults() as faults:
        for row, cells in table:
            id, *labels = map(unguarded, cells)
            with faults.at(table.place(row)):
                title, unit, area = (label and checked(label, "name", LONGEST_TITLE) for label in labels)
                notions.append(Notion(ids.declare(id, f"row {row}"), title or id, unit, area))
    return notions


def _grade(text: str) -> int:
    number = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else -1
    if number not in GRADES:
        raise Refused(f"the grade is “{text[:40]}”. Use a whole number from {GRADES[0]} to {GRADES[-1]}.")
    return int(number)


def _tags(cell: str, notions: Spellings) -> tuple[str, ...]:
    tags = [tag for tag in re.split(r"[;\r\n]", cell) if tag.strip()]
    if len(tags) > MOST_TAGS:
        raise Refused(f"a cell names more than {MOST_TAGS} notions.")
    return tuple(dict.fromkeys(notions.spell(unguarded(tag.strip())) for tag in tags))
