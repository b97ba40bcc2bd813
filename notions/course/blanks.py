"""The places of a text's gaps. An author writes `[[1]]`, and a student sees a numbered blank."""

import re

_MARK = re.compile(r"\[\[([1-9]\d?)]]")
BLANK = re.compile(r"___\(([1-9]\d?)\)___")  # outside a formula. Releases find a typeset text by this spelling.
DRAWN_BLANK = r"{\\underline{\\;(\1)\\;}}"  # LaTeX, as a template for a match of the gap's number
_FORMULA = re.compile(r"(\$\$[^$]+\$\$|(?<![\d\\])\$(?!\s)[^$]++(?<![\s\\])\$(?!\d))")


def mark(number: int) -> str:
    return f"[[{number}]]"


def numbers_in(text: str) -> list[int]:
    return [int(number) for number in _MARK.findall(text)]


def with_blanks(text: str) -> str:
    pieces = enumerate(_FORMULA.split(text))
    return "".join(_MARK.sub(DRAWN_BLANK if n % 2 else r"___(\1)___", piece) for n, piece in pieces)
