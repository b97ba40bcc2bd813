"""An author's formula, read once and then worked out for many values."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from notions.errors import Refused
from notions.maths.evaluation import Value, evaluate, holds
from notions.maths.parsing import parse
from notions.maths.tree import Tree

Values = Mapping[str, Value | str]  # a variable may hold a word

_CONDITIONS = ("relation", "and", "or")
_DEAR = 30  # times what a sum costs, for a power or a function


@dataclass(frozen=True)
class Formula:
    tree: Tree
    cost: int

    def value(self, values: Values) -> Value:
        return evaluate(self.tree, values)  # type: ignore[arg-type]  # it names no word

    def holds(self, values: Values) -> bool:
        return holds(self.tree, values)  # type: ignore[arg-type]


def read_formula(text: str, numbers: Collection[str], words: Collection[str], *, condition: bool = False) -> Formula:
    """`numbers` and `words` are the variables so far. Raises `Refused`."""
    shown = f"“{text.strip()[:60]}”"
    try:
        tree = _parsed(text, (*numbers, *words))
    except Refused as error:
        raise Refused(f"{shown}: {error}") from None
    if used := tree.names & {*words}:
        raise Refused(f"{shown} calculates with “{min(used)}”, which holds words.")
    if tree.names - {*numbers}:
        raise Refused(f"{shown} uses a name that is not among the variables: {', '.join(numbers) or 'none so far'}.")
    if condition != (tree.kind in _CONDITIONS) or tree.kind in ("list", "brackets"):
        how = "a comparison, such as a > b" if condition else "one number. In a formula, write decimals with a point"
        raise Refused(f"{shown} must be {how}.")
    return Formula(tree, sum(_DEAR if part.kind in ("call", "power") else 1 for part in tree.walk()))


_parsed = lru_cache(maxsize=1024)(parse)
