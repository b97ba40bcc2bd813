"""Whether an answer is written in the form that its question asks for. Its value is judged elsewhere."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction

from notions.maths.equivalence import items_of, solved_parts, unlabelled
from notions.maths.polynomials import expanded, has_plain_factor, share_a_factor, share_a_factor_with_letters
from notions.maths.sampling import value_of
from notions.maths.tree import Tree, number, shape, unsigned


def is_in_form(form: str, typed: Tree, key: Tree) -> bool:
    if form == "solved":
        return is_solved(typed, key)
    try:
        if form == "factorised" and _factor_count(typed) < _factor_count(key):
            return False
        return all(map(_TESTS[form], _expressions(typed)))
    except OverflowError:  # too large to look into, so only the key's own form is sure
        return shape(typed) == shape(key)


def is_solved(typed: Tree, key: Tree) -> bool:
    """Each relation has one name alone on a side, as the key has."""
    subjects = {solved[0] for each in items_of(key) if (solved := solved_parts(each))}
    relations = [each for each in items_of(typed) if each.kind == "relation"]
    return all(
        solved_parts(each) and (not subjects or any(side in subjects for side in each.parts)) for each in relations
    )


def is_left_uncancelled(typed: Tree, key: Tree) -> bool:
    """As (x² − 1)/(x − 1) for the key x + 1. A key that is not simplified itself asks for no cancelling."""
    try:
        return any(map(_cancels, _fractions_in(typed))) and not any(
            _cancels(each) or any(map(_fractions_in, each.parts)) for each in _fractions_in(key)
        )
    except OverflowError:
        return False


def _fractions_in(tree: Tree) -> list[Tree]:
    """Those with a letter under the line."""
    return [part for part in tree.walk() if part.kind == "quotient" and part.parts[1].names]


def _cancels(fraction: Tree) -> bool:
    return share_a_factor_with_letters(*map(expanded, fraction.parts))


def rounded(value: Fraction, figures: int) -> Fraction:
    return Fraction(Context(figures, ROUND_HALF_UP).divide(value.numerator, value.denominator))


def figures_in(tree: Tree) -> range:
    """How many significant figures a number may be said to have: 1200 has two, three or four."""
    digits = _mantissa(tree) or unsigned(tree)
    if digits.kind != "number":
        return range(0)
    text = digits.text.partition("e")[0]
    shown = text.replace(".", "").lstrip("0")
    return range(len(shown if "." in text else shown.rstrip("0")), len(shown) + 1) if shown else range(1, 100)


def _expressions(tree: Tree) -> list[Tree]:
    if tree.kind in ("list", "and", "or", "brackets", "relation"):
        return [each for part in tree.parts for each in _expressions(part)]
    return [tree]


def _factors(tree: Tree) -> list[Tree]:
    """Above and below the line, each as often as its power says."""
    match tree := unsigned(tree):
        case Tree("product" | "quotient", parts):
            return [factor for part in parts for factor in _factors(part)]
        case Tree("power", (base, Tree("number", _, digits))) if digits.isdigit():
            if len(factors := _factors(base)) * int(digits) > 200:
                raise OverflowError
            return factors * int(digits)
    return [tree]


def _factor_count(tree: Tree) -> int:
    return sum(factor.kind == "sum" and bool(factor.names) for factor in _factors(unlabelled(tree)))


def _is_factorised(tree: Tree) -> bool:
    factors = _factors(tree)
    if all(factor.text.isdigit() for factor in factors):
        return all(_is_free_of_powers(int(factor.text), 1) for factor in factors)
    return all(_is_expanded(factor) and not has_plain_factor(expanded(factor)) for factor in set(factors))


def _is_free_of_powers(whole: int, index: int) -> bool:
    """With an index of 1, whether it is prime."""
    if whole > 10**8:
        raise OverflowError
    return all(whole % n**index for n in range(2, math.isqrt(whole) + 1))


def _terms(tree: Tree) -> list[Tree]:
    return [term for part in tree.parts for term in _terms(part)] if tree.kind == "sum" else [tree]


def _is_expanded(tree: Tree) -> bool:
    """With no brackets left, and like terms collected."""
    terms = _terms(tree)
    return all(map(_is_one_term, terms)) and len(terms) == max(len(expanded(tree)), 1)


def _is_one_term(tree: Tree) -> bool:
    tree = unsigned(tree)
    if tree.kind == "quotient":
        return _is_one_term(tree.parts[0])
    factors = unsigned(shape(tree)).parts if tree.kind == "product" else (tree,)
    bases = [each.parts[0] if each.kind == "power" and each.parts[1].text.isdigit() else each for each in factors]
    return (
        not any(unsigned(base).kind in ("sum", "product") for base in bases)
        and len(set(bases)) == len(bases)
        and sum(base.kind == "number" for base in bases) <= 1
        and all(_is_one_term(base) for base in bases if base.kind == "quotient")
    )


def _is_in_lowest_terms(tree: Tree) -> bool:
    """A number is a whole one or a fraction of two. Nothing cancels, and no root holds a square."""
    bare = unsigned(tree)
    if isinstance(value_of(bare), Fraction):
        if bare.kind == "mixed":
            top, bottom = (int(part.text) for part in bare.parts[1].parts)
            return 0 < top < bottom and math.gcd(top, bottom) == 1
        if not all(unsigned(part).text.isdigit() for part in (bare.parts if bare.kind == "quotient" else [bare])):
            return False
    return all(map(_is_reduced, tree.walk()))


def _is_reduced(tree: Tree) -> bool:
    match tree:
        case Tree("quotient", (top, bottom)):
            if any(unsigned(each).kind == "quotient" for side in tree.parts for each in _terms(side)):
                return False
            has_decimals = any("." in each.text for each in tree.walk())
            return not (
                has_decimals or unsigned(bottom) == number("1") or share_a_factor(*map(expanded, (top, bottom)))
            )
        case Tree("call", (Tree("number", _, digits), Tree("number", _, index)), "root") if (digits + index).isdigit():
            return int(index) > 30 or _is_free_of_powers(int(digits), max(int(index), 2))
    return True


def _mantissa(tree: Tree) -> Tree | None:
    """The 3.2 of 3.2 × 10⁸ or 3.2e8."""
    match unsigned(tree):
        case Tree("product", (digits, Tree("power", (Tree("number", _, "10"), exponent)))):
            is_plain = unsigned(exponent).text.isdigit() and unsigned(digits).kind == "number"
            return unsigned(digits) if is_plain and "e" not in unsigned(digits).text else None
        case Tree("number", _, text) if "e" in text:
            return number(text.partition("e")[0])
    return None


def _is_standard(tree: Tree) -> bool:
    digits = _mantissa(tree)
    return digits is not None and 1 <= Fraction(digits.text) < 10


_TESTS: dict[str, Callable[[Tree], bool]] = {
    "factorised": _is_factorised,
    "expanded": _is_expanded,
    "lowest terms": _is_in_lowest_terms,
    "standard form": _is_standard,
}
