"""A class list as a school's office saves it, with English or French headings."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from notions.errors import Refused
from notions.formats.faults import BadFile, Faults
from notions.formats.files import MB
from notions.formats.folder.escaping import unguarded
from notions.formats.names import LONGEST_TITLE, checked
from notions.formats.tables.table import MissingColumns, TableFile
from notions.plain import folded, searchable

LARGEST_ROSTER = 4 * MB
MOST_STUDENTS = 500
_MOST_ROWS = 20_000  # of a whole school's list

_FIRST, _LAST, _FULL, _USERNAME, _CLASS = "first name", "last name", "full name", "username", "class"
_NAME = "name"  # whichever part the other columns leave
_LIST = "students"  # as often a title as a heading
_SPELLINGS = {
    _FIRST: "first name, first, given name, given names, forename, forenames, prenom, prenoms, prenom de l'eleve, "
    "prenom eleve, prenom 1, student first name, legal forename",
    _LAST: "last name, last, surname, family name, nom de famille, student last name, legal surname",
    _FULL: "full name, student, student name, pupil, pupil name, eleve, etudiant, nom complet, nom prenom, "
    "prenom nom, nom et prenom, prenom et nom",
    _NAME: "name, nom, nom de l'eleve, nom eleve",
    _LIST: "students, pupils, names, eleves, etudiants, noms",
    _USERNAME: "username, login, identifiant, nom d'utilisateur",
    _CLASS: "class, classe, division, form",
}
_LAYOUTS = [
    (_FIRST, _LAST),
    (_FIRST, _NAME),
    (_NAME, _LAST),
    (_NAME,),
    (_FULL,),
    (_FIRST,),
    (_LAST,),
    (_USERNAME,),
    (_LIST,),
]
_TOTAL = re.compile(r"(total|effectif)\b[^a-z]*(\d+ (students|pupils|eleves))?|\d+ (students|pupils|eleves)")
_UNSEEN = re.compile("[\u200b\u2060\ufeff\u00ad]")


def _bare(heading: str) -> str:
    return re.sub(r"\(s\)|[\s_*/-]", "", searchable(_UNSEEN.sub("", heading)))


_HEADINGS = {_bare(each): column for column, spellings in _SPELLINGS.items() for each in spellings.split(",")}


@dataclass(frozen=True)
class RosterRow:
    """One student of a roster, with a name, a username or both."""

    row: int
    name: str
    username: str = ""  # folded


def read_roster(path: Path, class_name: str = "") -> list[RosterRow]:
    """If the file lists several classes, only the rows of `class_name` are read."""
    table, layout = _table(path)
    rows = list(islice(table, _MOST_ROWS + 1))
    if len(rows) > _MOST_ROWS:
        raise BadFile(f"{path}: has over {_MOST_ROWS:,} rows. Keep only those of this class.")
    columns = list(dict.fromkeys([*layout, _USERNAME, _CLASS]))
    named = [(row, dict(zip(columns, map(_tidied, cells), strict=True))) for row, cells in rows]
    kept = _of_class(path, [(row, cells) for row, cells in named if _is_student(cells, layout)], class_name)
    if not kept:
        raise BadFile(f"{path}: lists no student under its headings.")
    if len(kept) > MOST_STUDENTS:
        raise BadFile(f"{path}: lists {len(kept):,} students, and the most for one file is {MOST_STUDENTS}. Split it.")
    entries = []
    with Faults() as faults:
        for row, cells in kept:
            with faults.at(table.place(row)):
                entries.append(entry(row, _name([cells[c] for c in layout if c != _USERNAME]), cells[_USERNAME]))
    return entries


def entry(row: int, name: str, username: str) -> RosterRow:
    username = folded(username)
    if not username and not any(map(str.isalpha, name := checked(name, "name", LONGEST_TITLE))):
        raise Refused(f"“{name}” is not a name.")
    return RosterRow(
        row, name.strip() and checked(name, "name", LONGEST_TITLE), username and checked(username, "username")
    )


def _heading(cell: str) -> str:
    return _HEADINGS.get(_bare(cell), "")


def _table(path: Path) -> tuple[TableFile, tuple[str, ...]]:
    seen = set(_LAYOUTS[0])
    for layout in _LAYOUTS:
        if seen.issuperset(layout):
            others = [column for column in (_USERNAME, _CLASS) if column not in layout]
            try:
                return TableFile(path, layout, others, LARGEST_ROSTER, dates=[_CLASS], heading=_heading), layout
            except MissingColumns as missing:
                seen = set(missing.seen)
    raise BadFile(
        f"{path}: no column of names was found. Put “Name” above the names, or “First name” and “Last name” "
        "(“Prénom” and “Nom”) above two columns."
    )


def _tidied(cell: str) -> str:
    return unguarded(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).strip())


def _is_student(cells: dict[str, str], layout: tuple[str, ...]) -> bool:
    """False for a repeated heading or a closing count, which printed lists have."""
    words = " ".join(filter(None, (cells[column] for column in layout)))
    if len(layout) > 1 and all(_heading(cells[column]) == column for column in layout):
        return False
    return bool(cells[_USERNAME] or (words and not _TOTAL.fullmatch(searchable(words))))


def _of_class(path: Path, rows: list[tuple[int, dict[str, str]]], name: str) -> list[tuple[int, dict[str, str]]]:
    classes = {_bare(cells[_CLASS]): cells[_CLASS] for _, cells in rows if cells[_CLASS]}
    if len(classes) < 2:
        return rows
    if _bare(name) not in classes:
        listed = ", ".join(f"“{each[:40]}”" for each in islice(classes.values(), 12))
        raise BadFile(f"{path}: lists several classes ({listed}), and none is “{name}”. Keep only this class's rows.")
    with Faults() as faults:
        for row, cells in rows:
            if not cells[_CLASS]:
                faults.add(f"{path}, row {row}", "has no class, in a file that lists several. Fill it in.")
    return [(row, cells) for row, cells in rows if _bare(cells[_CLASS]) == _bare(name)]


def _name(parts: list[str]) -> str:
    """Joins a name's parts. Beside a first name, the column “Name” may hold the whole name."""
    if len(parts) == 2 and parts[0] and parts[1].startswith(f"{parts[0]} "):
        return parts[1]
    return " ".join(parts)
