"""How a bank's typed key is best marked, where the bank does not say."""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from notions.course.marking import Marking
from notions.course.question import Question
from notions.course.typed.expressions import is_algebraic
from notions.course.typed.readings import as_read
from notions.errors import Refused
from notions.formats.marking_rules import marking_faults

_ASKED_FOR = {
    "factorised": r"\bfactor(?:i[sz]\w+)?\b",
    "expanded": r"\b(?:expand|multiply out|d[ée]velopp)",
    "standard form": r"\b(?:in|to|into|using|en) (?:scientific notation|notation scientifique)",
    "lowest terms": r"\b(?:simplif|lowest terms|reduce|irréductible)",
}
_FORMULA = re.compile(r"\$\$([^$]+)\$\$|\$([^$]+)\$|\\\((.+)\\\)|\\\[(.+)\\]")


def with_best_marking(question: Question) -> Question:
    """An algebraic key is marked as an expression, in the form that the question's words ask for."""
    if question.gaps:
        return replace(question, gaps=tuple(map(with_best_marking, question.gaps)))
    if question.kind not in ("short", "numeric") or question.marking.form or not question.choices:
        return question
    question = replace(question, choices=tuple(replace(key, text=_unwrapped(key.text)) for key in question.choices))
    keys = [key.text for key in question.choices]
    forms = [form for form, words in _ASKED_FOR.items() if re.search(words, question.text, re.IGNORECASE)]
    if all(_is_reduced_fraction(key.replace("−", "-")) for key in keys) and (
        question.kind == "short" or "lowest terms" in forms
    ):
        kind = question.kind if question.kind == "numeric" else "expression"
        return replace(question, kind=kind, marking=replace(question.marking, form="lowest terms"))
    if question.kind == "numeric" or not all(map(is_algebraic, keys)):
        return question
    case = question.marking.case
    tries = (replace(question, kind="expression", marking=Marking(form, case=case)) for form in (*forms, ""))
    return next((each for each in tries if not any(marking_faults(each))), question)


def _unwrapped(key: str) -> str:
    """Nobody types a formula's dollar signs or its LaTeX."""
    if not (formula := _FORMULA.fullmatch(key)):
        return key
    inside = formula[formula.lastindex or 0].strip()
    if words := re.fullmatch(r"\\(?:text|mathrm)\{([^{}]+)\}", inside):
        return words[1]
    with suppress(Refused):
        return as_read(inside, "en") if re.search(r"[\\{]", inside) else inside
    return inside


def _is_reduced_fraction(key: str) -> bool:
    return bool(re.fullmatch(r"-?[1-9]\d{0,5}/[1-9]\d{0,5}", key)) and str(Fraction(key)) == key
