"""Typed answers to try against keys, one to a row."""

from collections.abc import Mapping
from pathlib import Path

from notions.course.grading import check_readable, mark
from notions.course.marking import Mark, Marking, form_named
from notions.course.numbers import read_number
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.errors import Refused
from notions.formats.faults import Faults
from notions.formats.question_rules import exact_number
from notions.formats.tables.table import TableFile
from notions.language import speaking

_REQUIRED = ("kind", "key", "typed")
_OPTIONAL = ("language", "form", "question", "unit", "unit_required", "tolerance", "case")
_YES_OR_NO = {"": None, "yes": True, "true": True, "no": False, "false": False}


def marked_cases(path: Path, defaults: Mapping[str, str]) -> list[Mark]:
    """`defaults` stand for empty cells."""
    table, marks = TableFile(path, _REQUIRED, _OPTIONAL), []
    with Faults() as faults:
        for row, cells in table:
            given = {name: cell for name, cell in zip((*_REQUIRED, *_OPTIONAL), cells, strict=True) if cell}
            try:
                marks.append(marked_case({**defaults, **given}))
            except Refused as error:
                faults.add(table.place(row), str(error))
    return marks


def marked_case(case: Mapping[str, str]) -> Mark:
    """What cannot be read is marked `again`, as a student would be asked for it again."""
    language, typed = case.get("language") or "en", (case.get("typed", ""),)
    question = _question(case, language)
    with speaking("en"):
        try:
            check_readable(question, typed, language)
        except Refused as error:
            return Mark("again", str(error))
        return mark(question, typed, language)


def _question(case: Mapping[str, str], language: str) -> Question:
    kind, key = next((each for each in TYPED_KINDS if each == case["kind"].lower()), None), case.get("key", "").strip()
    if not kind:
        raise Refused(f"the kind is “{case['kind'][:40]}”. Use expression, numeric or short.")
    if not key:
        raise Refused("the key is empty.")
    required, counts_case = (_yes_or_no(name, case.get(name, "")) for name in ("unit_required", "case"))
    return Question(
        "",
        "",
        kind,
        case.get("question", ""),
        (Choice(exact_number(key, language) if kind == "numeric" else key, correct=True),),
        tolerance=float(abs(read_number(case.get("tolerance") or "0", language))),
        marking=Marking(form_named(case.get("form", "")), case.get("unit", ""), bool(required), counts_case),
    )


def _yes_or_no(name: str, text: str) -> bool | None:
    if text.lower() not in _YES_OR_NO:
        raise Refused(f"{name} is “{text[:40]}”. Write yes or no.")
    return _YES_OR_NO[text.lower()]
