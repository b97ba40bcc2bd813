"""A piece of maths, in the shape in which it was written."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

Kind = Literal[
    "number",  # text: unsigned digits, such as 12, 0.50 or 6.02e23
    "mixed",  # a whole number and a fraction
    "name",  # text: x, x_1, π
    "negative",
    "plusminus",  # text: ± or ∓
    "sum",  # a - b is the sum of a and negative b
    "product",
    "quotient",
    "power",
    "call",  # text: the function; a root's second part is its index, and a log's its base
    "relation",  # text: one of = ≠ < ≤ > ≥
    "and",  # 1 < x < 3 is two relations
    "or",  # also a union
    "list",
    "brackets",  # a point, an interval or a row; text: the two brackets, such as (]
]

CONSTANTS = frozenset("πe∞")


class Tree(NamedTuple):
    kind: Kind
    parts: tuple["Tree", ...] = ()
    text: str = ""

    def walk(self) -> Iterator["Tree"]:
        waiting = [self]
        while waiting:
            tree = waiting.pop()
            yield tree
            waiting.extend(tree.parts)

    @property
    def names(self) -> frozenset[str]:
        """The names that need a value: all but π, e and ∞."""
        return frozenset(tree.text for tree in self.walk() if tree.kind == "name") - CONSTANTS


def number(text: str) -> Tree:
    return Tree("number", text=text)


def call(function: str, *arguments: Tree) -> Tree:
    return Tree("call", arguments, function)


def negative(tree: Tree) -> Tree:
    return Tree("negative", (tree,))


def joined(kind: Kind, parts: list[Tree]) -> Tree:
    return parts[0] if len(parts) == 1 else Tree(kind, tuple(parts))


def swapped(tree: Tree, swap: Callable[[Tree], Tree | None]) -> Tree:
    """With each part replaced for which `swap` gives another."""
    return swap(tree) or tree._replace(parts=tuple(swapped(part, swap) for part in tree.parts))


def substituted(tree: Tree, trees: Mapping[str, Tree]) -> Tree:
    return swapped(tree, lambda part: trees.get(part.text) if part.kind == "name" else None)


def unsigned(tree: Tree) -> Tree:
    return unsigned(tree.parts[0]) if tree.kind in ("negative", "plusminus") else tree


def shape(tree: Tree) -> Tree:
    """The same for two trees that differ only in the order of their terms and factors, or in needless brackets."""
    parts = [shape(part) for part in tree.parts]
    minuses = 0
    if tree.kind in ("product", "quotient"):
        minuses = sum(part.kind == "negative" for part in parts)
        parts = [part.parts[0] if part.kind == "negative" else part for part in parts]
    if tree.kind in ("sum", "product"):
        parts = sorted(each for part in parts for each in (part.parts if part.kind == tree.kind else [part]))
    elif tree.text == "=":
        parts.sort()
    whole = tree._replace(parts=tuple(parts))
    for _ in range(minuses):
        whole = negative(whole)
    return whole
