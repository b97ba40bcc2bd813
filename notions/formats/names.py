"""Ids as people type them."""

import re
from collections.abc import Mapping

from notions.errors import Refused
from notions.plain import folded

LONGEST_ID = 150
LONGEST_TITLE = 300

_CONTROL = re.compile(r"[\0-\x1f\x7f]")


def checked(text: str, what: str, longest: int = LONGEST_ID) -> str:
    """The text with its spacing normalised. Raises `Refused` if it is empty, too long or has control codes."""
    text = " ".join(text.split())
    if not text:
        raise Refused(f"the {what} is empty.")
    if len(text) > longest:
        raise Refused(f"the {what} is longer than {longest} characters.")
    if control := _CONTROL.search(text):
        raise Refused(f"the {what} holds a {'null' if control[0] == chr(0) else 'control'} character.")
    return text


def in_natural_order(name: str) -> str:
    """A key that sorts item2 before item10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def one_line(text: str, longest: int) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())[:longest].rstrip()


class Spellings:
    """Ids that differ only in case or spacing are one id, spelt as it was first met."""

    def __init__(self, what: str, known: Mapping[str, str] | None = None) -> None:
        """`known` gives ids by any of their folded names."""
        self._what = what
        self._first = dict(known or {})
        self._declared: dict[str, str] = {}

    def spell(self, text: str) -> str:
        return self._first.setdefault(folded(text), checked(text, self._what))

    def find(self, text: str) -> str | None:
        return self._first.get(folded(text))

    def declare(self, text: str, place: str) -> str:
        """As `spell`, but refuses an id that has been declared before."""
        name = self.spell(text)
        if name in self._declared:
            raise Refused(f"the {self._what} “{name}” is already used at {self._declared[name]}.")
        self._declared[name] = place
        return name

    @property
    def all(self) -> list[str]:
        return list(dict.fromkeys(self._first.values()))
