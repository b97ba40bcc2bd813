"""Whether two expressions are equal, found by trying both at the same points, to 32 digits."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import islice

from notions.maths.evaluation import Undefined, Value, are_equal, evaluate
from notions.maths.functions import decimal
from notions.maths.parsing import parse
from notions.maths.tree import Tree, unsigned

_FEWEST = 3
# Each point is a size, and bits that say which names are negative.
_NEAR = (("0.4", 0), ("3", 0), ("7", 0))
_SIGNED = (("3", -1), ("0.4", -1), ("2", 0b0101), ("2", 0b1010), ("0.7", 0b0011), ("5", 0b1100))
_FAR = (("0.03", 0), ("40", 0), ("40", -1), ("3000", 0), ("3000", -1))
_SPARE = tuple((size, signs) for size in ("0.01", "0.1", "1", "10", "100", "1e4", "whole") for signs in (0, -1, 1, 2))
_BESIDE = Decimal("0.0137")
_MOST_CORNERS = 8
_FARTHEST = 10**15  # beyond it, the 50 digits of a value may not leave 32
_ZERO_OF_A_LINE = parse("a/(a-b)")  # which is a at 0, and b at 1
_SMOOTH = frozenset(("sin", "cos", "tan", "sec", "csc", "cot", "exp", "sinh", "cosh", "tanh", "degrees", "percent"))


def are_same(key: Tree, typed: Tree) -> bool:
    """Equal wherever both have a value, so ln(x²) is 2 ln x. A key with |x| also needs a value wherever it has one."""
    if key == typed:
        return True
    is_strict = any(part.text == "abs" for part in key.walk())
    agreed = 0
    for a, b in _samples(key, typed):
        if a is not None and b is not None and are_equal(a, b):
            agreed += 1
        elif a is not None and (b is not None or is_strict):
            return False
    return agreed >= (_FEWEST if key.names or typed.names else 1)


def constant_of(tree: Tree) -> Value | None:
    """The one value that it has at every point, if it has."""
    values: list[Value] = []
    for (value,) in _samples(tree):
        if value is not None:
            values.append(value)
            if not are_equal(values[0], value):
                return None
    return values[0] if len(values) >= (_FEWEST if tree.names else 1) else None


def value_of(tree: Tree, values: dict[str, Value] | None = None) -> Value | None:
    try:
        return evaluate(tree, values)
    except Undefined:
        return None


def _samples(*trees: Tree) -> Iterator[list[Value | None]]:
    names = sorted({name for tree in trees for name in tree.names})
    points, defined = _points_for(trees) if names else _NEAR[:1], 0
    for at in _beside_corners(trees, names):
        yield [value_of(tree, at) for tree in trees]
    for turn, (size, signs) in enumerate(islice((*points, *_SPARE, *_SPARE), None if names else 1)):
        if turn >= len(points) and defined >= _FEWEST:
            return
        at = {name: _coordinate(turn, n, size, signs) for n, name in enumerate(names)}
        values = [value_of(tree, at) for tree in trees]
        defined += all(value is not None for value in values)
        yield values


def _beside_corners(trees: tuple[Tree, ...], names: list[str]) -> Iterator[dict[str, Value]]:
    """|x − 9000| turns where no fixed point reaches. These lie on both sides of where such a sum is zero."""
    bent = (part.parts[0] for tree in trees for part in tree.walk() if _can_turn(part))
    sums = dict.fromkeys(part for inside in bent for part in inside.walk() if part.kind == "sum" and part.names)
    near: dict[str, Value] = {name: _coordinate(0, n, "1", 0) for n, name in enumerate(names)}
    for each in islice(sums, _MOST_CORNERS):
        name = min(each.names)
        at_0, at_1 = (value_of(each, near | {name: Decimal(x)}) for x in (0, 1))
        if at_0 is not None and at_1 is not None and not are_equal(at_0, at_1):
            zero = value_of(_ZERO_OF_A_LINE, {"a": at_0, "b": at_1})
            if zero is not None and -_FARTHEST < zero < _FARTHEST:
                yield from (near | {name: decimal(zero) + step} for step in (-_BESIDE, _BESIDE))


def _can_turn(tree: Tree) -> bool:
    if tree.kind == "power":
        return not tree.parts[1].names and not unsigned(tree.parts[1]).text.isdigit()
    return tree.kind == "call" and tree.text in ("abs", "root")


def _points_for(trees: tuple[Tree, ...]) -> tuple[tuple[str, int], ...]:
    """Three points tell smooth functions apart. |x − 20| and 20 − x agree on half the line, so they need more."""
    parts = [part for tree in trees for part in tree.walk() if part.kind in ("call", "power") and part.names]
    exponents = [unsigned(part.parts[1]) for part in parts if part.kind == "power"]
    calls = {part.text for part in parts if part.kind == "call"}
    if calls <= _SMOOTH and all(each.names or each.text.isdigit() for each in exponents):
        return _NEAR
    # Far out, e^x would swamp the terms beside it.
    grows = calls & {"exp", "sinh", "cosh", "tanh"} or any(each.names for each in exponents)
    return _NEAR + _SIGNED + (() if grows else _FAR)


@cache
def _coordinate(turn: int, place: int, size: str, signs: int) -> Decimal:
    scattered = pow(48_271, 7 + 101 * turn + 13 * place, 2_147_483_647)
    digits = str(2 + scattered % 17) if size == "whole" else f"{float(size) * (0.5 + scattered / 2**31):.11e}"
    return Decimal("-" * (signs >> place % 4 & 1) + digits)
