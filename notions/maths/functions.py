"""Powers, roots, logarithms and trigonometry of real numbers.

A value is an exact fraction where it can be, and otherwise a decimal of 50 digits. Floats are not used, since each
platform rounds its sines and powers in its own way. All of it runs under `PRECISION`.
"""

import math
from collections.abc import Callable
from decimal import Context, Decimal, DivisionByZero, InvalidOperation, Overflow, Underflow
from fractions import Fraction

Value = Fraction | Decimal

PRECISION = Context(prec=50, Emax=999, Emin=-999, traps=[DivisionByZero, InvalidOperation, Overflow, Underflow])
NOISE = Decimal("1e-42")  # a result this much smaller than its inputs is their rounding, and is taken as zero
MOST_BITS = 3400  # of an exact numerator or denominator: a little over 10^999

PI = Decimal("3.1415926535897932384626433832795028841971693993751")
E = Decimal("2.7182818284590452353602874713526624977572470937000")


def decimal(value: Value) -> Decimal:
    return value if isinstance(value, Decimal) else Decimal(value.numerator) / value.denominator


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def total(terms: list[Value]) -> Value:
    if len(exact := [term for term in terms if not isinstance(term, Decimal)]) == len(terms):
        return sum(exact[1:], exact[0])
    decimals = [decimal(term) for term in terms]
    result = sum(decimals, Decimal(0))
    return Decimal(0) if result.is_finite() and abs(result) < NOISE * max(map(Decimal.copy_abs, decimals)) else result


def times(a: Value, b: Value) -> Value:
    return decimal(a) * decimal(b) if isinstance(a, Decimal) or isinstance(b, Decimal) else a * b


def over(a: Value, b: Value) -> Value:
    return decimal(a) / decimal(b) if isinstance(a, Decimal) or isinstance(b, Decimal) else a / b


def power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, Decimal) or exponent.denominator > 100:
        return decimal(exponent).exp() if base == E else decimal(base) ** decimal(exponent)
    base = _root(base, exponent.denominator)
    if isinstance(base, Decimal) or (bits(base) - 1) * abs(exponent.numerator) > MOST_BITS:
        return decimal(base) ** exponent.numerator
    return base**exponent.numerator


def _root(value: Value, index: int) -> Value:
    if index == 1 or not value:
        return value
    if value < 0:
        if index % 2 == 0:
            raise ArithmeticError
        return -_root(-value, index)
    if isinstance(value, Decimal):
        return _decimal_root(value, index)
    top, bottom = (round(_decimal_root(Decimal(whole), index)) for whole in value.as_integer_ratio())
    return exact if (exact := Fraction(top, bottom)) ** index == value else _decimal_root(decimal(value), index)


def _decimal_root(value: Decimal, index: int) -> Decimal:
    if index == 2:
        return value.sqrt()
    # Newton's method from a rough start is several times quicker than a power of 50 digits.
    rough = Context(prec=9)
    root = rough.exp(rough.divide(rough.ln(value), index))
    for _ in range(4):
        root += (value / root ** (index - 1) - root) / index
    return root


def _ln(value: Value) -> Decimal:
    if value <= 0:
        raise ArithmeticError
    return Decimal(0) if abs(decimal(value) - 1) < NOISE else decimal(value).ln()


def _sin(angle: Value) -> Decimal:
    if abs(decimal(angle)) > 10**6:
        raise OverflowError
    x = term = result = decimal(angle).remainder_near(2 * PI)
    square, n = -x * x, 1
    while result + (term := term * square / ((n + 1) * (n + 2))) != result:
        result, n = result + term, n + 2
    return Decimal(0) if abs(result) < NOISE * abs(decimal(angle)) else result


def _cos(angle: Value) -> Decimal:
    return _sin(total([angle, PI / 2]))


def _arctan(value: Value) -> Decimal:
    x = decimal(value)
    for _ in range(2):  # halves the angle, so that the series is short
        x /= 1 + (1 + x * x).sqrt()
    result, term, square, n = x, x, -x * x, 3
    while result + (term := term * square) / n != result:
        result, n = result + term / n, n + 2
    return 4 * result


def _arcsin(value: Value) -> Decimal:
    x = decimal(value)
    return 2 * _arctan(x / (1 + decimal(total([Decimal(1), -x * x])).sqrt()))


def _arccos(value: Value) -> Value:
    return total([PI / 2, -_arcsin(value)])


def _hyperbolic(value: Value, sign: int) -> Decimal:
    grown = decimal(value).exp()
    return (grown + sign / grown) / 2


def _settled(value: Value) -> Fraction:
    """Without the rounding that would put √2 × √2 just under 2."""
    return Fraction(Context(prec=40).plus(value) if isinstance(value, Decimal) else value)


def _whole(value: Value, largest: float = math.inf) -> int:
    if (exact := _settled(value)).denominator != 1:
        raise ArithmeticError
    if abs(exact) > largest:
        raise OverflowError
    return exact.numerator


def _rounded(value: Value, places: Value = Fraction(0)) -> Fraction:
    """Halves go away from zero, as at school."""
    scale = Fraction(10) ** _whole(places, 100)
    return (1 if value > 0 else -1) * math.floor(abs(_settled(value)) * scale + Fraction(1, 2)) / scale


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "abs": abs,
    "root": lambda x, index: power(x, over(Fraction(1), index)),
    "exp": lambda x: power(E, x),
    "ln": _ln,
    "log": lambda x, base=Fraction(10): _ln(x) / _ln(base),
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: _sin(x) / _cos(x),
    "sec": lambda x: 1 / _cos(x),
    "csc": lambda x: 1 / _sin(x),
    "cot": lambda x: _cos(x) / _sin(x),
    "arcsin": _arcsin,
    "arccos": _arccos,
    "arctan": _arctan,
    "arcsec": lambda x: _arccos(1 / x),
    "arccsc": lambda x: _arcsin(1 / x),
    "arccot": lambda x: _arctan(1 / x),
    "sinh": lambda x: _hyperbolic(x, -1),
    "cosh": lambda x: _hyperbolic(x, 1),
    "tanh": lambda x: _hyperbolic(x, -1) / _hyperbolic(x, 1),
    "degrees": lambda x: decimal(x) * PI / 180,
    "percent": lambda x: x / 100,
    "factorial": lambda n: Fraction(math.factorial(_whole(n, 400))),
    "binom": lambda n, k: Fraction(math.comb(_whole(n, 3000), _whole(k, 3000))),
    "floor": lambda x: Fraction(math.floor(_settled(x))),
    "ceil": lambda x: Fraction(math.ceil(_settled(x))),
    "round": _rounded,
    "mod": lambda a, b: _settled(a) % _settled(b),
    "min": min,
    "max": max,
    "gcd": lambda *values: Fraction(math.gcd(*map(_whole, values))),
    "lcm": lambda *values: Fraction(math.lcm(*map(_whole, values))),
}
