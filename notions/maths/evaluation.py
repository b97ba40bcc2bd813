"""The value of a tree, at a cost that its size bounds."""

from collections.abc import Mapping
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache, reduce

from notions.errors import Refused
from notions.language import _
from notions.maths import functions
from notions.maths.functions import Value as Value
from notions.maths.tree import Tree

_CONSTANTS: dict[str, Value] = {"π": functions.PI, "e": functions.E, "∞": Decimal("Infinity")}
_AGREEMENT = Decimal("1e-32")


class Undefined(Refused):
    """No real value, as for 1/0 or √-1, or one beyond 10^999."""


def evaluate(tree: Tree, values: Mapping[str, Value] | None = None) -> Value:
    """A `Fraction` when the result is exact, and a `Decimal` of 50 digits otherwise. Raises `Undefined`."""
    try:
        with localcontext(functions.PRECISION):
            return _value(tree, values or {})
    except (ArithmeticError, ValueError):
        raise Undefined(_("That has no value, or one that is too large.")) from None


def holds(tree: Tree, values: Mapping[str, Value] | None = None) -> bool:
    """Whether a condition, such as `a ≠ b and 0 < a < 9`, is true. Raises `Undefined`."""
    if tree.kind in ("and", "list", "or"):
        return (any if tree.kind == "or" else all)(holds(part, values) for part in tree.parts)
    if tree.kind != "relation":
        raise Undefined(_("A condition compares two things, as in a < b."))
    left, right = (evaluate(side, values) for side in tree.parts)
    return tree.text in ("=≤≥" if are_equal(left, right) else "≠<≤" if left < right else "≠>≥")


def are_equal(a: Value, b: Value) -> bool:
    """Exactly for fractions, and to 32 digits for decimals."""
    if not isinstance(a, Decimal) and not isinstance(b, Decimal):
        return a == b
    with localcontext(functions.PRECISION, Emax=9999, Emin=-9999):
        x, y = functions.decimal(a), functions.decimal(b)
        return x == y or (x.is_finite() and y.is_finite() and abs(x - y) <= _AGREEMENT * abs(x))


def _value(tree: Tree, values: Mapping[str, Value]) -> Value:
    kind, parts, text = tree
    if kind == "number":
        return _number(text)
    if kind == "name":
        if (value := values.get(text, _CONSTANTS.get(text))) is None:
            raise Undefined(_("{name} has no value.").format(name=text))
        return value
    inputs = [_value(part, values) for part in parts]
    match kind:
        case "negative":
            return -inputs[0]
        case "sum" | "mixed":
            result = functions.total(inputs)
        case "product":
            result = reduce(functions.times, inputs)
        case "quotient":
            result = functions.over(*inputs)
        case "power":
            result = functions.power(*inputs)
        case "call":
            result = functions.FUNCTIONS[text](*inputs)
        case _:
            raise ArithmeticError
    if not isinstance(result, Decimal):
        return functions.decimal(result) if functions.bits(result) > functions.MOST_BITS else result
    if not result.is_finite():
        raise ArithmeticError
    return result


@lru_cache(maxsize=256)
def _number(text: str) -> Fraction:
    return Fraction(text)
