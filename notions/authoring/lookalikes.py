"""Notions whose titles are probably two spellings of one thing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from notions.course.content import Notion
from notions.plain import folded

_ACCENTS = re.compile("[\u0300-\u036f]")
# An "a" before a word is an article. In "vitamin A" and "6.EE.A" it is a label.
_FILLERS = re.compile(r"(?<!\S)(?:(?:an?|the|of|and|&|les?|la|une?|des?|du|et) (?=[^\W\d])|[ld]['’])")
_TOKENS = re.compile(r"[^\W\d_]+|\d+|(?<!\w)-(?=\d)|[^\w\s.,:;()'’\"“”!?–—-]")
_CODE = re.compile(r"\S*(?:\d|\.\w)\S*")
_ROMAN = re.compile("[ivx]+")
_DIRECTIONS = frozenset(["to", "from", "into", "by", "as", "in", "en", "vers", "par"])
_SHORTEST_MISSPELT = 6  # "sine" and "sign", "range" and "rang" are different words
_SHORTEST_WITH_A_WRONG_LETTER = 8  # and so are "alkane" and "alkene", "nitrate" and "nitrite"
_LONGEST_WORD = 40


def lookalikes(notions: Sequence[Notion]) -> list[list[Notion]]:
    """Groups that differ only by case, accents, spacing, plurals, small words, word order or a slip of one letter.

    Numbers, signs and labels must be the same and in the same order, so 6.EE.A.1 is not 6.EE.A.2 or 1.EE.A.6.
    """
    titles = [_ACCENTS.sub("", unicodedata.normalize("NFD", folded(notion.title))) for notion in notions]
    tokens = [_TOKENS.findall(_FILLERS.sub("", title)) for title in titles]
    stems = {word: _singular(word) for word in set().union(*tokens) if _is_word(word)}
    spellings = _spellings(stems.values())
    words = {word: spellings[stem] for word, stem in stems.items()}
    first: dict[object, int] = {}
    groups = defaultdict[int, list[Notion]](list)
    for place, (title, found) in enumerate(zip(titles, tokens, strict=True)):
        keys = [tuple(found) or title] if _CODE.fullmatch(title) else _keys(found, words) or [title]
        group = next((first[key] for key in keys if key in first), place)
        first.update((key, group) for key in keys)
        groups[group].append(notions[place])
    return [group for group in groups.values() if len(group) > 1]


def _keys(tokens: list[str], words: dict[str, str]) -> list[object]:
    if not tokens:
        return []
    labels = tuple(token for token in tokens if token not in words)
    plain = [words.get(token, token) for token in tokens]
    run_together = labels, "".join(plain)
    return [run_together, (labels, *sorted(plain), "")] if _DIRECTIONS.isdisjoint(tokens) else [run_together]


def _is_word(token: str) -> bool:
    return token.isalpha() and 2 < len(token) <= _LONGEST_WORD and not _ROMAN.fullmatch(token)


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def _spellings(words: Iterable[str]) -> dict[str, str]:
    """Maps words one typo apart to one spelling. They are found by one-letter deletions, not by pairs."""
    spellings: dict[str, str] = {}
    by_form = defaultdict[str, list[str]](list)
    for word in sorted(set(words)):
        spellings[word] = word
        if len(word) < _SHORTEST_MISSPELT:
            continue
        # The first two letters stay, since they tell "microscopic" from "macroscopic" and "ethane" from "methane".
        forms = [word, *(word[:at] + word[at + 1 :] for at in range(2, len(word)))]
        near = (other for form in forms for other in by_form.get(form, ()) if _is_a_slip(word, other))
        spellings[word] = next(near, word)
        for form in forms if spellings[word] == word else ():
            by_form[form].append(word)
    return spellings


def _is_a_slip(word: str, other: str) -> bool:
    if len(word) != len(other):
        return True
    wrong = [at for at in range(len(word)) if word[at] != other[at]]
    if len(wrong) == 1:
        return len(word) >= _SHORTEST_WITH_A_WRONG_LETTER
    return len(wrong) == 2 and wrong[1] == wrong[0] + 1 and sorted(word) == sorted(other)
