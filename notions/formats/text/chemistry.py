r"""What stands in mhchem's `\ce{…}`, as plain LaTeX."""

import re
from collections.abc import Iterator

from notions.formats.text.latex_source import FormulaError, Source

_ARROWS = {  # alone, and with words over or under it
    "<=>>": (r"\rightleftharpoons", r"\xrightleftharpoons"),
    "<<=>": (r"\leftrightharpoons", r"\xleftrightharpoons"),
    "<-->": (r"\rightleftarrows", r"\xtofrom"),
    "<=>": (r"\rightleftharpoons", r"\xrightleftharpoons"),
    "<->": (r"\leftrightarrow", r"\xleftrightarrow"),
    "->": (r"\rightarrow", r"\xrightarrow"),
    "<-": (r"\leftarrow", r"\xleftarrow"),
}
_ARROW = "|".join(_ARROWS)
_SIGNS = {"v": r"\,{\downarrow}", "(v)": r"\,{\downarrow}", "^": r"\,{\uparrow}", "(^)": r"\,{\uparrow}"}
_BONDS = {"-": "–", "1": "–", "=": "=", "2": "=", "#": "≡", "3": "≡"}
_END = rf"(?=\s|$|{_ARROW}|[)\],;]|\\\\|\([a-z]{{1,3}}\))"  # of a species, or the start of its state
_LONE_SIGN = r"(?:[-+=<>&]|\(?[v^]\)?(?=\s|$)|\\\\)"
_CHARGE = rf"(?:\++|-+){_END}"


def chemistry_latex(text: str) -> str:
    return "".join(_equation(Source(text.strip())))


def _equation(source: Source) -> Iterator[str]:
    follows_a_species = False
    while source:
        space = source.take(r"\s*")
        if arrow := source.take(_ARROW):
            piece, is_species = _arrow(arrow, source.option(), source.option()), False
        elif sign := source.take(_LONE_SIGN):
            piece, is_species = _SIGNS.get(sign, sign), False
        else:
            piece, is_species = "".join(_species(source)), True
        yield r"\," * bool(space and is_species and follows_a_species) + piece + " "
        follows_a_species = is_species


def _arrow(arrow: str, over: str, under: str) -> str:
    alone, stretched = _ARROWS[arrow]
    if not (over or under):
        return alone
    lower = f"[{{{chemistry_latex(under)}}}]" if under else ""
    return rf"\;{stretched}{lower}{{{chemistry_latex(over)}}}\;"


def _species(source: Source) -> Iterator[str]:
    """Such as 2H2O(l), up to the next space, arrow or plus between two species."""
    yield _amount(source)
    has_base = False
    while source and not source.is_at(rf"\s|{_ARROW}|&|\\\\"):
        if charge := has_base and source.take(_CHARGE):
            yield _raised(charge)
        elif source.take(r"\+"):
            yield "+" + _amount(source)
            has_base = False
        elif source.take(r"[*·]|\.(?=[\dA-Z])"):
            yield r"\text{·}" + _amount(source)
            has_base = False
        elif count := has_base and source.take(r"\d+"):
            yield f"_{{{count}}}"
        elif mark := source.take(r"[_^]"):
            yield _script(mark, source) if has_base else _isotope(mark, source)
        else:
            yield _part(source)
            has_base = True


def _amount(source: Source) -> str:
    if fraction := source.take(r"\d+/\d+|\(\d+/\d+\)"):
        top, bottom = fraction.strip("()").split("/")
        return rf"\frac{{{top}}}{{{bottom}}}\,"
    number = source.take(r"\d+(?:[.,]\d+)?|[nxyz](?= ?[A-Z])")
    return number + r"\," * bool(number and source.is_at(r"[A-Za-z(\[]"))


def _part(source: Source) -> str:
    if words := source.take(r"[^\W\d_]+|[()\[\]]"):
        return rf"\text{{{words}}}"
    if bond := source.take("[-=#]") or (source.take(r"\\bond(?![a-z])") and source.argument(r"\bond")):
        if bond not in _BONDS:
            raise FormulaError(f"the bond {bond} is unknown; write -, = or #")
        return rf"\text{{{_BONDS[bond]}}}"
    if maths := source.take(r"\$[^$]*\$"):
        return f"{{{maths[1:-1]}}}"
    if words := source.take(r"\{[^{}\\]+\}"):
        return rf"\text{words}"
    return source.groups() or source.token() + (source.groups() or " ")


def _script(mark: str, source: Source) -> str:
    text = source.take(r"\d*(?:\+|-(?!>))|\d+|[IVX]+" if mark == "^" else r"\d+") or source.argument(mark)
    return _raised(text) if mark == "^" else f"_{{{text.replace('$', '')}}}"


def _raised(text: str) -> str:
    """After any count, as chemists write SO₄²⁻."""
    if re.fullmatch(r"[-+.\w ]+", text):
        text = rf"\text{{{text.replace('-', '−').replace('.', '•')}}}"
    return f"{{}}^{{{text.replace('$', '')}}}"


def _isotope(mark: str, source: Source) -> str:
    """The mass number and the atomic number, whose last digits line up."""
    numbers = {mark: source.take(r"-?\d+") or source.argument(mark)}
    if other := source.take("_" if mark == "^" else r"\^"):
        numbers[other] = source.take(r"-?\d+") or source.argument(other)
    widest = max(map(len, numbers.values())) if all(map(str.isdigit, numbers.values())) else 0
    padded = {mark: r"\phantom{0}" * (widest - len(number)) + number for mark, number in numbers.items()}
    return "{}" + "".join(f"{mark}{{{number}}}" for mark, number in padded.items())
