"""A class list as a school's office saves it, with English or French headings."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from notions.errors import Refused
from notions.formats.doubts import asked, required
from notions.formats.faults import BadFile, Faults
from notions.formats.files import MB
from notions.formats.folder.escaping import unguarded
from notions.formats.names import LONGEST_TITLE, checked
from notions.formats.tables import roster_columns as columns
from notions.formats.tables.grid import Grid, read_grids
from notions.formats.tables.roster_columns import bare
from notions.formats.tables.workbook import MOMENTS, cell_text, turned_into_date
from notions.plain import folded, searchable

LARGEST_ROSTER = 4 * MB
MOST_STUDENTS = 500
_MOST_ROWS = 20_000  # of a whole school's list
_MOST_COLUMNS = 500
_MOST_CLASSES = 200
_TOTAL = re.compile(r"(total|effectif)\b[^a-z]*(\d+ (students|pupils|eleves))?|\d+ (students|pupils|eleves)")
_GROUP_HEADING = re.compile(r"class|group|section|homeroom|division|form$|year$|grade$|niveau|cohort|klasse")
_GROUP_NAME = re.compile(r"\d\d?[a-z]{1,4}\d?")
_STUDENT = re.compile(r"(student|pupil|learner|eleve|etudiant)e?s?(enrollment)?")
_PLACEHOLDERS = {"pointspossible", "student,test", "teststudent", "overallaverage"}  # the rows that an LMS adds

Rows = dict[int, list[str]]  # by number


@dataclass(frozen=True)
class RosterRow:
    """One student of a roster, with a name, a username or both."""

    row: int
    name: str
    username: str = ""  # folded


def read_roster(path: Path, class_name: str = "") -> list[RosterRow]:
    """If the file lists several classes, only the rows of `class_name` are read."""
    grid = _grid(path)
    headings, rows = grid.headings[:_MOST_COLUMNS], _rows(path, grid)
    words = [at for at in range(len(headings)) if any(_is_words(cells[at]) for cells in islice(rows.values(), 20))]
    named, username = columns.name_columns(path, headings, words), columns.column_of(path, headings, columns.USERNAME)
    names = {row: _name([cells[at] for at in named]) for row, cells in rows.items()}
    usernames = {row: "".join(cells[at] for at in username) for row, cells in rows.items()}
    listed = {row: cells for row, cells in rows.items() if usernames[row] or _is_someone(names[row])}
    others = [at for at in range(len(headings)) if at not in named + username]
    kept = _of_class(path, headings, others, _students(listed, others, names), class_name)
    if not kept:
        raise BadFile(f"{path}: lists no student under its headings.")
    if len(kept) > MOST_STUDENTS:
        raise BadFile(f"{path}: lists {len(kept):,} students, and the most for one file is {MOST_STUDENTS}. Split it.")
    entries = []
    with Faults() as faults:
        for row in kept:
            with faults.at(f"{path}, row {row}"):
                for at in named + username:
                    if isinstance(cell := next(iter(grid.sheet.rows[row - 1][at:]), ""), MOMENTS):
                        raise Refused(f"“{headings[at]}” {turned_into_date(cell)}")
                entries.append(entry(row, names[row], usernames[row]))
    return entries


def entry(row: int, name: str, username: str) -> RosterRow:
    username = folded(username)
    if not username and not any(map(str.isalpha, name := checked(name, "name", LONGEST_TITLE))):
        raise Refused(f"“{name}” is not a name.")
    return RosterRow(
        row, name.strip() and checked(name, "name", LONGEST_TITLE), username and checked(username, "username")
    )


def _grid(path: Path) -> Grid:
    grids = [grid for grid in read_grids(path, columns.header_score, LARGEST_ROSTER) if not grid.sheet.hidden]
    lists = {grid.sheet.name: grid for grid in grids if columns.header_score(grid.headings)}
    if len(lists) > 1:
        return lists[required(path, "sheet", "Which sheet lists this class?", {name: name for name in lists})]
    if not grids:
        raise BadFile(f"{path}: is empty.")
    return next(iter(lists.values()), grids[0])


def _rows(path: Path, grid: Grid) -> Rows:
    """Without the repeats of the header, which printed lists have."""
    header = [_tidied(heading) for heading in grid.headings]
    rows = {row: [_tidied(cell_text(cell)) for cell in cells] for row, cells in islice(grid, _MOST_ROWS + 1)}
    if len(rows) > _MOST_ROWS:
        raise BadFile(f"{path}: has over {_MOST_ROWS:,} rows. Keep only those of this class.")
    if wide := next((row for row, cells in rows.items() if any(cells[len(header) :])), None):
        raise BadFile(
            f"{path}, row {wide}: has more cells than the header. Put quotation marks around a name with a comma."
        )
    return {row: cells for row, cells in rows.items() if cells != header}


def _tidied(cell: str) -> str:
    return unguarded(unicodedata.normalize("NFC", columns.UNSEEN.sub("", cell)).strip())


def _is_words(cell: str) -> bool:
    return len(cell) > 1 and not re.search(r"[\d@]", cell)


def _is_someone(name: str) -> bool:
    return bool(name) and not _TOTAL.fullmatch(searchable(name))


def _students(rows: Rows, others: list[int], names: dict[int, str]) -> Rows:
    """Without the rows that an LMS adds, and those to which a column of roles gives another."""
    strangers = {row: names[row] for row in rows if bare(names[row]) in _PLACEHOLDERS}
    for at in others:
        roles = {cells[at] for cells in rows.values()} - {""}
        if roles != (adults := {role for role in roles if not _STUDENT.fullmatch(bare(role))}):
            strangers |= {row: f"{names[row]} ({cells[at]})" for row, cells in rows.items() if cells[at] in adults}
    if not strangers:
        return rows
    some = "; ".join(each[:60] for each in islice(strangers.values(), 12)) + "…" * (len(strangers) > 12)
    readings = {"leave": "Leave them out", "add": "Add them as students"}
    if asked("not-students", f"These do not look like students: {some}.", readings, "leave") == "add":
        return rows
    return {row: cells for row, cells in rows.items() if row not in strangers}


def _of_class(path: Path, headings: list[str], others: list[int], rows: Rows, name: str) -> Rows:
    """A column of classes is known by its heading, or by what it holds."""
    groups = {at: {bare(cells[at]): cells[at] for cells in rows.values() if cells[at]} for at in others}

    def sureness(at: int) -> tuple[bool, ...]:
        is_known, is_like = columns.held_by(headings[at]) == columns.CLASS, all(map(_GROUP_NAME.fullmatch, groups[at]))
        return bare(name) in groups[at], is_known, is_like, bool(_GROUP_HEADING.search(bare(headings[at])))

    at = max(filter(groups.__getitem__, others), key=sureness, default=None)
    if at is None or not any(sureness(at)) or len(classes := groups[at]) < 2:
        return rows
    question = f"“{headings[at][:40]}” names several classes. Whose rows join {name}?"
    readings = {each: f"Only {each}" for each in islice(classes.values(), _MOST_CLASSES)} | {"all": "Every row"}
    if own := classes.get(bare(name)):
        chosen = asked("class", question, {own: f"Only {own}"} | readings, own)
    else:
        chosen = required(path, "class", question, readings)
    if chosen == "all":
        return rows
    with Faults() as faults:
        for row in (row for row, cells in rows.items() if not cells[at]):
            faults.add(f"{path}, row {row}", "has no class, in a file that lists several. Fill it in.")
    return {row: cells for row, cells in rows.items() if bare(cells[at]) == bare(chosen)}


def _name(parts: list[str]) -> str:
    """Joins a name's parts. Beside a first name, the column “Name” may hold the whole name."""
    if len(parts) == 2 and parts[0] and parts[1].startswith(f"{parts[0]} "):
        return parts[1]
    return " ".join(parts).strip()
