"""Numbers as people type them."""

import re
import unicodedata
from fractions import Fraction

from notions.errors import Refused
from notions.language import _
from notions.maths.characters import plain_characters

_LONGEST = 60
_DECIMAL_POINT = re.compile(
    r"(?!en-za)(am|ar|bn|cy|en|fa|fil|ga|gu|ha|he|hi|ig|ja|km|kn|ko|ml|mr|ms|mt|my|ne|pa|si|so|sw|ta|te|th|tl|ur|yo|zh|zu"
    r"|(de|it)-ch|de-li|es-(419|do|gt|hn|mx|ni|pa|pe|pr|sv|us))(-|$)",
    re.IGNORECASE,
)
_MIXED_FRACTION = re.compile(r"(?:(\d+) (?!0))?(\d+) ?/ ?(0*[1-9]\d*)")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’٬](?=\d{3}(?!\d))")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_DECIMAL = re.compile(r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,2})?")
_TIMES_TEN = re.compile(r"(?:(.+?) ?[x×X*·⋅] ?|([+-])? ?)10 ?(?:\^|\*\*) ?(?:([+-]?\d{1,2})|[({]([+-]?\d{1,2})[)}])")


def decimal_mark(language: str) -> str:
    return "." if _DECIMAL_POINT.match(language) else ","


def read_number(typed: str, language: str) -> Fraction:
    """As `read_plain_number`, and also with a power of ten, such as 3 × 10^8."""
    if not (scaled := _TIMES_TEN.fullmatch(plain_characters(typed[: _LONGEST + 1]))) or len(typed) > _LONGEST:
        return read_plain_number(typed, language)
    digits = scaled[1] or f"{scaled[2] or ''}1"
    return read_plain_number(digits, language) * Fraction(10) ** int(scaled[3] or scaled[4])


def read_plain_number(typed: str, language: str) -> Fraction:
    """Reads an integer, a decimal or a fraction. Either decimal mark will do where it can mean one thing only."""
    # The space keeps 1½ from becoming 11/2.
    text = unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅐-⅞])", " ", typed[: _LONGEST + 1]))
    text = " ".join(text.lower().translate(str.maketrans("−–⁄٫", "--/" + decimal_mark(language))).split())
    if len(typed) > _LONGEST or re.search("[²³¹⁰-₉]", typed):
        text = ""
    sign = -1 if text.startswith("-") else 1
    text = re.sub("^[+-] ?", "", text)
    if fraction := _MIXED_FRACTION.fullmatch(text):
        whole, top, bottom = (int(digits or 0) for digits in fraction.groups())
        return sign * (whole + Fraction(top, bottom))
    text = _without_thousands(_SPACED_THOUSANDS.sub("", text), decimal_mark(language), "-" * (sign < 0))
    if not _DECIMAL.fullmatch(text):
        raise Refused(_("Type just a number, such as 12, {half} or 3/4.").format(half=f"0{decimal_mark(language)}5"))
    return sign * Fraction(text.replace(",", "."))


def two_readings(typed: str, whole: str, decimal: str) -> Refused:
    words = _("{typed} can be read two ways. Type {whole} or {decimal}.")
    return Refused(words.format(typed=typed, whole=whole, decimal=decimal))


def _without_thousands(text: str, mark: str, sign: str) -> str:
    grouped = _GROUPED.fullmatch(text)
    if not grouped:
        return text
    separator = grouped[1]
    if not grouped[2] and text.count(separator) == 1:
        if separator == mark:
            return text
        # Languages with a decimal comma do not agree on what a point before three digits means.
        if mark == ",":
            raise two_readings(sign + text, sign + text.replace(".", ""), sign + text.replace(".", ","))
    return text.replace(separator, "")
