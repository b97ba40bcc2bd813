"""A text with <<formulas>> in it, filled in as a person would write it: x − 3 and not 1x + −3."""

import re
from dataclasses import dataclass
from decimal import Decimal

from notions.errors import Refused
from notions.formats.variants.formulas import Formula, Values, read_formula
from notions.formats.variants.numerals import Setting, minus, numeral
from notions.formats.variants.variables import Variables

HOLE = re.compile(r"<<(?!<)([^<>\n]{1,500})>>")

_STYLE = re.compile(r"(.*?)(?: as (fraction|mixed|decimal)| to (\d{1,2}) (place|figure)s?)?")
_MATHS = re.compile(r"\\.|\$\$.+?\$\$|\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$(?!\d)", re.DOTALL)
_NEAR = 24  # characters before a number that can bear on how it is written

_SIGN = re.compile(r"([-+−])(\s*)$")
_SIGN_IN_TEXT = re.compile(r"(\+|−)(\s*)$")  # a hyphen may be a dash, or a list's
_OPENING = re.compile(r"(?:^|[=<>≤≥≈({\[,;:$]|\\(?:[lg]eq?|neq?|approx)|[^\W\d]{3} )\s*$")
_TIMES = re.compile(r"(?:\\times|\\div|\\cdot|[×÷·])\s*$")
_TIGHT = re.compile(r"(?:[*/]\s*|(?<![\\a-zA-Z])[a-zA-Z]|[\d)])$")
_FACTOR = re.compile(r"[a-zA-Z(√π]|\\(?:sqrt|pi|left\(|sin|cos|tan)")
_LETTER_AND_SIGN = re.compile(r"(?<=[a-zA-Z])(\^\d|[²³])?\s*[-+]\s*$")
_TERM_END = re.compile(r"\s*(?:$|[-+=<>)$]|\\[lg]e)")
_LETTER_POWER = re.compile(r"(?<=[a-zA-Z])\^(\{?)$")


class Awkward(Refused):
    """These values would not read well, so others are drawn."""


@dataclass(frozen=True)
class Hole:
    formula: Formula | str  # or the name of a variable that holds words
    setting: Setting
    style: str
    digits: int


class Template:
    """`key_of` is the kind of the question that it is a typed key of, if it is one. Raises `Refused`."""

    def __init__(self, text: str, variables: Variables, mark: str, key_of: str = "") -> None:
        self.mark, self._key_of = mark, key_of
        self.between: list[str] = HOLE.split(text)[::2]
        masked = HOLE.sub(lambda hole: "0" * len(hole[0]), text)
        maths = [found.span() for found in _MATHS.finditer(masked) if found[0][0] == "$"]
        self.holes = []
        for found in HOLE.finditer(text):
            setting: Setting = "latex" if any(start < found.start() < end for start, end in maths) else "text"
            self.holes.append(_hole(found[1], variables, "key" if key_of not in ("", "short") else setting))
        self.cost = len(text) // 10 + sum(10 + getattr(hole.formula, "cost", 0) for hole in self.holes)

    def is_exact(self, values: Values) -> bool:
        """False if it rounds a number that its author did not ask to be rounded."""
        unstyled = (hole.formula for hole in self.holes if not hole.style)
        return not any(isinstance(each, Formula) and isinstance(each.value(values), Decimal) for each in unstyled)

    def fill(self, values: Values) -> str:
        """Raises `Undefined` or `Awkward`."""
        text = self.between[0]
        for hole, after in zip(self.holes, self.between[1:], strict=True):
            value = values[hole.formula] if isinstance(hole.formula, str) else hole.formula.value(values)
            if isinstance(value, str):
                text += value + after
                continue
            number = numeral(value, hole.setting, self.mark, hole.style, hole.digits)
            join = _in_text if hole.setting == "text" else _in_algebra
            if self._key_of == "numeric":
                text += number + after
            else:
                text = text[:-_NEAR] + join(text[-_NEAR:], number, after, hole.setting)
        return text


def _hole(text: str, variables: Variables, setting: Setting) -> Hole:
    parts = _STYLE.fullmatch(" ".join(text.split()))
    assert parts
    written, named, digits, counted = parts.groups()
    if counted == "figure" and not int(digits):
        raise Refused(f"“{text[:60]}” must keep at least one figure.")
    formula = written if written in variables.words else read_formula(written, variables.numbers, variables.words)
    return Hole(formula, setting, f"{counted}s" if counted else named or "", int(digits or 0))


def _in_text(before: str, number: str, after: str, setting: Setting) -> str:
    if number[0] == minus(setting):
        if _TIMES.search(before) or after[:1] in ("²", "³"):
            return f"{before}({number}){after}"
        before, number = _one_sign(before, number, _SIGN_IN_TEXT, setting)
    return before + number + after


def _in_algebra(before: str, number: str, after: str, setting: Setting) -> str:
    is_negative, is_fraction = number[0] == "-", "/" in number or "frac" in number
    if number == "1" and (power := _LETTER_POWER.search(before)) and (not power[1] or after[:1] == "}"):
        return before[: power.start()] + after[len(power[1]) :]
    if before.endswith(("^", "_")) and len(number) > 1:
        return f"{before}{{{number}}}{after}" if setting == "latex" else f"{before}({number}){after}"
    is_raised = after[:1] in ("^", "²", "³")
    if (is_negative and (is_raised or _TIMES.search(before) or _TIGHT.search(before))) or (
        is_fraction and (is_raised or (setting == "key" and _TIGHT.search(before)))
    ):
        opening, closing = (r"\left(", r"\right)") if "frac" in number else "()"
        return before + opening + number + closing + after
    if is_negative:
        before, number = _one_sign(before, number, _SIGN, setting)
    if _FACTOR.match(after) and not before.endswith(("^", "_", "/")):
        if number == "0":
            raise Awkward("A coefficient is 0.")
        number = number.removesuffix("1") if number in ("1", "-1") else number
    elif number == "0" and _TERM_END.match(after) and (term := _LETTER_AND_SIGN.search(before)):
        return before[: term.start()] + (term[1] or "") + after
    return before + number + after


def _one_sign(before: str, negative: str, signs: re.Pattern[str], setting: Setting) -> tuple[str, str]:
    """What comes before a negative number, and the number, with two signs in a row made one."""
    if not (sign := signs.search(before)):
        return before, negative
    earlier = before[: sign.start()]
    if sign[1] == "+":
        return earlier + minus(setting) + sign[2], negative[1:]
    return earlier if not sign[2] and _OPENING.search(earlier) else f"{earlier}+{sign[2]}", negative[1:]
