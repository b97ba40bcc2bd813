"""Splits typed maths or LaTeX into numbers, names, functions and signs, each in one spelling."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple

from notions.errors import Refused
from notions.language import _
from notions.maths.characters import plain_characters

CIRCULAR = ("sin", "cos", "tan", "sec", "csc", "cot")
_TRIGONOMETRY = (*CIRCULAR, *(f"arc{name}" for name in CIRCULAR), "sinh", "cosh", "tanh")
_OTHER_FUNCTIONS = "sqrt cbrt root abs exp ln log floor ceil round min max gcd lcm mod binom factorial"
FUNCTIONS = {name: name for name in (*_TRIGONOMETRY, *_OTHER_FUNCTIONS.split())} | {
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "cosec": "csc",
    "ceiling": "ceil",
    "√": "sqrt",
    "∛": "cbrt",
}
_GREEK_WORDS = "alpha beta gamma delta epsilon theta lambda mu pi rho sigma tau phi chi omega Delta Sigma Omega"
GREEK = dict(zip(_GREEK_WORDS.split(), "αβγδεθλμπρστφχωΔΣΩ", strict=True))
_NAMES = {word: letter for word, letter in GREEK.items() if word not in ("mu", "chi", "tau", "rho")} | {
    "infinity": "∞",
    "infty": "∞",
    "inf": "∞",
    "oo": "∞",
}
_JOINING_WORDS = {"or": "or", "ou": "or", "and": "and", "et": "and"}
_SIGNS = {"**": "^", "<=": "≤", "=<": "≤", ">=": "≥", "!=": "≠", "<>": "≠", "==": "=", "+/-": "±", "∪": "or", ";": ","}
_SIGNS |= dict.fromkeys("×·⋅∙•∗", "*") | {"÷": "/", ":": "/", "⩽": "≤", "⩾": "≥", "≈": "=", "⟨": "(", "⟩": ")"}
_COMMANDS = (
    {word: f" {letter}" for word, letter in GREEK.items()}
    | dict.fromkeys(("left", "right", "big", "Big", "bigl", "bigr", "displaystyle", "$"), "")
    | dict.fromkeys((",", ";", ":", "!", " ", "quad", "qquad"), " ")
    | dict.fromkeys(("frac", "dfrac", "tfrac"), "⌿")
    | dict.fromkeys(("lvert", "rvert", "vert", "mid"), "|")
    | dict.fromkeys(("emptyset", "varnothing"), "∅")
    | {"times": "*", "cdot": "*", "ast": "*", "div": "/", "pm": "±", "mp": "∓", "infty": "∞", "cup": "∪", "%": "%"}
    | {"le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥", "ne": "≠", "neq": "≠"}
    | {"lt": "<", "gt": ">", "approx": "=", "langle": "(", "rangle": ")", "{": "{", "}": "}", "degree": "°"}
    | {"lfloor": " floor(", "rfloor": ")", "lceil": " ceil(", "rceil": ")", "varphi": "φ", "prime": "'"}
)

Commas = Literal["list", "decimal", "thousands"]  # what a comma between digits does
_NUMBERS = {
    "list": r"\d+(?:\.\d*)?|\.\d+",
    "decimal": r"\d+,\d+|\d+(?:\.\d*)?|\.\d+",
    "thousands": r"[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d*)?|\d+(?:\.\d*)?|\.\d+",
}
_SPACED_THOUSANDS = re.compile(r"(?<![\d.^_/])[1-9]\d{0,2}(?: \d{3})+(?![\d/])")
_TIMES_AS_X = re.compile(r"(?<=[\d)]) ?[xX] ?(?=\d)")
_MATRIX = re.compile(r"\\begin\{[bp]matrix\}(.*?)\\end\{[bp]matrix\}")


class Token(NamedTuple):
    kind: Literal["number", "name", "function", "sign"]
    text: str


def tokens_of(text: str, names: Collection[str], commas: Commas) -> list[Token]:
    text = plain_characters(text)
    text = _without_latex(text) if "\\" in text or "{" in text else text
    text = _SPACED_THOUSANDS.sub(lambda digits: digits[0].replace(" ", ""), text.replace("$", ""))
    if "x" not in names and not any(map(str.isalpha, arithmetic := _TIMES_AS_X.sub("*", text))):
        text = arithmetic
    return [_token(found, commas) for found in _pattern(tuple(sorted(names)), commas).finditer(text)]


@lru_cache(maxsize=64)
def _pattern(names: tuple[str, ...], commas: Commas) -> re.Pattern[str]:
    def any_of(words: Collection[str]) -> str:
        return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"

    # The longest known word wins, so a variable `a` leaves `abs` whole, and one called `cost` is not cos t.
    return re.compile(
        rf"(?P<number>(?:{_NUMBERS[commas]})(?:[eE][+-]?\d{{1,3}}(?![\d.^a-zA-Z]))?)"
        rf"|(?P<given>(?:{any_of(names)})(?![a-zA-Z_]))"
        rf"|(?P<joining>(?<![a-zA-Z])(?:{any_of(_JOINING_WORDS)})(?= )(?<= ..)|(?<= )and(?= )"
        rf"|(?<=[)\]\[}}]) ?[Uu](?= ?[(\[\]{{][^()]*[,;]))"
        rf"|(?P<word>(?i:{any_of({*FUNCTIONS, *_NAMES})}))"
        rf"|(?P<name>(?:{any_of(names)}|[^\W\d_]|∞)(?:_(?:\d+|[^\W_]|\{{[^\W_]+\}}|\([^\W_]+\)))?'*)"
        rf"|(?P<sign>{any_of(_SIGNS)}|\S)"
    )


def _token(found: re.Match[str], commas: Commas) -> Token:
    text = found[0]
    match found.lastgroup:
        case "number":
            digits = "".join(str(unicodedata.decimal(each, each)) for each in text.lower())
            return Token("number", digits.replace(",", "." if commas == "decimal" else ""))
        case "joining":
            return Token("sign", _JOINING_WORDS.get(text, "or"))
        case "word" if text.lower() in FUNCTIONS:
            return Token("function", FUNCTIONS[text.lower()])
        case "word":
            return Token("name", _NAMES.get(text) or _NAMES.get(text.lower(), text))
        case "name" | "given":
            return Token("name", re.sub("[{}()]", "", text))
    return Token("sign", _SIGNS.get(text, text))


def _without_latex(text: str) -> str:
    text = _MATRIX.sub(lambda rows: "[[" + rows[1].replace("&", ", ").replace("\\\\", "], [") + "]]", text)
    text = re.sub(r"\^ ?(?:\\circ|\{\\circ\})", "°", text).replace("{,}", ",")
    text = re.sub(r"\\[()\[\]]", "", text)
    text = re.sub(r"\\(?:text|mathrm|mathit|mathbf|operatorname) ?\{([^{}]*)\}", r" \1 ", text)
    text = re.sub(r"\\(?:bar|overline|hat|vec) ?\{(\w)\}", r" \1", text)
    text = re.sub(r"(\\[dt]?frac) ?(\d) ?(\d|(?=\{))", lambda f: f"{f[1]}{{{f[2]}}}" + (f[3] and f"{{{f[3]}}}"), text)
    # Braces do not show, so a reader of {cd}^2 sees the power on the d alone.
    text = re.sub(r"(?<![\^_}\]a-zA-Z])\{(\d*[a-zA-Z]+)\}(?=\^)", r" \1", text)
    return re.sub(r"\\([a-zA-Z]+|.)", _command, text)


def _command(found: re.Match[str]) -> str:
    if found[1] in FUNCTIONS:
        return f" {found[1]} "
    if found[1] not in _COMMANDS:
        raise unexpected(found[0])
    return _COMMANDS[found[1]]


def unexpected(text: str) -> Refused:
    return Refused(_("That cannot be read as maths. Look at “{sign}”.").format(sign=text))
