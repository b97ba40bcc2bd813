"""A number in writing: in words' company, in LaTeX, or as the key of a typed question."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Literal

from notions.course.richtext import NO_BREAK_SPACE
from notions.maths.evaluation import Undefined, Value

Setting = Literal["text", "latex", "key"]

_LONGEST_EXACT = 12  # decimal places, beyond which a number is written as a fraction
_LARGEST = 10**40
_DIGITS = Context(prec=120, rounding=ROUND_HALF_UP)


def numeral(value: Value, setting: Setting, mark: str = ".", style: str = "", digits: int = 0) -> str:
    """`style` is fraction, mixed, decimal, or so many `digits` of places or figures. A key always has a point."""
    exact = Fraction(value)
    if exact.denominator == 1 and not style and -10_000 < exact.numerator < 10_000:
        return str(exact.numerator).replace("-", minus(setting))
    if exact and not Fraction(1, _LARGEST) < abs(exact) < _LARGEST:
        raise Undefined("A number is too long to write out.")
    size = abs(exact)
    if not isinstance(value, Decimal) and (style in ("fraction", "mixed") or not (style or _ends(size))):
        written = _fraction(size, setting, mixed=style == "mixed" and setting != "key")
    else:
        written = _spelt(_rounded(size, style, digits), setting, mark)
    return minus(setting) + written if exact < 0 and any(digit in written for digit in "123456789") else written


def minus(setting: Setting) -> str:
    return "−" if setting == "text" else "-"


def _ends(size: Fraction) -> bool:
    """Whether it is a short decimal. Zeros after the point do not count."""
    zeros = max(0, len(str(size.denominator)) - len(str(size.numerator)))
    return pow(10, _LONGEST_EXACT + zeros, size.denominator) == 0


def _fraction(size: Fraction, setting: Setting, *, mixed: bool) -> str:
    top, bottom = size.as_integer_ratio()
    if bottom == 1:
        return str(top)
    whole, top = divmod(top, bottom) if mixed else (0, top)
    if setting == "latex":
        return rf"{whole or ''}\frac{{{top}}}{{{bottom}}}"
    return f"{whole}{NO_BREAK_SPACE}{top}/{bottom}" if whole else f"{top}/{bottom}"


def _rounded(size: Fraction, style: str, digits: int) -> str:
    """With no `style` of its own, a decimal that does not end keeps six figures, or four places if that is more."""
    number = Context(prec=45).divide(Decimal(size.numerator), size.denominator)

    def to(places: int) -> Decimal:
        return _DIGITS.quantize(number, Decimal(1).scaleb(-places))

    if style == "places":
        return f"{to(digits):f}"
    if style == "figures":
        # Twice, since 9.99 to two figures gains a digit before the point.
        return f"{to(digits - 1 - to(digits - 1 - number.adjusted()).adjusted()):f}"
    return f"{_DIGITS.normalize(number if _ends(size) else to(max(4, 5 - number.adjusted()))):f}"


def _spelt(digits: str, setting: Setting, mark: str) -> str:
    if setting == "key":
        return digits
    whole, _, part = digits.partition(".")
    if len(whole) > 4:
        whole = f"{int(whole):,}".replace(",", r"\," if setting == "latex" else NO_BREAK_SPACE)
    return whole + (part and ("{,}" if (setting, mark) == ("latex", ",") else mark) + part)
