"""A tree multiplied out. Whatever is not a sum, a product or a whole power, such as √x, counts as one letter."""

import math
from collections import Counter
from fractions import Fraction

from notions.maths.sampling import value_of
from notions.maths.tree import Tree, shape

Monomial = tuple[tuple[Tree, int], ...]  # each letter with its power, in order
Polynomial = dict[Monomial, Fraction]  # with no zero coefficient

_MOST_WORK = 600  # products of two terms, in one multiplication
_HIGHEST_POWER = 40
_LARGEST_TO_FACTOR = 10**6


def expanded(tree: Tree) -> Polynomial:
    """Raises `OverflowError` where that would take long."""
    if not tree.names and isinstance(value := value_of(tree), Fraction):
        return {(): value} if value else {}
    match tree:
        case Tree("negative", (inside,)):
            return _times({(): Fraction(-1)}, expanded(inside))
        case Tree("sum", terms):
            return _collected([term for each in terms for term in expanded(each).items()])
        case Tree("product", factors):
            return _product([expanded(factor) for factor in factors])
        case Tree("quotient", (top, bottom)) if isinstance(divisor := value_of(bottom), Fraction) and divisor:
            return _times({(): 1 / divisor}, expanded(top))
        case Tree("power", (base, Tree("number", _, digits))) if digits.isdigit() and int(digits) <= _HIGHEST_POWER:
            return _product([expanded(base)] * int(digits))
    return {((shape(tree), 1),): Fraction(1)}


def content(polynomial: Polynomial) -> int:
    """The whole number that divides every term."""
    is_whole = all(each.denominator == 1 for each in polynomial.values())
    return math.gcd(*(each.numerator for each in polynomial.values())) if is_whole else 1


def letters_of(polynomial: Polynomial) -> list[Tree]:
    return sorted({letter for monomial in polynomial for letter, _ in monomial})


def has_plain_factor(polynomial: Polynomial) -> bool:
    """Whether a number or a letter divides every term, or, in one letter or two of even weight, it has a root."""
    if len(polynomial) < 2:
        return False
    letters = letters_of(polynomial)
    if content(polynomial) > 1 or any(all(letter in dict(each) for each in polynomial) for letter in letters):
        return True
    degrees = {sum(power for _, power in monomial) for monomial in polynomial}
    is_one_letter = len(letters) == 1 or (len(letters) == 2 and len(degrees) == 1)
    return is_one_letter and max(degrees) > 1 and _has_root(_in_one_letter(polynomial, letters[0], {}))


def share_a_factor(a: Polynomial, b: Polynomial) -> bool:
    return share_a_factor_with_letters(a, b) or math.gcd(content(a), content(b)) > 1


def share_a_factor_with_letters(a: Polynomial, b: Polynomial) -> bool:
    """By Euclid's algorithm in each letter, with large primes standing for the others."""
    letters = letters_of(a | b)
    others = dict(zip(letters, (1009, 2003, 3001, 4001, 5003, 6007), strict=False))
    for letter in letters:
        top, bottom = (_in_one_letter(each, letter, others) for each in (a, b))
        while bottom:
            top, bottom = bottom, _remainder(top, bottom)
        if len(top) > 1:
            return True
    return False


def _collected(terms: list[tuple[Monomial, Fraction]]) -> Polynomial:
    totals: Polynomial = {}
    for monomial, coefficient in terms:
        totals[monomial] = totals.get(monomial, 0) + coefficient
    return {monomial: total for monomial, total in totals.items() if total}


def _product(factors: list[Polynomial]) -> Polynomial:
    result: Polynomial = {(): Fraction(1)}
    for factor in factors:
        result = _times(result, factor)
    return result


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) * len(b) > _MOST_WORK:
        raise OverflowError
    terms = [(tuple(sorted((Counter(dict(m)) + Counter(dict(n))).items())), a[m] * b[n]) for m in a for n in b]
    if any(size.numerator.bit_length() + size.denominator.bit_length() > 400 for _, size in terms) or any(
        power > _HIGHEST_POWER for monomial, _ in terms for _, power in monomial
    ):
        raise OverflowError
    return _collected(terms)


def _in_one_letter(polynomial: Polynomial, letter: Tree, others: dict[Tree, int]) -> list[Fraction]:
    """Its coefficients, the highest power's first."""
    by_power: dict[int, Fraction] = {}
    for monomial, coefficient in polynomial.items():
        powers = dict(monomial)
        power = powers.pop(letter, 0)
        rest = math.prod(others.get(other, 1) ** times for other, times in powers.items())
        by_power[power] = by_power.get(power, 0) + coefficient * rest
    highest = max((power for power, size in by_power.items() if size), default=-1)
    return [by_power.get(power, Fraction(0)) for power in range(highest, -1, -1)]


def _remainder(top: list[Fraction], bottom: list[Fraction]) -> list[Fraction]:
    while top and (len(top) >= len(bottom) or not top[0]):
        times = top[0] / bottom[0]
        if times.denominator.bit_length() > 4000:
            raise OverflowError
        top = [each - times * (bottom[n] if n < len(bottom) else 0) for n, each in enumerate(top)][1:]
    return top


def _has_root(coefficients: list[Fraction]) -> bool:
    scale = math.lcm(*(each.denominator for each in coefficients))
    whole = [int(each * scale) for each in coefficients]
    tops, bottoms = _divisors(whole[-1]), _divisors(whole[0])
    if len(tops) * len(bottoms) > _MOST_WORK:
        raise OverflowError
    return any(
        not sum(each * (sign * top) ** (len(whole) - 1 - n) * bottom**n for n, each in enumerate(whole))
        for top in tops
        for bottom in bottoms
        for sign in (1, -1)
    )


def _divisors(whole: int) -> list[int]:
    if abs(whole) > _LARGEST_TO_FACTOR:
        raise OverflowError
    return [each for n in range(1, math.isqrt(abs(whole)) + 1) if whole % n == 0 for each in (n, abs(whole) // n)]
