"""A question's variables, one to a line or split by semicolons.

a = -9 to 9 except 0
price = 1.5 to 4 step 0.25
shape, sides = one of ("pentagon", 5), ("hexagon", 6)
total = a * price
where total > 0
20 variants
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from notions.errors import Refused
from notions.formats.variants.formulas import Formula, Values, read_formula
from notions.maths.evaluation import Undefined, Value
from notions.maths.tokens import FUNCTIONS

USUAL_VARIANTS, MOST_VARIANTS = 10, 50
LONGEST_VARIABLES = 5000

_STATEMENT = re.compile(r'(?:"[^"\n]*"|[^;\n])+')
_NAME = re.compile(r"[^\W\d_]\w{0,29}")
_RANGE = re.compile(r"(.+?) to (.+?)(?: step (.+?))?(?: except (.+))?")
_TAKEN = {*FUNCTIONS, "pi", "to", "step", "except", "where", "as", "and", "or"}

Row = tuple[Formula | str, ...]


@dataclass(frozen=True)
class _Range:
    low: Formula
    high: Formula
    step: Formula
    excepted: tuple[Formula, ...]

    def draw(self, values: Values, share: float) -> tuple[Value | str, ...] | None:
        low, high, step = (Fraction(each.value(values)) for each in (self.low, self.high, self.step))
        if step <= 0 or high < low:
            raise Undefined("A range must go upwards, by a step above zero.")
        value = low + step * math.floor(Fraction(share) * ((high - low) // step + 1))
        return None if any(value == each.value(values) for each in self.excepted) else (value,)


@dataclass(frozen=True)
class _Rows:
    rows: tuple[Row, ...]

    def draw(self, values: Values, share: float) -> tuple[Value | str, ...]:
        row = self.rows[int(share * len(self.rows))]
        return tuple(each if isinstance(each, str) else each.value(values) for each in row)


class Variables:
    """Raises `Refused` for a line that it cannot read."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_VARIABLES:
            raise Refused(f"they are longer than {LONGEST_VARIABLES:,} characters.")
        self.count, self.cost = USUAL_VARIANTS, 1
        self.numbers, self.words, self.drawn = list[str](), list[str](), list[str]()
        self._steps: list[tuple[list[str], _Range | _Rows | Formula]] = []  # a condition names no variable
        for statement in filter(None, (" ".join(each.split()) for each in _STATEMENT.findall(text))):
            self._read(statement)
        if not self.drawn:
            raise Refused("none of them varies. Give one a range, as in “a = 2 to 9”, or a list: “a = one of 2, 5”.")

    def draw(self, random: Callable[[], float]) -> Values | None:
        """None if a condition fails. Raises `Undefined`."""
        values: dict[str, Value | str] = {}
        for names, rule in self._steps:
            if not isinstance(rule, Formula):
                if (row := rule.draw(values, random())) is None:
                    return None
                values.update(zip(names, row, strict=True))
            elif names:
                values[names[0]] = rule.value(values)
            elif not rule.holds(values):
                return None
        return values

    def _read(self, statement: str) -> None:
        if counted := re.fullmatch(r"(\d{1,9}) variants", statement):
            if not 2 <= int(counted[1]) <= MOST_VARIANTS:
                raise Refused(f"a question has from 2 to {MOST_VARIANTS} variants.")
            self.count = int(counted[1])
            return
        if statement.startswith("where "):
            self._steps.append(([], self._formula(statement.removeprefix("where "), condition=True)))
            return
        left, _, right = map(str.strip, statement.partition("="))
        names = [name.strip() for name in left.split(",")]
        if not right or not all(map(_NAME.fullmatch, names)):
            raise Refused(f"“{statement[:60]}” is not like “a = 2 to 9”, “b = 2a + 1” or “where a > b”.")
        rule = self._rule(right, names)
        self._steps.append((names, rule))
        for column, name in enumerate(names):
            if name.lower() in _TAKEN or name in self.numbers + self.words:
                raise Refused(f"the name “{name}” is taken. Choose another.")
            is_word = isinstance(rule, _Rows) and any(isinstance(row[column], str) for row in rule.rows)
            (self.words if is_word else self.numbers).append(name)
        self.drawn += [] if isinstance(rule, Formula) else names

    def _rule(self, text: str, names: list[str]) -> _Range | _Rows | Formula:
        if text.startswith("one of "):
            return _Rows(tuple(self._row(item, len(names)) for item in _items(text.removeprefix("one of "))))
        if len(names) > 1:
            raise Refused("variables that go together need a list of rows, as in “a, b = one of (3, 4), (5, 12)”.")
        if not (ends := _RANGE.fullmatch(text)):
            return self._formula(text)
        low, high, step = (self._formula(each or "1") for each in ends.groups()[:3])
        return _Range(low, high, step, tuple(map(self._formula, _items(ends[4]) if ends[4] else ())))

    def _row(self, item: str, width: int) -> Row:
        cells = _items(item[1:-1]) if width > 1 and item[:1] + item[-1:] == "()" else [item]
        if len(cells) != width:
            raise Refused(f"“{item[:60]}” must give {width} values, in brackets.")
        return tuple(cell[1:-1] if re.fullmatch('"[^"]*"', cell) else self._formula(cell) for cell in cells)

    def _formula(self, text: str, *, condition: bool = False) -> Formula:
        formula = read_formula(text, self.numbers, self.words, condition=condition)
        self.cost += formula.cost
        return formula


def is_free_name(name: str) -> bool:
    """Whether another program's name for a variable can be kept."""
    return bool(re.fullmatch("[A-Za-z][A-Za-z0-9]{0,29}", name)) and name.lower() not in {*_TAKEN, "e", "tolerance"}


def listed(names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Variables that take these sets of values, or the first of them."""
    kept = [f"({', '.join(row)})" if names[1:] else row[0] for row in rows[: 2 * USUAL_VARIANTS]]
    return f"{', '.join(names)} = one of {', '.join(kept)}\n{len(kept)} variants"


def _items(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotation marks."""
    items, depth = [""], 0
    for piece in re.findall(r'"[^"]*"|.', text):
        depth += (piece == "(") - (piece == ")")
        if piece == "," and not depth:
            items.append("")
        else:
            items[-1] += piece
    return [item.strip() for item in items]
