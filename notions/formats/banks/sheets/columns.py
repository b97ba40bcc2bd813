"""What the columns of a question table can hold, and the headings by which they are known."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from notions.formats.faults import BadFile
from notions.plain import folded

# What a heading can be mapped to, with the words for a form. "" leaves the column out.
FIELDS = {
    "text": "Question",
    "choice": "A choice",
    "key": "Right answer (a choice's letter or its text, or what to type)",
    "key_letter": "Right answer, as the letter of a choice",
    "key_number": "Right answer, as the number of a choice (1 is the first)",
    "key_index": "Right answer, as the number of a choice (0 is the first)",
    "key_text": "Right answer, written out in full",
    "wrong": "A wrong choice",
    "feedback": "Feedback on a choice (in the order of the choices)",
    "explanation": "Explanation",
    "hint": "A hint",
    "kind": "Kind of question",
    "chapter": "Chapter",
    "id": "Id or name",
    "tolerance": "Tolerance",
    "form": "Required form of a typed answer",
    "unit": "Unit of the answer",
    "unit_required": "The unit must be typed",
    "case": "Capitals count",
    "difficulty": "Difficulty",
    "notions": "Notions",
    "reserved": "For tests only",
    "sealed": "Sealed",
    "shuffle": "Shuffle the choices",
    "image": "Image",
}
KEYS = ("key", "key_letter", "key_number", "key_index", "key_text")
REPEATABLE = ("choice", "wrong", "feedback", "hint", "image")

_NTH = r" ?(?:\d\d?|\b[a-z])"
_CHOICE = "choice|option|answer|alternative|response|choix|reponse|proposition|antwort|aussage|opcion|respuesta"
# Matched against a heading in lower case, without accents, punctuation or a remark in brackets.
_HEADINGS = {
    "text": "questions?|question (text|stem|wording)|questiontext|stem|prompt|enonce|(haupt)?frage|fragetext|pregunta",
    "choice": f"(answer )?({_CHOICE}){_NTH}|[a-j]",
    "key": (
        "(answer )?key|answers?|correct|(correct|right) ?(answer|choice|option|response)s?"
        "|(bonnes? )?reponses?( correctes?)?|wahr|richtig|(richtige )?antwort|losung|respuesta( correcta)?"
    ),
    "key_letter": "(answer|correct|correct answer) letters?",
    "key_index": "answer number from 0",
    "key_text": "(correct )?answer text",
    "key_number": "((correct|right) )?(answer|choice|option) (number|no)",
    "wrong": f"((wrong|incorrect)( answer| choice| option)?|distractor|mauvaise reponse|falsche antwort)({_NTH})?",
    "feedback": f"feedback{_NTH}|({_CHOICE}){_NTH} feedback",
    "explanation": "(answer )?explanation|(general )?feedback|rationale|explication|erklarung|explicacion",
    "hint": f"(hints?|clue|indice|hinweis|tipp|pista)({_NTH})?",
    "kind": "(question )?(kind|type)|type de question|(frage)?typ|tipo",
    "chapter": "chapter|category|topic|theme|chapitre|categorie|kapitel|thema|themenblock|kategorie|tema|capitulo",
    "id": "(question )?(id|name)|identifiant",
    "tolerance": "tolerance|margin|toleranz|tolerancia",
    "form": "(required|answer) form",
    "unit": "answer unit",
    "unit_required": "unit required",
    "case": "case sensitive|capitals count",
    "difficulty": "difficulty( level)?|difficulte|schwierigkeit|dificultad",
    "notions": "notions?",
    "reserved": "reserved|for tests only",
    "sealed": "sealed",
    "shuffle": "shuffle( answers| choices)?",
    "image": "(image|picture)( link| url)?|bild|imagen",
}
_KNOWN = re.compile("|".join(f"(?P<{field}>{pattern})" for field, pattern in _HEADINGS.items()))
_HINTS = {
    "key": r"\b(correct|right|key|solution)",
    "choice": f"({_CHOICE}|opt|ans|^[ac]){_NTH}\\b|choice|option",
    "text": "quest|text|item|problem|^q$",
}


class UnknownColumns(BadFile):
    """The headings do not say what the columns hold. Ask, then read again with `columns={heading: field}`."""

    def __init__(self, place: str | Path, cause: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        super().__init__(
            f"{place}: {cause} The headings are: {', '.join(heading[:40] for heading in headings[:30])}. "
            "Say what each column holds, or use the template's: Question, Choice A, Choice B, Answer."
        )
        self.cause = cause
        self.headings = list(headings)  # none is empty, and no two are the same
        self.rows = [list(row) for row in rows]  # the first few, each as long as `headings`
        self.guesses = _guesses(headings)  # a key of FIELDS, or "", for each heading


def field_of(heading: str) -> str:
    """The field that a heading surely names, or ""."""
    known = _KNOWN.fullmatch(_plain(heading))
    return (known and known.lastgroup) or ""


def fault_of(fields: Sequence[str]) -> str:
    """Why questions cannot be read from columns that hold these fields, or ""."""
    if "text" not in fields:
        return "no column is known to hold the question."
    if (keys := sum(field in KEYS for field in fields)) != 1:
        return f"{'more than one' if keys else 'no'} column is known to hold the right answer."
    for field in FIELDS:
        if field not in REPEATABLE and fields.count(field) > 1:
            return f"more than one column holds “{FIELDS[field]}”."
    return ""


def hint_of(heading: str) -> str:
    """The field that an unknown heading may name, or ""."""
    return next((field for field, hint in _HINTS.items() if re.search(hint, _plain(heading))), "")


def places_of(headings: Sequence[str]) -> list[int]:
    """Each heading's position among the choices, from 0: Choice C is the third wherever its column stands."""
    marks = [re.search(r"(?:(?<!\d)(\d\d?)|\b([a-z]))(?: feedback)?$", _plain(heading)) for heading in headings]
    places = [int(mark[1]) - 1 if mark[1] else ord(mark[2]) - ord("a") for mark in marks if mark]
    if len(set(places)) < len(headings) or max(places, default=0) >= len(headings) + 5:
        return list(range(len(headings)))
    return [place + (-1 in places) for place in places]


def _plain(heading: str) -> str:
    letters = unicodedata.normalize("NFD", re.sub(r"\([^()]{2,}\)|\(s\)", "", folded(heading[:200])))
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters)))


def _guesses(headings: Sequence[str]) -> dict[str, str]:
    guesses = dict.fromkeys(headings, "")
    hinted = [(heading, hint_of(heading)) for heading in headings if not field_of(heading)]
    for heading, field in [(heading, field_of(heading)) for heading in headings] + hinted:
        if not guesses[heading] and (field in REPEATABLE or field not in guesses.values()):
            guesses[heading] = field
    return guesses
