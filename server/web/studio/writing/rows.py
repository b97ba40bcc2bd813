"""The rows of a question's form. Each family of kinds has its own, so trying another kind loses nothing."""

import re
from dataclasses import replace
from itertools import zip_longest
from string import ascii_lowercase
from typing import TypeVar

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import QueryDict
from django.utils.translation import gettext

from notions.course.question import Choice, Kind
from notions.errors import Refused
from notions.formats.question_rules import MOST_CHOICES, MOST_GAPS
from server.web.studio.writing.text_input import tidy

Row = TypeVar("Row")

FAMILY: dict[Kind, str] = {
    "single": "choice",
    "multiple": "choice",
    "truefalse": "truth",
    "numeric": "answer",
    "short": "answer",
    "expression": "answer",
    "matching": "pair",
    "gaps": "gap",
    "ordering": "item",
    "card": "back",
}
MOST_ROWS = {"choice": MOST_CHOICES, "truth": MOST_CHOICES, "answer": 200, "pair": MOST_CHOICES}
MOST_ROWS |= {"gap": MOST_GAPS, "item": MOST_CHOICES, "back": MOST_CHOICES}
BLANK_ROWS = {
    "choice": [Choice("")] * 4,
    "truth": [Choice("True"), Choice("False")],
    "answer": [Choice("", correct=True)],
    "pair": [Choice("", correct=True)] * 3,
    "gap": [Choice("", match="short")] * 2,
    "item": [Choice("", correct=True)] * 4,
    "back": [Choice("", correct=True)],
}

_LABEL = re.compile(r"(\*\s*)?\(?([A-Za-z]|\d{1,2})[.)]\s+(?=\S)")
_BULLET = re.compile(r"[•◦▪‣]\s*")
_STAR = re.compile(r"\*\s*([^*]+)")
_BETWEEN_PAIRS = re.compile(r"\t+| +(?:->|→) +")


def read_rows(data: QueryDict, family: str) -> list[Choice]:
    columns = (data.getlist(f"{family}-{column}") for column in ("text", "feedback", "match"))
    ticked = data.getlist(f"{family}-correct")
    return [
        Choice(tidy(text), str(place) in ticked, tidy(feedback), tidy(match))
        for place, (text, feedback, match) in enumerate(zip_longest(*columns, fillvalue=""))
    ]


def filled(rows: list[Choice]) -> list[Choice]:
    return [row for row in rows if row.text or row.match or row.feedback]


def rearranged(rows: list[Choice], family: str, action: str) -> tuple[list[Choice], int]:
    """The rows after `add`, `remove N` or `up N`, and the place that the keyboard goes to."""
    after, place = moved(rows, BLANK_ROWS[family][0], action)
    return (_within_limit(after, family) if action == "add" else after or BLANK_ROWS[family][:1]), place


def moved(rows: list[Row], blank: Row, action: str) -> tuple[list[Row], int]:
    verb, _, number = action.partition(" ")
    if verb == "add":
        return [*rows, blank], len(rows)
    place = {str(place): place for place in range(len(rows))}.get(number)
    if verb == "remove" and place is not None:
        return rows[:place] + rows[place + 1 :], max(place - 1, 0)
    if verb == "up" and place:
        return [*rows[: place - 1], rows[place], rows[place - 1], *rows[place + 1 :]], place - 1
    return rows, -1


def with_pasted(rows: list[Choice], family: str, pasted: str) -> list[Choice]:
    """A row for each line. Only a star makes a choice the key."""
    lines = [line.strip() for line in pasted.split("\n") if line.strip()]
    if not lines:
        return rows
    return _within_limit(filled(rows) + [_pasted_row(line, family) for line in _unlabelled(lines)], family)


def _within_limit(rows: list[Choice], family: str) -> list[Choice]:
    if len(rows) > MOST_ROWS[family]:
        raise Refused(
            gettext("That makes %(number)s rows, and a question holds at most %(most)s.")
            % {"number": intcomma(len(rows)), "most": MOST_ROWS[family]}
        )
    return rows


def _unlabelled(lines: list[str]) -> list[str]:
    """Strips labels such as "A." only if they count up from the first, so "J. Adams" keeps his initial."""
    labels = [label for line in lines if (label := _LABEL.match(line))]
    names = [label[2].lower() for label in labels]
    if len(lines) > 1 and names in (list(ascii_lowercase[: len(lines)]), [str(n + 1) for n in range(len(lines))]):
        return [(label[1] or "") + label.string[label.end() :] for label in labels]
    if len(lines) > 1 and all(line.startswith("* ") for line in lines):  # a list, and not a key on every line
        return [line[2:].strip() for line in lines]
    return [line[bullet.end() :] if (bullet := _BULLET.match(line)) else line for line in lines]


def _pasted_row(line: str, family: str) -> Choice:
    row = replace(BLANK_ROWS[family][0], text=line)
    if family == "pair":
        prompt, *match = _BETWEEN_PAIRS.split(line, maxsplit=1)
        return replace(row, text=prompt.strip(), match="".join(match).strip())
    starred = _STAR.fullmatch(line) if family == "choice" else None
    return Choice(starred[1], correct=True) if starred else row
