"""Ids for new chapters, notions and questions, unlike any that is in use."""

from collections import Counter
from collections.abc import Iterable

from notions.formats.names import LONGEST_ID
from notions.plain import folded

_ROOM_FOR_A_NUMBER = 8


class FreshIds:
    def __init__(self, taken: Iterable[str], joint: str = "-") -> None:
        self._taken, self._joint = set(map(folded, taken)), joint
        self._numbers: Counter[str] = Counter()

    def named(self, name: str) -> str:
        """Takes the name as an id if it is free, or else the name with a number."""
        return self._take(name) if folded(name) not in self._taken else self.numbered(name, first=2)

    def numbered(self, stem: str, first: int = 1) -> str:
        stem = stem[: LONGEST_ID - _ROOM_FOR_A_NUMBER].rstrip()
        self._numbers[stem] = max(self._numbers[stem], first)
        while folded(id := f"{stem}{self._joint}{self._numbers[stem]}") in self._taken:
            self._numbers[stem] += 1
        return self._take(id)

    def _take(self, id: str) -> str:
        self._taken.add(folded(id))
        return id
