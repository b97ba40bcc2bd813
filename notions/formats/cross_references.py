"""Finds choices that refer to other choices, in English and French, and so must not be shuffled freely."""

import re
from dataclasses import replace

from notions.course.question import Question
from notions.plain import folded

_ANSWERS = r"(?:answers?|choices?|options?|statements?|responses?|réponses?|choix|propositions?|affirmations?)"
_BY_PLACE = re.compile(
    rf"(?:all|none|both|neither|either|any|(?:more than )?one|two|three)(?: of)?(?: the)?(?: {_ANSWERS})?"
    r" (?:(?:above|below)(?! \d)|these|those|them|previous|preceding|others?|foregoing)\b.*"
    rf"|(?:all|none|no|both|neither)(?: of)?(?: the)?(?: (?:two|three|four))?(?: {_ANSWERS})?"
    r" (?:is|are) (?:correct|right|true|false|wrong)"
    rf"|(?:all|none|both|neither)(?: (?:of )?(?:the )?{_ANSWERS}| (?:two|three|four))?"
    r"|(?:tout|toutes|tous|aucune?|rien|les (?:deux|trois|quatre))\b"
    rf"(?:.*\b(?:ci[- ]dess(?:us|ous)|précède|précédente?s?|ces|celles-ci|ceux-ci|autres?|{_ANSWERS})\b.*"
    r"|(?: (?:des|les) (?:deux|trois|quatre))?(?: (?:sont|n'est) (?:vrai|juste|correct|exact|fau)\w*)?)"
    r"|(?:ni )?l'une? (?:ni|et|ou) l'autre"
)
_LINKS = re.compile(
    rf"\b(?:{_ANSWERS}|both|neither|either|only|and|or|nor|but|not|are|is|all|of|correct|true|right|same as|the"
    r"|à la fois|et|ou|ni|mais|pas|les|la|le|deux|seule?s?|seulement|uniquement|sont|est"
    r"|(?:correct|vrai|juste|exact)e?s?)\b|[,&]"
)
# Any hint of a place is enough, since choices lose little by keeping their order.
_POINTS = re.compile(
    rf"\b(?:(?:above|below|ci[- ]dess(?:us|ous))$|(?:listed|given|shown) (?:above|below|here)\b"
    rf"|{_ANSWERS} (?:\d|[a-e]|i+|iv)\b"
    rf"|(?:first|second|third|last|premi[eè]re?|derni[eè]re?)s? (?:two |deux )?{_ANSWERS})"
)
_WORDS_ONLY = re.compile(r"(?>[^\W\d]|[\s,&])*+")
_UNSPOKEN = str.maketrans("’", "'", "*_().!:")


def with_order(question: Question, shuffle: bool | None = None) -> Question:
    """Sets the question's order. `shuffle` is the author's choice, if any: true shuffles all, and false none."""
    if shuffle or question.kind not in ("single", "multiple"):
        return question
    texts = [_bare(choice.text) for choice in question.choices]
    if _names_by_letter(texts):
        return replace(question, order="lettered")
    pinned = [bool(_BY_PLACE.fullmatch(text)) for text in texts]
    pointing = [text for text, is_pinned in zip(texts, pinned, strict=True) if not is_pinned and _POINTS.search(text)]
    if shuffle is False or pointing:
        has_letters = any(re.search(r"\b[a-e],? (?:and|or|nor|et|ou|ni|&) [b-e]\b", text) for text in pointing)
        return replace(question, order="lettered" if has_letters else "written")
    if pinned == [choice.pinned for choice in question.choices]:
        return question
    return replace(question, choices=tuple(replace(c, pinned=p) for c, p in zip(question.choices, pinned, strict=True)))


def _bare(text: str) -> str:
    return folded(text).translate(_UNSPOKEN).strip()


def _names_by_letter(texts: list[str]) -> bool:
    """Whether a choice names others by letter. Among "A", "B", "A and B", the letters are points or sets."""
    named = [_places_named(text) for text in texts]
    if not any(named):
        return False
    plain = {place for place, text in enumerate(texts) if not named[place] and not re.fullmatch("[a-z]", text)}
    return any(places and places <= plain for places in named)


def _places_named(text: str) -> set[int]:
    """The places, from 0, of the letters in a choice that is nothing but letters and the words that link them."""
    if not _WORDS_ONLY.fullmatch(text):
        return set()
    rest, links = _LINKS.subn(" ", text)
    letters = rest.split()
    is_list = links and all(re.fullmatch("[a-z]", letter) for letter in letters)
    return {ord(letter) - ord("a") for letter in letters} if is_list else set()
