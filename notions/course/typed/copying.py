"""Whether an answer only repeats the maths that its question gave."""

import re
from contextlib import suppress
from functools import lru_cache

from notions.course.typed.readings import readings
from notions.errors import Refused
from notions.maths.equivalence import unlabelled
from notions.maths.tokens import FUNCTIONS
from notions.maths.tree import Tree, shape, unsigned

_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$([^$]+)\$", re.DOTALL)
_LETTER = r"[^\W\d_²³¹⁰⁴-⁹₀-₉]"  # Python counts a raised digit as part of a word
_PROSE = re.compile(rf"(?<![\w\\^])(?!(?:{'|'.join(FUNCTIONS)})\b){_LETTER}{{2,}}(?![\w^)+*/])|[:?\n]|[.,!](?!\S)")
_ONE_LETTER_WORDS = re.compile(r"^[aAIà]$|\s[aà]$")
_BLANK = re.compile(r"^\s*=|=\s*(\?|_+|\\square|\\ldots|\\dots|…)?\s*$|[.,]\s*$")
_MOST_READ = 20


def is_copied(text: str, typed: Tree, key: Tree, language: str) -> bool:
    """Not where the key is itself what was given, as when nothing can be simplified."""
    answer, wanted = unlabelled(typed), unlabelled(key)
    if answer == wanted:
        return False
    given = _maths_in(text, language)
    if unsigned(answer).kind in ("number", "name") and len(given) > 1:  # it may be there by chance
        return False
    if shape(answer) == shape(wanted):
        return answer in given and wanted not in given  # the order is what is asked
    return any(shape(each) in (shape(answer), shape(typed)) or unlabelled(each) == answer for each in given)


def is_only_number(text: str, typed: Tree, language: str) -> bool:
    return _maths_in(text, language) == (typed,)


@lru_cache(maxsize=64)
def _maths_in(text: str, language: str) -> tuple[Tree, ...]:
    pieces = [display or inline for display, inline in _FORMULA.findall(text)]
    for piece in _PROSE.split(_FORMULA.sub("\n", text).replace("**", "\n" if " **" in f" {text}" else "**")):
        if re.search(r"[\d^+=²³]", piece):
            pieces += [re.sub(r"(?<=\d) [a-zA-Z]$", "", _ONE_LETTER_WORDS.sub("", piece.strip()))]
    trees = []
    for piece in pieces[:_MOST_READ]:
        with suppress(Refused):
            trees.append(readings(_BLANK.sub("", piece), language)[0])
    return tuple(trees)
