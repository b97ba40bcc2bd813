"""Which columns of a class list hold the names. A heading that is known is taken, and any other is asked about."""

import re
from collections.abc import Sequence
from pathlib import Path

from notions.formats.doubts import asked, required
from notions.formats.faults import BadFile
from notions.plain import searchable

UNSEEN = re.compile("[\u200b\u2060\ufeff\u00ad]")
FIRST, LAST, FULL, USERNAME, CLASS = "first name", "last name", "full name", "username", "class"
_NAME = "name"  # whichever part the other columns leave
_LIST = "students"  # as often a title as a heading
_SPELLINGS = {
    FIRST: "first name, first, given name, given names, forename, forenames, prenom, prenoms, prenom de l'eleve, "
    "prenom eleve, prenom 1, student first name",
    LAST: "last name, last, surname, family name, nom de famille, student last name",
    FULL: "full name, student, student name, pupil, pupil name, eleve, etudiant, nom complet, nom prenom, "
    "prenom nom, nom et prenom, prenom et nom",
    _NAME: "name, nom, nom de l'eleve, nom eleve",
    _LIST: "students, pupils, names, eleves, etudiants, noms",
    USERNAME: "username, login, identifiant, nom d'utilisateur",
    CLASS: "class, classe, division, form",
}
_HINTS = {
    FIRST: re.compile(r"(first|given|fore|christian|preferred|chosen|vor)name|prenom|nombre"),
    LAST: re.compile(r"(last|sur|family|nach)name|nomd(efamille|enaissance|'usage)|apellido"),
}
_SOMEONE_ELSES = re.compile(r"parent|guardian|contact|teacher|tutor|respons|mother|father|middle|second|deuxi|troisi")
_NONE = "none"


def bare(text: str) -> str:
    return re.sub(r"\(s\)|[\s_*/-]", "", searchable(UNSEEN.sub("", text)))


_HEADINGS = {bare(each): column for column, spellings in _SPELLINGS.items() for each in spellings.split(",")}


def held_by(heading: str) -> str:
    return _HEADINGS.get(bare(heading), "")


def header_score(cells: list[str]) -> int:
    held = {held_by(cell) or _hinted(cell) for cell in cells} - {"", CLASS}
    return sum(1 if each == _LIST else 2 for each in held)


def name_columns(path: Path, headings: Sequence[str], words: Sequence[int]) -> list[int]:
    """The columns to join, in order. None if usernames are all that it has. `words` are the columns that hold any."""
    first, last, name, full, listed = (column_of(path, headings, each) for each in (FIRST, LAST, _NAME, FULL, _LIST))
    if not (first and last) and (whole := [] if (first or last) and name else name or full):
        return whole
    if not (first or last):
        return [] if column_of(path, headings, USERNAME) else listed or _no_names(path)
    first = first or name or _half(path, headings, FIRST, last, words)
    return first + (last or name or _half(path, headings, LAST, first, words))


def column_of(path: Path, headings: Sequence[str], held: str) -> list[int]:
    """The one column with a known heading for that, if there is one."""
    known = [at for at, heading in enumerate(headings) if held_by(heading) == held]
    if len(known) > 1:
        return _picked(required(path, *_question(held), _readings(headings, known)))
    hinted = [at for at, heading in enumerate(headings) if _hinted(heading) == held]
    if known or not hinted or FULL in map(held_by, headings):
        return known
    return _picked(asked(*_question(held), _readings(headings, hinted), str(hinted[0] + 1)))


def _half(path: Path, headings: Sequence[str], lacking: str, found: list[int], words: Sequence[int]) -> list[int]:
    others = [at for at in words if at not in found and not held_by(headings[at])]
    return _picked(required(path, *_question(lacking), _readings(headings, others))) if others else []


def _hinted(heading: str) -> str:
    plain = bare(heading)
    found = (held for held, hint in _HINTS.items() if hint.search(plain) and len(plain) < 40)
    return "" if held_by(heading) or _SOMEONE_ELSES.search(plain) else next(found, "")


def _question(held: str) -> tuple[str, str]:
    return f"{held.replace(' ', '-')}-column", f"Which column holds the student's {held}?"


def _readings(headings: Sequence[str], columns: list[int]) -> dict[str, str]:
    return {str(at + 1): f"Column {at + 1}, “{headings[at][:40]}”" for at in columns} | {_NONE: "None of them"}


def _picked(answer: str) -> list[int]:
    return [] if answer == _NONE else [int(answer) - 1]


def _no_names(path: Path) -> list[int]:
    raise BadFile(
        f"{path}: no column of names was found. Put “Name” above the names, or “First name” and “Last name” "
        "(“Prénom” and “Nom”) above two columns."
    )
