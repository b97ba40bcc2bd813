"""The numbers that a QTI item accepts, as answers with one tolerance."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, InvalidOperation

from notions.course.question import Choice
from notions.errors import Refused

_TIDY = Context(prec=14)  # exporters work out bounds in binary, and write 9.180000000000001


@dataclass(frozen=True)
class Range:
    low: Decimal
    high: Decimal
    feedback: str = ""


def number(text: str | None) -> Decimal:
    """QTI's numbers have a decimal point in every language."""
    text = (text or "").strip()
    try:
        value = Decimal(text)
    except InvalidOperation:
        value = Decimal("NaN")
    if not value.is_finite() or abs(value.adjusted()) > 50 or len(text) > 60:
        raise Refused(f"its scoring has “{text[:40]}” where a number should be.")
    return value


def numeric_key(ranges: Sequence[Range], notes: list[str]) -> tuple[tuple[Choice, ...], float]:
    """The answers and their tolerance. A range inside another adds nothing."""
    outer: list[Range] = []
    for each in sorted(ranges, key=lambda each: (each.low, -each.high)):
        if each.low > each.high:
            raise Refused(f"it accepts the numbers from {each.low} up to {each.high}, and there are none.")
        if not outer or each.high > outer[-1].high:
            outer.append(each)
    margins = {(_tidy(each.high) - _tidy(each.low)) / 2 for each in outer}
    if len(margins) > 1:
        notes.append(f"Its answers had different tolerances. All now have the narrowest, {min(margins).normalize():f}.")
    middles = ((each.low if each.low == each.high else _tidy((each.low + each.high) / 2), each) for each in outer)
    choices = tuple(Choice(f"{middle.normalize():f}", True, each.feedback) for middle, each in middles)
    return choices, float(min(margins, default=0))


def _tidy(value: Decimal) -> Decimal:
    return _TIDY.plus(value)
