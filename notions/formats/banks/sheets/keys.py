"""Which choices a cell such as B, 2, "1,3" or Paris names as right."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from notions.errors import Refused
from notions.plain import folded

Places = frozenset[int]  # of choices, from 0
Readings = dict[str, Places]  # by way of writing a key: "letter", "number", "index" or "text"

_WAYS = {
    "key": ("letter", "number", "index", "text"),
    "key_letter": ("letter",),
    "key_number": ("number",),
    "key_index": ("index",),
    "key_text": ("text",),
}
_NAMED = re.compile(r"\b(?:choice|option|answer|choix|réponse|antwort|aussage) ?(?=\d|[a-z]\b)")
_BETWEEN = re.compile(r"[\s,;|&+.()]+|\b(?:and|et|und)\b")
_LETTER_AND_TEXT = re.compile(r"\(?([a-z])[.):] (.+)")
_NUMBER = re.compile(r"[-+\d.,/ %]+")


def readings_of(key: str, choices: Mapping[int, str], field: str) -> Readings:
    """Each way of reading the key that names choices which exist."""
    plain = folded(key)
    marks = [mark for mark in _BETWEEN.split(_NAMED.sub("", re.sub(r"^(\d+)[.,]0+$", r"\1", plain))) if mark]
    found: dict[str, Iterable[int]] = {"text": _by_text(key, choices)}
    if all(mark.isdecimal() and len(mark) < 3 for mark in marks):
        found |= {"number": [int(mark) - 1 for mark in marks], "index": map(int, marks)}
    elif all(len(mark) == 1 for mark in marks):
        found["letter"] = [ord(mark) - ord("a") for mark in marks]
    elif both := _LETTER_AND_TEXT.fullmatch(plain):
        found["letter"] = {ord(both[1]) - ord("a")} & set(_by_text(both[2], choices))
    elif plain.isalpha() and key.isupper() and list(plain) == sorted(set(plain)) and not found["text"]:
        found["letter"] = [ord(mark) - ord("a") for mark in plain]
    readings = {way: frozenset(places) for way, places in found.items() if way in _WAYS[field]}
    return {way: places for way, places in readings.items() if places and places <= choices.keys()}


def _by_text(key: str, choices: Mapping[int, str]) -> list[int]:
    for form in (str.strip, folded):  # case is set aside only if it must be: CO is not Co
        places = {form(text): place for place, text in choices.items()}
        if len(places) < len(choices) and form is folded:
            break
        for parts in ([key], re.split(r"[|;\n]", key), re.split(", ", key)):
            if all(form(part) in places for part in parts):
                return [places[form(part)] for part in parts]
    return []


class KeyColumn:
    """Resolves ambiguous keys (is "2" a position or a text?) by how the column's unambiguous rows are written."""

    def __init__(self, rows: Iterable[Readings], field: str) -> None:
        self._field = field
        self._sure: Counter[str] = Counter()
        reaches_last = has_zero = False
        for readings in rows:
            if len(ways := self._without_index(readings)) == 1:
                self._sure.update(ways.keys())
            reaches_last |= readings.keys() == {"number"}
            has_zero |= readings.keys() == {"index"} and 0 in readings["index"]
        self.may_count_from_zero = field == "key" and has_zero and not reaches_last

    def settle(self, key: str, readings: Readings, choices: Mapping[int, str]) -> Places:
        readings = self._without_index(readings)
        if readings.keys() == {"number"} and self._sure["text"] >= max(1, self._sure["number"]):
            readings = {} if any(map(_NUMBER.fullmatch, choices.values())) else readings  # a mistyped value
        if not readings:
            raise Refused(f"the answer “{key[:40]}” names none of its choices. Give the letter of the right one.")
        if len(meant := set(readings.values())) > 1:
            meant = {places for way, places in readings.items() if self._sure[way]}
        if len(meant) != 1:
            raise Refused(
                f"the answer “{key[:40]}” could be a choice's place or a choice's text. "
                "Head the column “Answer letter”, “Answer number” or “Answer text”."
            )
        return meant.pop()

    def _without_index(self, readings: Readings) -> Readings:
        return {way: places for way, places in readings.items() if way != "index" or self._field == "key_index"}
