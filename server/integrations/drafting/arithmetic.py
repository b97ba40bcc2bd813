"""Checks a draft's sums with the marker's own reader and evaluator. What cannot be read is left unjudged."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from notions.course.typed.readings import readings
from notions.errors import Refused
from notions.maths.equivalence import are_equivalent, unlabelled
from notions.maths.evaluation import are_equal, evaluate, holds
from notions.maths.functions import Value
from notions.maths.tree import Tree

_CURRENCY = re.compile(r"\\\$|[$€£¥]")
_UNIT = re.compile(r"(?<=[\d}])(?:\s*\\(?:text|mathrm)\{[^{}]*\}|\s+[^\W\d]+(?:/[a-z]+)?)(?:\^?[23²³])?\.?$")
_FORMULA = re.compile(r"\$\$?([^$]+)\$")
_RUN = re.compile(r"(?:[\d ()+\-−×÷*/^=%²³€£]|(?<=\d)[.,](?=\d))+")
_LEADS_ON = re.compile(r"(?:\b(?:of|de|[^\W\d])|[√π:|])\s*$")  # the run is then only the end of a sum
_GOES_ON = re.compile(r"[^\W\d]|\s*(?:[√π:…]|\.\.|(?:[^\W\d]|of|de|remainder|reste)\b)")


def gives(calculation: str, answer: str, language: str) -> bool | None:
    """None if that cannot be told, or if the calculation only repeats the answer."""
    working = _read(calculation, language)
    if working and working.kind in ("relation", "and") and not (len(working.names) == 1 and working.text == "="):
        sides = (_read(side, language) for side in calculation.split("="))
        working = next((side for side in sides if side and _is_worked(side)), None)
    if not working or not _is_worked(working := unlabelled(working)):
        return None
    key = _read(answer if working.names else _UNIT.sub("", _CURRENCY.sub("", answer).strip()), language)
    if not key or (key := unlabelled(key)) == working:
        return None
    if not working.names:
        return None if key.names else _agree(working, key)
    with suppress(Refused):
        if working.kind == "relation" and not key.names:
            return holds(working, dict.fromkeys(working.names, evaluate(key)))
    return are_equivalent(working, key) if key.names == working.names and working.kind != "relation" else None


def are_same(one: str, other: str, language: str) -> bool | None:
    first, second = (_read(_UNIT.sub("", text), language) for text in (one, other))
    return are_equivalent(first, second) if first and second else None


def sums_in(text: str, language: str) -> Iterator[tuple[str, bool]]:
    """Each equality between numbers that the text states, as Markdown, and whether it is true."""
    for chain, shown in [*((each, "${}$") for each in _FORMULA.findall(text)), *_plain_chains(text)]:
        for left, right in pairwise(chain.split("=")):
            one, other = _read(left, language), _read(right, language)
            is_a_sum = one and other and not (one.names or other.names) and (_is_worked(one) or _is_worked(other))
            if one and other and is_a_sum and (true := _agree(one, other)) is not None:
                yield shown.format(" = ".join(" ".join(side.split()) for side in (left, right))), true


def _plain_chains(text: str) -> Iterator[tuple[str, str]]:
    plain = _FORMULA.sub("√", text)
    for run in _RUN.finditer(plain):
        before, sides = plain[: run.start()], run[0].rstrip().split("=")
        if _LEADS_ON.search(before) or (before[-1:].isalpha() and run[0][0] != " ") or re.match(r"\s*[-+−] ", run[0]):
            sides = sides[1:]
        if _GOES_ON.match(plain, run.start() + len(run[0].rstrip())):
            sides = sides[:-1]
        yield "=".join(sides), "{}"


def _read(text: str, language: str) -> Tree | None:
    try:
        return readings(_CURRENCY.sub("", text).strip().rstrip(".,"), language, is_key=True)[0]
    except Refused:
        return None


def _is_worked(tree: Tree) -> bool:
    return any(
        part.kind in ("sum", "product", "quotient", "power", "call") and part.text not in ("percent", "degrees")
        for part in tree.walk()
    )


def _agree(one: Tree, other: Tree) -> bool | None:
    """A decimal may be rounded, and 25% may stand for 25 as well as for 0.25."""
    try:
        return any(
            are_equal(a, b) or abs(Fraction(a) - Fraction(b)) <= max(a_slack, b_slack)
            for a, a_slack in _values(one)
            for b, b_slack in _values(other)
        )
    except (Refused, OverflowError):
        return None


def _values(tree: Tree) -> Iterator[tuple[Value, Fraction]]:
    """Each with how far rounding may have moved it."""
    digits = tree.parts[0] if tree.kind == "negative" else tree
    places = len(digits.text.partition(".")[2]) if digits.kind == "number" else 0
    yield evaluate(tree), Fraction(bool(places), 2 * 10**places)
    if tree.kind == "call" and tree.text in ("percent", "degrees"):
        for value, slack in _values(tree.parts[0]):
            yield value, slack
            if tree.text == "percent":
                yield Fraction(value) / 100, slack / 100
