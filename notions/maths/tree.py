"""A piece of maths, in the shape in which it was written."""

from collections.abc import Iterator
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
