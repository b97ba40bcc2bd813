"""LaTeX read into a tidy MathML tree, with the mistakes that the converter lets through refused."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from latex2mathml import commands
from latex2mathml.converter import convert_to_element

from notions.course.richtext import NO_BREAK_SPACE
from notions.formats.text.latex_source import FormulaError
from notions.formats.text.shorthands import plain_latex

MAX_LENGTH = 1000
MAX_DEPTH = 8  # of braces, \left and \begin inside one another
TEXT_SIGNS = frozenset("+−×÷=<>≤≥≠≈±·,.:%°!?$€£")  # set in the typeface of the words, as letters and digits are

_COMMAND_OR_BRACE = re.compile(r"\\[a-zA-Z]+|\\.|[{}]", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\begin\s*\{([^}]*)\}")
_ENTITY = re.compile(r"&#x([0-9A-Fa-f]+);")
_ESCAPE = re.compile(r"\\([%$&#_ ])")
# A macro can grow without bound, and the others would draw something that is not the formula.
_REFUSED = {r"\def", r"\newcommand", r"\renewcommand", r"\newenvironment", r"\DeclareMathOperator", r"\tag"}
_FENCES = set("()[]{}|‖")
_NOT_STROKE = "\u29f8"
_DIGIT_COMMA = "\ue000"  # carries the comma of 1,000 or 3,5 past the converter, which would space it
_SIGNS = str.maketrans({"-": "−", "*": "∗", "'": "′"})
_REWRITES = [
    (r"(?<!\\)%", r"\\%"),  # an author means per cent, not a comment
    (r"\\mathrm\{", r"\\mathrm {"),  # without the space, a single letter stays italic
    (r"\{,\}|(?<=\d),(?=\d)", _DIGIT_COMMA),
]


def read_latex(latex: str) -> Element:
    """The formula as an `mrow`, with real characters in place of entities."""
    if len(latex) > MAX_LENGTH:
        raise FormulaError(f"it is longer than {MAX_LENGTH} characters; split it")
    _check_source(latex)
    latex = plain_latex(latex)
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    for name in _ENVIRONMENT.findall(latex):
        if f"\\{name}" not in commands.MATRICES:
            raise FormulaError(f"the environment {name} is unknown")
    try:
        row = convert_to_element(latex, display="block")[0]
        _tidy(row)
    except FormulaError:
        raise
    except Exception as error:  # the converter's errors have no common base, and some are IndexError
        raise FormulaError(r"it is incomplete; check what follows each ^, _, \frac and \sqrt") from error
    return row


def is_variable(element: Element) -> bool:
    """A lone letter that is set in italics, which a Greek capital or ℝ is not."""
    text = element.text or ""
    is_a_letter = element.tag == "mi" and len(text) == 1 and text.isalpha()
    return is_a_letter and (text.isascii() or text.islower()) and not element.get("mathvariant")


def _check_source(latex: str) -> None:
    depth = 0
    for token in _COMMAND_OR_BRACE.findall(latex):
        depth += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        if token in _REFUSED:
            raise FormulaError(f"the command {token} is not supported")
        if depth > MAX_DEPTH:
            raise FormulaError(f"it is nested more than {MAX_DEPTH} deep")
        if depth < 0:
            break
    if depth:
        raise FormulaError(r"a {, \left or \begin does not match its }, \right or \end")


def _tidy(element: Element) -> None:
    # The phone gives the whole formula one colour.
    for attribute in ("mathcolor", "mathbackground", "style"):
        element.attrib.pop(attribute, None)
    if element.text:
        _tidy_text(element, element.text)
    for child in element:
        _tidy(child)
    if element.tag in ("mrow", "mstyle", "mtd"):
        _join_negations(element)
        _group_fences(element)
    elif element.tag in ("mfrac", "msup", "msub", "mroot") and len(element) != 2:
        raise FormulaError("a fraction, power or root lacks a part; put each part in braces { }")
    elif element.tag == "mfrac" and any(part.tag == "mrow" and len(part) == 0 for part in element):
        raise FormulaError(r"a fraction has an empty part; write \square for a blank")
    elif element.tag == "mtable":
        # ziamath measures from ink to ink, so its own gaps let rows with fractions touch.
        element.set("rowspacing", "0.4em")
        element.attrib.setdefault("columnspacing", "0.6em")
    elif element.tag == "mover" and element[-1].text == "^":
        # Only the combining hat has wider forms.
        element[-1].text = "\u02c6" if element[-1].get("stretchy") == "false" else "\u0302"


def _tidy_text(element: Element, source: str) -> None:
    text = _ESCAPE.sub(r"\1", source) if element.tag == "mtext" else source
    if unknown := re.search(r"\\[a-zA-Z]*", text):
        where = r" inside \text" if element.tag == "mtext" else ""
        raise FormulaError(f"the command {unknown[0]} is unknown{where}")
    if text == "&" and element.tag != "mtext":
        raise FormulaError(r"it has an & outside a matrix or an aligned block; write \& for the sign")
    text = _ENTITY.sub(lambda entity: chr(int(entity[1], 16)), text)
    if re.search(r"[\0-\x08\ud800-\udfff]", text):
        raise FormulaError("it names a character that does not exist")
    text = re.sub(r"[\n\t]", NO_BREAK_SPACE, text)
    if element.tag != "mtext":
        text = text.translate(_SIGNS)
    if text == _DIGIT_COMMA:
        element.tag = "mn"
    if len(text) == 1 and re.match("MATHEMATICAL BOLD (SMALL|CAPITAL)", unicodedata.name(text, "")):
        text = unicodedata.normalize("NFKC", text)
        element.set("mathvariant", "bold")
    element.text = text.replace(_DIGIT_COMMA, ",")


def _join_negations(row: Element) -> None:
    r"""Turn `\not` and the sign after it into the one character that means both."""
    for stroke, sign in zip(list(row), row[1:], strict=False):
        if stroke.tag == "mpadded" and stroke.findtext("mtext") == _NOT_STROKE and sign.text:
            sign.text = unicodedata.normalize("NFC", sign.text + "\u0338")
            row.remove(stroke)


def _group_fences(row: Element) -> None:
    """Put a matrix and its brackets in a row of their own, which the converter does not."""
    for start in reversed(range(len(row) - 2)):
        trio = row[start : start + 3]
        if len(trio) == 3 and trio[1].tag in ("mtable", "mfrac") and all(map(_is_loose_fence, trio[::2])):
            group = Element("mrow")
            group.extend(trio)
            for fence in trio[::2]:
                fence.attrib = {"stretchy": "true"}
            row[start : start + 3] = [group]


def _is_loose_fence(element: Element) -> bool:
    return element.tag == "mo" and element.text in _FENCES and "stretchy" not in element.attrib
