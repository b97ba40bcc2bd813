"""Read the maths of the sample course into SymPy, and say when two answers are the same."""

import math
import re
import string

import sympy
from sympy.logic.boolalg import Boolean
from sympy.parsing import sympy_parser as parser

LETTERS = {letter: sympy.Symbol(letter) for letter in string.ascii_letters}
EXACT = (parser.auto_number, parser.rationalize)
AS_WRITTEN = (parser.auto_symbol, *EXACT, parser.convert_xor, parser.implicit_multiplication_application)
RELATIONS = {"=": sympy.Eq, "≠": sympy.Ne, "<": sympy.Lt, "≤": sympy.Le, ">": sympy.Gt, "≥": sympy.Ge}

# From LaTeX to what SymPy's parser reads; the order matters.
CLEAN_UP = [
    (r"\\text\{ *(or|and) *\}", r" \1 "),
    (r"\\text\{[^{}]*\}(\^\d)?", ""),
    (r"(?<=[\d$]) +(?!and |or )[A-Za-z][A-Za-z²³/ ]*?(?=,| and | or |$)", ""),  # a unit: 12 cm², 5 km/h, 8 sweets
    (r"\\left|\\right|\\,|\{,\}|[$€]|°C", ""),
    (r"(?<=\d)[ ,\xa0](?=\d{3}\b)", ""),  # 12 000
    (r"\^\\circ|\^\{\\circ\}", "°"),
    (r"\\(sin|cos|tan) *\(?([\d.]+)°\)?", r" \1(\2*pi/180)"),
    (r"°", ""),
    (r"\\?%", "/100"),
    (r"\\times|\\cdot|×", "*"),
    (r"\\div|÷", "/"),
    (r"\\leq?", "≤"),
    (r"\\geq?", "≥"),
    (r"\\neq?", "≠"),
    (r"\\approx", "="),
    (r"\\pi|π", " pi "),
    (r"−", "-"),
    (r"√(\d+)", r" sqrt(\1)"),
    (r"\\theta", " t "),
    (r"(\d+) *\\frac\{(\d+)\}\{(\d+)\}", r"(\1 + \2/\3)"),  # a mixed number
    (r"\{", "("),
    (r"\}", ")"),
    (r"\\sqrt\[3\]", " cbrt"),
    (r"\\(sqrt|sin|cos|tan)", r" \1"),
]
FRACTION = re.compile(r"\\frac" + 2 * r"(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))")


def ratio(*parts):
    """A ratio, scaled so that equivalent ratios are equal."""
    return tuple(sympy.S(part) / parts[-1] for part in parts)


def rounded(value, places=0):
    """Round to an exact decimal, where SymPy would give a float of few digits."""
    return sympy.floor(value * 10**places + sympy.S.Half) / 10**places


def vertex(parabola):
    (at,) = sympy.solve(sympy.diff(parabola))
    return at, parabola.subs(LETTERS["x"], at)


def work_out(working, text=""):
    """Evaluate a working, with exact numbers, every single letter a symbol, and the givens of that text."""
    numbers = re.findall(r"-?\d+(?:\.\d+)?", re.sub(r"(?<=\d)\xa0(?=\d)", "", text).replace("−", "-"))
    numbers, formulas = list(map(sympy.Rational, numbers)), re.findall(r"\$.+?\$", text)
    names = {"ratio": ratio, "round": rounded, "vertex": vertex, "math": math, "numbers": numbers, "text": text}
    for letter, place in re.findall(r"\b([nf])(\d)\b", working):
        names[letter + place] = numbers[int(place) - 1] if letter == "n" else read(formulas[int(place) - 1])
    return parser.parse_expr(working, {}, EXACT, vars(sympy) | LETTERS | names)


def read(text):
    """The value of a choice; a choice in words is returned as it is."""
    plain = text
    for pattern, replacement in CLEAN_UP:
        plain = re.sub(pattern, replacement, plain)
    while FRACTION.search(plain):
        plain = FRACTION.sub(r"(\1/\2)", plain)
    words = set(re.findall(r"(?<![\\A-Za-z])[A-Za-z]{3,}|^[A-Z][a-z]\b", plain))
    return text if words - {"and", "sqrt", "cbrt", "sin", "cos", "tan"} else parse(plain)


def parse(text):
    text = text.strip()
    if r"\pm" in text:
        return {parse(text.replace(r"\pm", sign)) for sign in "+-"}
    if " or " in text:
        options = [parse(part) for part in text.split(" or ")]
        return sympy.Or(*options) if re.search("[<≤>≥]", text) else set(options)
    if re.fullmatch(r"\([^,]*,[^,]*\)", text):  # a point
        return parse(text[1:-1])
    if re.search(",| and ", text):
        return tuple(map(parse, re.split(" and " if ") and (" in text else ",| and ", text)))
    if ":" in text:
        return ratio(*map(parse, text.split(":")))
    if len(chain := re.split("([=≠<≤>≥])", text)) > 1:
        links = zip(chain[::2], chain[1::2], chain[2::2], strict=False)
        return sympy.And(*(RELATIONS[sign](parse(left), parse(right)) for left, sign, right in links))
    return parser.parse_expr(text, dict(LETTERS), AS_WRITTEN)


def same(value, worked):
    """Whether what was read from a choice is what was worked out."""
    match value, worked:
        case str(), _:
            return False
        case _, dict():
            return same(value, [worked[unknown] for unknown in sorted(worked, key=str)])
        case tuple(), tuple() | list() | sympy.Tuple() | sympy.Point():
            return len(value) == len(worked) and all(map(same, value, worked))
        case _, set() | list() | sympy.FiniteSet():
            values = value if isinstance(value, set) else {value}
            return len(values) == len(worked) and all(any(same(v, w) for v in values) for w in worked)
        case sympy.Eq(), sympy.Eq():
            return sympy.simplify((value.lhs - value.rhs) / (worked.lhs - worked.rhs)).is_number
        case sympy.Eq(lhs=sympy.Symbol()), sympy.Expr():
            return same(value.rhs, worked)
        case sympy.Expr(is_number=True), sympy.Expr(is_number=True) | int() | float():
            return math.isclose(value, worked)
        case sympy.Expr(), sympy.Expr():
            return sympy.cancel(value - worked) == 0
        case Boolean(is_Symbol=False), Boolean(is_Symbol=False) | sympy.Set():
            return value.as_set() == (worked if isinstance(worked, sympy.Set) else worked.as_set())
    return False
