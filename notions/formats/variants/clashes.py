"""Choices that are written differently but are worth the same, as 2/4 and 0.5 are."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from zlib import crc32

from notions.course.question import TYPED_KINDS, Question
from notions.errors import Refused
from notions.maths.evaluation import evaluate
from notions.maths.parsing import parse
from notions.maths.tree import Tree

_LONGEST = 80  # characters; a longer choice is a sentence


def clashes(question: Question, mark: str) -> Iterator[tuple[int, int]]:
    """The pairs of choices, counted from 1."""
    if question.kind in TYPED_KINDS:
        return
    for texts in zip(*((choice.text, choice.match) for choice in question.choices), strict=True):
        worths = enumerate((_worth(text, mark) for text in texts), 1)
        yield from ((one, other) for (one, a), (other, b) in combinations(worths, 2) if a == b != "")


@lru_cache(maxsize=4096)
def _worth(text: str, mark: str) -> object:
    if not text or len(text) > _LONGEST:
        return text
    try:
        return _of(parse(text.replace("€", "").replace("£", ""), commas="decimal" if mark == "," else "list"))
    except (Refused, OverflowError):
        return text


def _of(tree: Tree) -> object:
    """A letter stands for a number of its own, which no simple coincidence involves."""
    if tree.kind in ("and", "or"):
        return frozenset(map(_of, tree.parts))
    if tree.kind in ("relation", "list", "brackets"):
        return tree.text, *map(_of, tree.parts)
    return f"{float(evaluate(tree, {name: 1 + Fraction(crc32(name.encode()), 2**32) for name in tree.names})):.12g}"
