"""Marks an answer that differs from its key only by capitals, where the author has not said whether they count."""

import re

from notions.course.marking import RIGHT, WRONG, Mark
from notions.language import _
from notions.maths.units import read_unit

_ELEMENT = (
    "A[cglmrstu]|B[aehikr]?|C[adeflmnorsu]?|D[bsy]|E[rsu]|F[elmr]?|G[ade]|H[efgos]?|I[nr]?|Kr?|L[airuv]|M[cdgnot]"
    "|N[abdehiop]?|O[gs]?|P[abdmortu]?|R[abefghnu]|S[bcegimnr]?|T[abcehilms]|U|V|W|Xe|Yb?|Z[nr]"
)
_FORMULA = re.compile(rf"(?:{_ELEMENT}|[\d()^+-])+")
_GENOTYPE = re.compile(r"(?i:([a-z])\1)+")
_ALSO_WORDS = re.compile("Am|As|At|Be|Ce|Er|Es|He|In|La|Ne|No|Os|Se|Si|Ta|Te")
_ASKS_FOR_A_SYMBOL = re.compile(r"\b(?:s[yií]mbol[eo]?s?|f[oó]rmul[ae]s?)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_SYMBOL = 3  # letters


def mark_capitals(key: str, typed: str, asked: str) -> Mark:
    """Where the key may be a mere word, or the capital may be the keyboard's, the answer is asked for again."""
    again = Mark("again", _("Nearly. Check the capitals, and try again."))
    may_be_the_keyboards = typed == key[:1].upper() + key[1:]
    if _GENOTYPE.fullmatch(key):
        return again if may_be_the_keyboards and read_unit(key) else WRONG
    if _is_another_symbol(key, typed):
        return again if may_be_the_keyboards else WRONG
    if _ASKS_FOR_A_SYMBOL.search(asked):
        return again if _FORMULA.fullmatch(key) or _is_a_units_symbol(key) else RIGHT
    return again if _ALSO_WORDS.fullmatch(key) and key != "No" else RIGHT


def _is_another_symbol(key: str, typed: str) -> bool:
    """In a chemical formula, or a short symbol such as pH or mW."""
    if _ALSO_WORDS.fullmatch(key):
        return False
    if _FORMULA.fullmatch(key):
        is_a_word = len(key) > 2 and key.isalpha() and key.isupper()
        return key != key.upper() or (bool(_FORMULA.fullmatch(typed)) and not is_a_word)
    return any(
        _has_inner_capital(wanted) or (_has_inner_capital(given) and _is_a_units_symbol(wanted))
        for wanted, given in zip(_WORD.findall(key), _WORD.findall(typed), strict=False)
        if wanted != given
    )


def _has_inner_capital(word: str) -> bool:
    return len(word) <= _LONGEST_SYMBOL and bool(re.search("[a-z][A-Z]", word))


def _is_a_units_symbol(word: str) -> bool:
    return len(word) <= _LONGEST_SYMBOL and read_unit(word) is not None
