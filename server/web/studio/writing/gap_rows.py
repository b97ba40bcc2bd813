"""A gap as a row of the form: its text has an answer or a choice on each line, and its match is the gap's kind."""

from dataclasses import replace
from itertools import zip_longest

from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy

from notions.course.numbers import read_number
from notions.course.question import Choice, Kind, Question, as_gap
from notions.errors import Refused
from notions.formats.cross_references import with_order
from notions.formats.question_rules import exact_number
from server.web.studio.writing.text_input import tidy, written_number

GAP_KINDS: dict[Kind, Promise] = {
    "short": gettext_lazy("A word"),
    "numeric": gettext_lazy("A number"),
    "expression": gettext_lazy("Algebra"),
    "single": gettext_lazy("A choice"),
}
_BLANK = as_gap(Question("", "", "short", "", ()))


def row_of(gap: Question, language: str) -> Choice:
    def line(choice: Choice) -> str:
        if gap.kind == "numeric":
            margin = f" ± {written_number(gap.tolerance, language)}" if gap.tolerance else ""
            return written_number(choice.text, language) + margin
        return "* " * (choice.correct and gap.kind == "single") + " ".join(choice.text.split())

    return Choice(tidy("\n".join(map(line, gap.choices))), match=gap.kind)


def gaps_of(rows: list[Choice], before: tuple[Question, ...], language: str) -> tuple[Question, ...]:
    """A gap whose row is unchanged is kept exactly, wherever it now stands. Empty rows at the end are no gaps."""
    count = max((number for number, row in enumerate(rows, 1) if row.text), default=0)
    kept = {row_of(gap, language): gap for gap in before}
    return tuple(
        old if old and row == row_of(old, language) else kept.get(row) or _gap(number, row, old or _BLANK, language)
        for number, (row, old) in enumerate(zip_longest(rows[:count], before[:count]), 1)
    )


def _gap(number: int, row: Choice, before: Question, language: str) -> Question:
    kind, tolerance = next((kind for kind in GAP_KINDS if kind == row.match), _BLANK.kind), 0.0
    lines = [line.strip() for line in row.text.split("\n") if line.strip()]
    choices = [Choice(line, correct=True) for line in lines]
    if kind == "single":
        keys = [line.startswith("*") and (line[1:2] == " " or line.count("*") == 1) for line in lines]
        choices = [Choice(line[key:].strip(), key) for line, key in zip(lines, keys, strict=True)]
    elif kind == "numeric":
        split = [line.replace("+-", "±").partition("±") for line in lines]
        try:
            choices = [Choice(exact_number(value.strip(), language), correct=True) for value, _, _ in split]
            tolerance = max((abs(float(read_number(margin, language))) for *_, margin in split if margin), default=0.0)
        except Refused as error:
            raise Refused(gettext("Gap %(number)s: %(error)s") % {"number": number, "error": error}) from None
    feedback = {choice.text: choice.feedback for choice in before.choices}
    choices = [replace(choice, feedback=feedback.get(choice.text, "")) for choice in choices]
    gap = replace(before if before.kind == kind else _BLANK, kind=kind, choices=tuple(choices), tolerance=tolerance)
    return with_order(gap)
