"""Moodle's calculated questions, whose wildcards become variables and whose PHP formulas become Cinq's."""

import ast
import re
from dataclasses import dataclass, field
from html import unescape
from xml.etree.ElementTree import Element

from notions.course.question import Choice
from notions.errors import Refused
from notions.formats.banks import moodle_rules
from notions.formats.variants.making import TOLERANCE
from notions.formats.variants.variables import is_free_name, listed

_EMBEDDED = r"\{=(?P<formula>(?>[^{}]|\{[^{}]+})*+)}"
_WILDCARD = r"\{(?P<name>[^{}=]+)}"
_PLACE = re.compile("\ue004([0-9]+)\ue005")  # characters for private use, which Markdown leaves alone
_LONGEST_FORMULA = 400
# PHP's functions by their number of inputs. Each input is already in brackets where it needs them.
_FUNCTIONS = {
    **{
        (name, 1): f"{name}({{}})"
        for name in ["abs", "acos", "asin", "atan", "ceil", "cos", "cosh", "exp", "floor", "round", "sin", "sinh"]
    },
    **{(name, 1): f"{name}({{}})" for name in ("sqrt", "tan", "tanh")},
    **{(name, n): f"{name}({', '.join(['{}'] * n)})" for name in ("min", "max") for n in range(2, 10)},
    ("pi", 0): "pi",
    ("log", 1): "ln({})",
    ("log10", 1): "log({})",
    ("deg2rad", 1): "({} * pi / 180)",
    ("rad2deg", 1): "({} * 180 / pi)",
    ("log", 2): "(ln({}) / ln({}))",
    ("pow", 2): "({}^{})",
    ("round", 2): "round({}, {})",
}
_OPERATORS = {ast.Add: " + ", ast.Sub: " - ", ast.Mult: " * ", ast.Div: " / ", ast.Pow: "^"}


@dataclass
class CalculatedTexts(moodle_rules.Texts):
    """Reads `{a}` and `{=…}` in a question's texts as <<formulas>>, and gathers its `variables`."""

    names: dict[str, str] = field(default_factory=dict)  # Cinq's, by Moodle's
    variables: str = ""
    style: str = "as decimal"  # of a formula in a text

    def read_datasets(self, node: Element) -> None:
        """Students get the sets of values that the author listed, as in Moodle. Without those, the ranges are used."""
        sets = {_said(each, "name"): each for each in node.iter("dataset_definition")}
        if not sets:
            raise Refused("it is a calculated question, but the file has no values for its wildcards.")
        for number, name in enumerate(sets, 1):
            self.names[name] = name if is_free_name(name) and not name.startswith("wild") else f"wild{number}"
        rows = list(dict.fromkeys(zip(*map(_items, sets.values()), strict=False)))
        if len(rows) > 1:
            self.variables = listed(list(self.names.values()), rows)
        else:
            self.variables = "\n".join(f"{self.names[name]} = {_range(each)}" for name, each in sets.items())
            self.notes.append("It lists too few sets of values, so they are drawn from its ranges.")

    def keys(self, node: Element, answers: list[moodle_rules.MarkedAnswer]) -> tuple[Choice, ...]:
        """Moodle marks by the unrounded value. With no tolerance, the key is rounded as Moodle shows it."""
        keys, margins = [], []
        parts = dict(zip(map(id, answers), node.findall("answer"), strict=True))
        for answer in moodle_rules.full_marks(answers, self.notes):
            part, formula = parts[id(answer)], self._formula(answer.text)
            margin = _number(answer.tolerance or "0").lstrip("-")
            keys.append(
                Choice(f"<<{formula} {'as decimal' if float(margin) else rounding(part)}>>", True, answer.feedback)
            )
            kind = part.findtext("tolerancetype", "").strip()
            margins.append(margin if kind == "2" else f"{margin} * abs({formula})")
            self.notes += ["Its geometric tolerance is now a relative one."] * (kind == "3")
        if margins:
            self.variables += f"\n{TOLERANCE} = " + (f"min({', '.join(margins)})" if margins[1:] else margins[0])
        return tuple(keys)

    def _read(self, text: str, format: str, *, is_feedback: bool) -> str:
        holes: list[str] = []

        def set_aside(found: re.Match[str]) -> str:
            if found["formula"] is None and found["name"] not in self.names:
                return found[0]
            holes.append(self.names.get(found["name"]) or f"{self._formula(found['formula'])} {self.style}")
            return f"\ue004{len(holes) - 1}\ue005"

        marked = re.sub(f"{_EMBEDDED}|{_WILDCARD}", set_aside, _PLACE.sub("", text))
        read = super()._read(marked, format, is_feedback=is_feedback)
        return _PLACE.sub(lambda place: "".join(f"<<{hole}>>" for hole in holes[int(place[1]) :][:1]), read)

    def _formula(self, php: str) -> str:
        """Python's parser reads the arithmetic that the two languages share. Nothing is run."""
        places = {name: f"_{place}" for place, name in enumerate(self.names)}
        source = re.sub(_WILDCARD, lambda found: places.get(found["name"], found[0]), " ".join(unescape(php).split()))
        try:
            if len(source) > _LONGEST_FORMULA:
                raise ValueError
            written = self._written(ast.parse(source.lower(), mode="eval").body)
        except (SyntaxError, ValueError, KeyError, RecursionError):
            raise Refused(f"Cinq cannot work out its formula “{php.strip()[:60]}”.") from None
        return written[1:-1] if written.startswith("(") else written

    def _written(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(int() | float() as number):
                return _number(repr(number)) if "e" not in repr(number) else f"({number!r})"
            case ast.Name(name):
                return {f"_{place}": own for place, own in enumerate(self.names.values())}[name]
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return f"(-{self._written(operand)})" if isinstance(sign, ast.USub) else self._written(operand)
            case ast.BinOp(left, operator, right):
                return f"({self._written(left)}{_OPERATORS[type(operator)]}{self._written(right)})"
            case ast.Call(ast.Name(name), inputs, []):
                return _FUNCTIONS[name, len(inputs)].format(*map(self._written, inputs))
        raise ValueError


def rounding(answer: Element) -> str:
    digits = answer.findtext("correctanswerlength", "").strip()
    counted = "figures" if answer.findtext("correctanswerformat", "").strip() == "2" else "places"
    return f"to {digits} {counted}" if re.fullmatch("[0-9]", digits) else "as decimal"


def _items(definition: Element) -> list[str]:
    items = sorted(definition.iter("dataset_item"), key=lambda item: float(_number(_said(item, "number") or "0")))
    return [_number(_said(item, "value")) for item in items]


def _range(definition: Element) -> str:
    low, high = (_number(_said(definition, end)) for end in ("minimum", "maximum"))
    places = _said(definition, "decimals")
    return f"{low} to {high} step 1/10^{places if re.fullmatch('[0-9]', places) else 0}"


def _said(node: Element, tag: str) -> str:
    return (node.findtext(f"{tag}/text") or node.findtext(tag) or "").strip()


def _number(text: str) -> str:
    return moodle_rules.number_of(text, "en")
