"""Keeps the places of a text's gaps while it is turned into Markdown, which would escape some of their brackets."""

import re
from collections.abc import Iterable
from dataclasses import replace

from notions.course.blanks import mark
from notions.course.question import Question, as_gap
from notions.formats.cross_references import with_order

_PLACE = re.compile("\ue000([0-9]{1,3})\ue001")  # characters for private use


def place_of_gap(number: int) -> str:
    return f"\ue000{number}\ue001"


def with_gaps(question: Question, text: str, gaps: Iterable[Question]) -> Question:
    """`text` is Markdown with a `place_of_gap` for each."""
    marked = _PLACE.sub(lambda place: mark(int(place[1])), text)
    return replace(question, kind="gaps", text=marked, choices=(), tolerance=0.0, gaps=tuple(map(_tidied, gaps)))


def _tidied(gap: Question) -> Question:
    """A list of words that several gaps share may hold one twice."""
    return with_order(as_gap(replace(gap, choices=tuple(dict.fromkeys(gap.choices)))))
