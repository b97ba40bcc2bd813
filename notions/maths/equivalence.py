"""Whether two answers say the same: expressions, equations, inequalities, intervals, points and lists of them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

from notions.maths.evaluation import Value, holds
from notions.maths.sampling import are_same, constant_of, value_of
from notions.maths.tree import Tree, negative, number, substituted, swapped

_TURNED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "=": "=", "≠": "≠"}
_STRUCTURES = ("relation", "and", "or", "list", "brackets")
_ANY_NAME = Tree("name", text="?")


def are_equivalent(key: Tree, typed: Tree) -> bool:
    """A list is in any order, and `x =` may be left off."""
    if _are_same_region(key, typed):
        return True
    if _joins_conditions(key) or _joins_conditions(typed):
        return key.kind == typed.kind and _pair_up(key.parts, typed.parts, are_equivalent)
    keys, given = items_of(key), items_of(typed)
    if len(keys) == len(given) == 1:
        return _are_same_item(keys[0], given[0])
    if (point := _coordinates(keys)) and not (len(given) > 1 and all(map(label_of, given)) and len(keys) > 1):
        other = _coordinates(given) or given
        return len(point) == len(other) and all(map(_are_same_item, point, other))
    if len({label_of(each) for each in keys} - {None}) > 1 and any(each.kind != "relation" for each in given):
        return False
    return _pair_up(keys, given, _are_same_item)


def items_of(tree: Tree) -> list[Tree]:
    """The members of a list, with each ± as two."""
    if tree.kind in ("list", "or", "and"):
        return [item for part in tree.parts for item in items_of(part)]
    if any(part.kind == "plusminus" for part in tree.walk()):
        return [_signed(tree, "±"), _signed(tree, "∓")]
    return [tree]


def label_of(tree: Tree) -> Tree | None:
    """The `x` of `x = 3`, or the `f(x)` of `f(x) = 2x`."""
    return solved[0] if tree.text == "=" and (solved := solved_parts(tree)) else None


def unlabelled(tree: Tree) -> Tree:
    return solved[1] if tree.text == "=" and (solved := solved_parts(tree)) else tree


def solved_parts(tree: Tree) -> tuple[Tree, Tree] | None:
    """The side of a relation that is a name alone, and the other side."""
    if tree.kind == "relation":
        for side, other in (tree.parts, tree.parts[::-1]):
            if (name := _subject(side)) and name not in other.names:
                return side, other
    return None


def _subject(side: Tree) -> str:
    match side:
        case Tree("name", _, name) if side.names:
            return name
        case Tree("product", (Tree("name", _, name) | Tree("power", (Tree("name", _, name), _)), Tree(_, ()))):
            return name if name[0] in "fghFP" else ""
        case Tree("quotient", (Tree("product", (Tree("name", _, "d"), _)), _)):
            return "d"
    return ""


def _signed(tree: Tree, plus: str) -> Tree:
    def swap(part: Tree) -> Tree | None:
        if part.kind != "plusminus":
            return None
        inside = _signed(part.parts[0], plus)
        return inside if part.text == plus else negative(inside)

    return swapped(tree, swap)


def _joins_conditions(tree: Tree) -> bool:
    return tree.kind in ("and", "or") and any(part.text != "=" and part.kind == "relation" for part in tree.walk())


def _coordinates(items: list[Tree]) -> Sequence[Tree]:
    """Of a point, written (3, 4) or as x = 3, y = 4."""
    if len(items) == 1:
        return items[0].parts if items[0].text == "()" else ()
    named = {label: unlabelled(item) for item in items if (label := label_of(item))}
    return [named[label] for label in sorted(named)] if len(named) == len(items) else ()


def _pair_up(keys: Sequence[Tree], given: Sequence[Tree], match: Callable[[Tree, Tree], bool]) -> bool:
    left = list(given)
    if len(keys) != len(left):
        return False
    for key in keys:
        if (partner := next((each for each in left if match(key, each)), None)) is None:
            return False
        left.remove(partner)
    return True


def _are_same_item(key: Tree, typed: Tree) -> bool:
    if key.kind == typed.kind == "relation":
        return _are_same_relation(key, typed)
    key, typed = unlabelled(key), unlabelled(typed)
    if key.kind == typed.kind == "brackets":
        is_alike = key.text == typed.text and len(key.parts) == len(typed.parts)
        return is_alike and all(map(_are_same_item, key.parts, typed.parts))
    if key.kind in _STRUCTURES or typed.kind in _STRUCTURES:
        return key == typed
    return are_same(key, typed) or are_same(_without_degrees(key), typed)


def _without_degrees(tree: Tree) -> Tree:
    return tree.parts[0] if tree.text == "degrees" else tree


def _are_same_relation(key: Tree, typed: Tree) -> bool:
    if key.text == typed.text and all(map(_are_same_item, key.parts, typed.parts)):
        return True
    if key.text == _TURNED[typed.text] and all(map(_are_same_item, key.parts, typed.parts[::-1])):
        return True
    if not key.names or typed.text not in (key.text, _TURNED[key.text]):
        return False
    if ratio := constant_of(Tree("quotient", (_difference(key), _difference(typed)))):
        return key.text == (typed.text if ratio > 0 else _TURNED[typed.text])
    return key.text == "=" and (_is_rearranged(key, typed) or _is_rearranged(typed, key))


def _difference(relation: Tree) -> Tree:
    return Tree("sum", (relation.parts[0], negative(relation.parts[1])))


def _is_rearranged(formula: Tree, other: Tree) -> bool:
    """y = 3/x satisfies xy = 3, which is linear in y and so has no other root. It and x = 3/y satisfy each other."""
    if other.names != formula.names or not _satisfies(formula, other) or constant_of(_miss(formula, other, 1)) == 0:
        return False
    thrice = Tree("product", (number("3"), _miss(formula, other, 1)))
    return are_same(thrice, _miss(formula, other, 3)) or _satisfies(other, formula)


def _satisfies(formula: Tree, other: Tree) -> bool:
    solved = solved_parts(formula)
    return bool(solved and solved[0].kind == "name" and solved[1].names) and constant_of(_miss(formula, other, 0)) == 0


def _miss(formula: Tree, other: Tree, step: int) -> Tree:
    """How far apart the sides of `other` are when the formula's subject is `step` more than the formula says."""
    subject, value = solved_parts(formula) or formula.parts
    return substituted(_difference(other), {subject.text: Tree("sum", (value, number(str(step))))})


