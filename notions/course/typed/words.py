"""Marks a word or a phrase."""

import re
import unicodedata
from contextlib import suppress

from notions.course.marking import RIGHT, WRONG, Mark, copied
from notions.course.question import Question
from notions.course.typed.capitals import mark_capitals
from notions.errors import Refused
from notions.language import _
from notions.maths.characters import plain_characters
from notions.plain import searchable

_LONG_WORD = 6  # letters; in a shorter one, a slip often makes another word
_LETTER = r"[^\W\d_]"
_SPELLED_OUT = str.maketrans({"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "İ": "I", "¿": "", "¡": ""})
_SIGNS = str.maketrans({"×": "*", "·": "*", "⋅": "*", "÷": "/", "≤": "<=", "≥": ">="})
_ENDING = re.compile(rf"(?<=[^.])[.。]$|(?<={_LETTER}{{2}})[?!]$")


def mark(question: Question, typed: str, language: str) -> Mark:
    keys = [choice.text for choice in question.choices if choice.correct]
    if typed in keys:
        return RIGHT
    marks = [_mark_as_written(key, typed, question) for key in keys]
    if RIGHT in marks or any(_is_reordered(key, typed, question) for key in keys):
        # As in "Correct this: i live in paris".
        given = question.text.rpartition(":")[2].strip(' *_"“”«»\n\xa0')
        is_copy = ":" in question.text and " " in given and typed == given
        return copied() if is_copy else RIGHT
    marks += filter(None, (_nearly(plain_words(key), plain_words(typed), language) for key in keys))
    return next((each for each in marks if each != WRONG), WRONG)


def plain_words(text: str) -> str:
    """Without what a teacher overlooks: spacing, a hyphen between words, a last full stop, the style of a sign."""
    return _ENDING.sub("", _tidied(text))


def _tidied(text: str) -> str:
    text = plain_characters(text).translate(_SPELLED_OUT).translate(_SIGNS).replace("i\u0307", "i")
    text = re.sub(rf"(?<={_LETTER}{{2}})-(?={_LETTER}{{2}})", " ", re.sub(r"(?<=[\w)])_(?=\d)", "", text))
    text = re.sub(r"(?<=\d) (?=\d{3}(?![\d/]))", "", text)
    return re.sub(r"(?<=(.)) (?=(.))", lambda gap: " " * (_sort_of(gap[1]) == _sort_of(gap[2]) != ""), text).strip()


def _sort_of(character: str) -> str:
    return {"L": "letter", "M": "letter", "N": "digit"}.get(unicodedata.category(character)[0], "")


def _mark_as_written(key: str, typed: str, question: Question) -> Mark:
    wanted, given = plain_words(key), plain_words(typed)
    if wanted.casefold() != given.casefold():
        return WRONG
    endings = {found[0] for text in (key, typed) if (found := _ENDING.search(_tidied(text)))}
    if "?" in endings and len(endings) > 1:
        return WRONG
    if wanted == given or question.marking.case is False:
        return RIGHT
    return WRONG if question.marking.case else mark_capitals(wanted, given, question.text)


def _is_reordered(key: str, typed: str, question: Question) -> bool:
    """(x + 3)(x + 16) for (x + 16)(x + 3). Any other way to write it needs the kind `expression`."""
    if not re.search(r"[-+(=*]", key) or not re.search("[a-z]", key):
        return False
    from notions.course.typed.copying import is_copied
    from notions.course.typed.expressions import is_algebraic
    from notions.maths.parsing import parse
    from notions.maths.tree import shape

    with suppress(Refused):
        if is_algebraic(key) and shape(wanted := parse(key)) == shape(given := parse(typed)):
            return not is_copied(question.text, given, wanted, "en")
    return False


def _nearly(key: str, typed: str, language: str) -> Mark | None:
    wanted, given = key.casefold().split(), typed.casefold().split()
    slips = [(a, b) for a, b in zip(wanted, given, strict=False) if a != b]
    if len(wanted) != len(given) or not slips:
        return None
    if all(searchable(a) == searchable(b) and not _is_another_word(a, b, language) for a, b in slips):
        return Mark("again", _("Nearly. Check the accents, and try again."))
    word, attempt = map(searchable, slips[0])
    if len(slips) == 1 and len(word) >= _LONG_WORD and (word + attempt).isalpha() and _is_one_slip(word, attempt):
        return Mark("again", _("Nearly. Check the spelling, and try again."))
    return None


def _is_another_word(word: str, attempt: str, language: str) -> bool:
    """Où and ou, or aimé and aime: there the accent is what is being asked."""
    is_tense = language.startswith("fr") and len(word) < _LONG_WORD and word[:-1] == attempt[:-1]
    return len(word) <= 2 or is_tense


def _is_one_slip(a: str, b: str) -> bool:
    """One letter more, fewer or other, or two swapped."""
    same = next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
