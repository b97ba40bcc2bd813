"""A formula as MathML for a page. Of what the converter wrote, only the attributes that shape maths are kept."""

import re
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element, tostring

from notions.formats.text.latex_source import FormulaError
from notions.formats.text.mathml import TEXT_SIGNS, is_variable, read_latex

LONG_FORMULA = 14  # pieces side by side; a browser never wraps inside a <math>

# \href, \class and their like put an author's words into other attributes.
_SHAPING = {
    *("accent", "accentunder", "columnalign", "displaystyle", "fence", "form", "largeop", "linebreak"),
    *("linethickness", "mathvariant", "maxsize", "minsize", "movablelimits", "notation", "scriptlevel", "stretchy"),
}
_PLAIN_VALUE = re.compile(r"[a-z -]+|[0-3](\.\d+)?(em)?")
_BREAKS = set("=≠<>≤≥≈⇒⇔+−×÷")
_ROWS = {"mrow", "mstyle", "mtd", "msqrt", "menclose", "mpadded"}
_BARS = {"|", "‖"}
_BRACKETS = set("()[]{}|")
_ENDING_A_TERM = set(")}⟩⌋⌉!′″°%…⋯")


def formula_html(latex: str, *, display: bool) -> str:
    """A formula that cannot be read is shown as it was typed."""
    try:
        row = read_latex(latex)
    except FormulaError:
        return f"<code>${escape(latex)}$</code>"
    _clean(row)
    lines = ["<wbr>".join(map(_math, _runs(line))) for line in _lines(row)]
    return f'<span class="formula{" apart" if display else ""}" dir="ltr">{"<br>".join(lines)}</span>'


def _clean(element: Element) -> None:
    width = element.get("width", "0")
    element.attrib = {k: v for k, v in element.attrib.items() if k in _SHAPING and _PLAIN_VALUE.fullmatch(v)}
    if element.tag == "mspace" and not width.startswith(("-", "negative")):
        element.set("width", "0.17em" if width.startswith("0") else "1em")  # the phone's two spaces
    if element.tag in ("mover", "munder") and len(element) == 2 and element[1].text == "―":
        element.set("class", "barred")
    if element.tag == "mi" and len(element.text or "") > 1:
        element.set("class", "function")
    if is_variable(element):
        element.set("class", "variable")
    if element.tag == "mo" and _is_lettered(element):
        element.set("class", "lettered")
    for child in element:
        _clean(child)
    if element.tag in _ROWS:
        _mark_signs(element)


def _is_lettered(sign: Element) -> bool:
    """Whether it can do without the maths font, which alone has tall brackets and large operators."""
    text = sign.text or ""
    return text in TEXT_SIGNS or text.isalpha() or (text in _BRACKETS and sign.get("stretchy") == "false")


def _mark_signs(row: Element) -> None:
    """A browser spaces the minus of (−3, 2) like a subtraction, unless it is told that no term comes before it."""
    follows_a_term, bars = False, 0
    are_paired = sum(piece.text in _BARS for piece in row) % 2 == 0
    for piece in row:
        text = piece.text or ""
        if piece.tag == "mo" and text in ("−", "+", "±", "∓") and not follows_a_term:
            piece.set("form", "prefix")
        if text in _BARS:
            bars += 1
            follows_a_term = bars % 2 == 0
            if are_paired:  # unlike the bar of P(A | B)
                piece.set("form", "postfix" if follows_a_term else "prefix")
        elif piece.tag == "mo" and text != "]":  # which opens the interval ]−1; 2[, and else follows a term
            follows_a_term = text in _ENDING_A_TERM
        elif piece.tag not in ("mo", "mspace"):
            follows_a_term = text != ";" and piece.get("class") != "function"


def _lines(row: Element) -> list[list[Element]]:
    lines: list[list[Element]] = [[]]
    for piece in row:
        if piece.get("linebreak") == "newline":
            lines.append([])
        else:
            lines[-1].append(piece)
    return lines


def _runs(line: list[Element]) -> Iterator[list[Element]]:
    """A long line, cut after each sign that stands between two terms."""
    run: list[Element] = []
    for piece in line:
        follows_a_term = bool(run) and (run[-1].tag != "mo" or run[-1].text == ")") and piece.get("form") != "prefix"
        run.append(piece)
        if len(line) > LONG_FORMULA and follows_a_term and piece.tag == "mo" and piece.text in _BREAKS:
            piece.set("form", "infix")
            yield run
            run = []
    if run:
        yield run


def _math(pieces: list[Element]) -> str:
    math = Element("math", displaystyle="true")  # fractions at full size, as on the phone
    math.extend(pieces)
    return tostring(math, encoding="unicode", short_empty_elements=False)
