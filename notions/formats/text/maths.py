"""LaTeX formulas as spans: styled text where they fit on a line, and pictures of the stacked parts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from notions.course.richtext import NO_BREAK_SPACE, THIN_SPACE, Script, Span, line_text
from notions.formats.text.latex_source import FormulaError
from notions.formats.text.mathml import is_variable, read_latex
from notions.formats.text.maths_pictures import outline

SHORT_FORMULA = 9  # signs; x = −12 is never cut
SHORT_SIDE = 16  # signs; a chain of equalities is cut at its equals signs if it can be

_LEAVES = ("mi", "mn", "mo", "mtext")
_ROWS = ("mrow", "mstyle")
_SCRIPTS: dict[str, Script] = {"msup": "sup", "msub": "sub"}
_RAISED_SIGNS = {"∘": "°", "°": "°", "′": "′", "′′": "′′", "″": "″"}

# In a formula with only these commands, a digit is something to draw, never a size or a character's number.
_ARITHMETIC = re.compile(
    r"\\(?:[dt]?frac|sqrt|times|div|cdot|pm|leq?|geq?|neq?|approx|left|right|pi|circ|sin|cos|tan|log|ln)(?![a-zA-Z])"
)
_FEW_SIGNS = re.compile(r"(?>[{} ]*+[^\\&{} ]){1,24}+[{} ]*")  # too few to come near the widest picture
_ALIKE_DIGITS = str.maketrans("0123456789", "8" * 10)


class _Role(Enum):
    """The role of a piece of a formula, which decides the space around it, as in TeX."""

    OPERAND = auto()
    FUNCTION = auto()
    OPERATOR = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    COMMA = auto()
    SPACE = auto()


_ROLES = {
    **dict.fromkeys("+−×÷·⋅∙∗∘±∓∪∩∖∧∨⊕⊗", _Role.OPERATOR),
    **dict.fromkeys("=≠<>≤≥⩽⩾≮≯≪≫≈≃≅≡≢∼∝:∈∉∋⊂⊃⊆⊇⊄∥∦⊥⟂∣→←↔↦⇒⇐⇔⟶⟹⟸⟺⇌⇋⇄", _Role.RELATION),
    **dict.fromkeys("([{⟨⌊⌈", _Role.OPEN),
    **dict.fromkeys(")]}⟩⌋⌉", _Role.CLOSE),
    **dict.fromkeys(",;", _Role.COMMA),
}


@dataclass(frozen=True)
class _Atom:
    spans: tuple[Span, ...]
    role: _Role = _Role.OPERAND

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@lru_cache(maxsize=8192)
def formula_spans(latex: str) -> tuple[Span, ...]:
    """The formula for a line of text. Each `Span.formula` is MathML that `draw` accepts."""
    try:
        spans = _spaced(_atoms(read_latex(latex)))
        for span in spans:
            if span.formula:
                outline(span.formula)
    except (FormulaError, RecursionError) as error:
        cause = "it is nested too deep" if isinstance(error, RecursionError) else error
        shown = " ".join(latex.split())
        shown = shown if len(shown) <= 60 else f"{shown[:60]}…"
        raise FormulaError(f"the formula ${shown}$ cannot be drawn: {cause}") from error
    return spans


def check_formula(latex: str) -> None:
    """Raises as `formula_spans` does. Formulas that differ only in their digits share one cached layout."""
    if _FEW_SIGNS.fullmatch(_ARITHMETIC.sub("x", latex)):
        with suppress(FormulaError):
            formula_spans(latex.translate(_ALIKE_DIGITS))
            return
    formula_spans(latex)


def _atoms(element: Element) -> list[_Atom]:
    if element.tag in _LEAVES and max(element.text or " ") <= "\uffff":
        return [_leaf(element)] if element.text else []
    if element.tag == "mspace":
        return [_space(element)]
    if element.tag in _ROWS:
        atoms = [atom for child in element for atom in _atoms(child)]
        has_tall_brackets = any(child.get("stretchy") == "true" for child in element)
        if not (has_tall_brackets and any(span.formula for atom in atoms for span in atom.spans)):
            return atoms
    if element.tag in _SCRIPTS and (scripted := _scripted(element)):
        return scripted
    return [_Atom((Span(_linear(element), formula=tostring(element, encoding="unicode")),))]


def _leaf(element: Element) -> _Atom:
    text, variant = element.text or "", element.get("mathvariant", "")
    span = Span(text, bold="bold" in variant, italic=is_variable(element) or "italic" in variant)
    if element.tag == "mtext":
        # Words may wrap, but a unit stays with its number.
        words = text[0] + text[1:].replace(NO_BREAK_SPACE, " ")
        return _Atom((replace(span, text=words),), _Role.SPACE if text[-1].isspace() else _Role.OPERAND)
    if len(text) > 1 and text.isalpha():
        return _Atom((span,), _Role.FUNCTION)
    return _Atom((span,), _Role.OPERAND if element.tag == "mn" else _ROLES.get(text, _Role.OPERAND))


def _space(element: Element) -> _Atom:
    width = element.get("width", "0")
    if element.get("linebreak") == "newline":
        text = "\n"
    elif width.startswith(("-", "negative")):
        text = ""
    else:
        text = THIN_SPACE if width.startswith("0") else "   "
    return _Atom((Span(text),), _Role.SPACE)


def _scripted(element: Element) -> list[_Atom]:
    """A power or an index as raised or lowered text; nothing if either part is itself stacked."""
    base, script = _atoms(element[0]) or [_Atom(())], _atoms(element[1])
    small = [span for atom in script for span in atom.spans]
    if any(span.formula or span.script for span in small) or any(span.formula for span in base[-1].spans):
        return []
    if element.tag == "msup" and (sign := _RAISED_SIGNS.get("".join(span.text for span in small))):
        small = [Span(sign)]
    else:
        small = [replace(span, script=_SCRIPTS[element.tag]) for span in small]
    return [*base[:-1], replace(base[-1], spans=(*base[-1].spans, *small))]


def _in_context(atoms: list[_Atom]) -> Iterator[_Atom]:
    """Settle the roles that depend on what came before: the sign of −3, and the bars of |x|."""
    before, inside_bars = _Role.OPEN, False
    for atom in atoms:
        role = atom.role
        if atom.text.startswith("|"):
            role, inside_bars = _Role.CLOSE if inside_bars else _Role.OPEN, not inside_bars
        elif role is _Role.OPERATOR and before not in (_Role.OPERAND, _Role.CLOSE):
            role = _Role.OPERAND
        if atom.text != THIN_SPACE:
            before = role
        yield replace(atom, role=role)


def _spaced(atoms: list[_Atom]) -> tuple[Span, ...]:
    """The atoms with the spaces between them; only an ordinary space lets the line wrap."""
    atoms = list(_in_context(atoms))
    breaks = _break_roles(atoms)
    spans = list(atoms[0].spans) if atoms else []
    brackets = 0
    for left, right in pairwise(atoms):
        brackets += (left.text == "(") - left.text.startswith(")")
        gap = _gap(left, right)
        if gap == NO_BREAK_SPACE and left.role in breaks and (brackets <= 0 or len(atoms) > 2 * SHORT_SIDE):
            gap = " "
        spans += [Span(gap), *right.spans]
    return tuple(span for span in spans if span.text or span.formula)


def _break_roles(atoms: list[_Atom]) -> set[_Role]:
    if sum(len(atom.text) for atom in atoms) <= SHORT_FORMULA:
        return set()
    sides = "".join("\n" if atom.role is _Role.RELATION else atom.text for atom in atoms).split("\n")
    roles = {_Role.RELATION, _Role.COMMA}
    return roles if max(map(len, sides)) <= SHORT_SIDE else roles | {_Role.OPERATOR}


def _gap(left: _Atom, right: _Atom) -> str:
    roles = (left.role, right.role)
    if left.text[-1:].isspace() or right.text[:1].isspace() or left.role is _Role.OPEN:
        return ""
    if right.role in (_Role.CLOSE, _Role.COMMA) or roles == (_Role.RELATION, _Role.RELATION):
        return ""
    if _Role.RELATION in roles or _Role.OPERATOR in roles or left.role is _Role.COMMA:
        return NO_BREAK_SPACE
    if right.role is _Role.FUNCTION or (left.role is _Role.FUNCTION and right.role is not _Role.OPEN):
        return THIN_SPACE
    is_mixed_number = left.text.isdigit() and any(span.formula.startswith("<mfrac") for span in right.spans)
    return THIN_SPACE if is_mixed_number else ""


def _linear(element: Element) -> str:
    """A stacked formula on one line, for search and for reading aloud: (x + 1)/2."""
    if element.tag in _LEAVES:
        return element.text or ""
    parts = [_reading(child) for child in element]
    match element.tag, parts:
        case "mfrac", [top, bottom]:
            return f"{_bracketed(top)}/{_bracketed(bottom)}"
        case "msqrt", _:
            return f"√{_bracketed(''.join(parts))}"
        case "mroot", [radicand, index]:
            return f"{_bracketed(radicand)}^(1/{_bracketed(index)})"
        case "msup", [base, power]:
            return f"{base}^{_bracketed(power)}"
        case "munder", [underlined, "―"]:
            return underlined.strip()
        case "msub" | "munder", [base, index]:
            return f"{base}_{_bracketed(index)}"
        case "msubsup" | "munderover", [base, index, power]:
            return f"{base}_{_bracketed(index)}^{_bracketed(power)}"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
        case _:
            return "".join(parts)


def _reading(element: Element) -> str:
    if element.tag in (*_ROWS, "mtd"):
        return line_text(_spaced([atom for child in element for atom in _atoms(child)]))
    return _linear(element)


def _bracketed(text: str) -> str:
    return text if len(text) == 1 or text.replace(".", "").isdigit() else f"({text})"