def _are_same_region(key: Tree, typed: Tree) -> bool:
    """Two sets of numbers are the same if they agree at each bound, between the bounds and beyond them."""
    is_plain = not any(part.text in ("<", ">", "≤", "≥", "≠", "∞", "[]", "[)", "(]") for part in key.walk())
    if (is_plain and key.kind != "or") or len(key.names | typed.names) > 1:
        return False
    bounds: list[Value] = []
    if not (one := _condition(key, bounds)) or not (other := _condition(typed, bounds)):
        return False
    finite = sorted({Fraction(bound) for bound in bounds if str(bound).lstrip("-") != "Infinity"}) or [Fraction(0)]
    between = [(low + high) / 2 for low, high in pairwise(finite)]
    trials = ({_ANY_NAME.text: x} for x in (finite[0] - 1, *finite, *between, finite[-1] + 1))
    return all(holds(one, trial) == holds(other, trial) for trial in trials)


def _condition(tree: Tree, bounds: list[Value]) -> Tree | None:
    """Intervals, or relations of a name to numbers, as one condition. It adds their numbers to `bounds`."""
    if tree.kind in ("and", "or"):
        parts = [_condition(part, bounds) for part in tree.parts]
        return tree._replace(parts=tuple(filter(None, parts))) if all(parts) else None
    if tree.kind == "brackets" and len(tree.parts) == 2:
        low, high = map(value_of, tree.parts)
        is_closed = [end in "[]" for end in tree.text]
        endless = [any(part.text == "∞" for part in end.walk()) for end in tree.parts]
        if low is None or high is None or low >= high or any(map(min, is_closed, endless)):
            return None
        bounds += (low, high)
        sides = (tree.parts[0], _ANY_NAME), (_ANY_NAME, tree.parts[1])
        return Tree("and", tuple(Tree("relation", sides[n], "≤" if is_closed[n] else "<") for n in (0, 1)))
    if (solved := solved_parts(tree)) and (bound := value_of(solved[1])) is not None:
        bounds.append(bound)
        return tree._replace(parts=tuple(_ANY_NAME if side is solved[0] else side for side in tree.parts))
    return None
