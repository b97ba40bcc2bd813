"""How alike two texts are, by the cosine of their words' TF-IDF vectors."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Set
from itertools import chain

from notions.course.graph import inverse_document_frequency

# A word's first letters stand for all its forms, in any language: "equations" and "equation", "graphs" and "graphing".
_STEM = 5
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Han are read in pairs of characters
_MARKS = "\u0300-\u036f\u0900-\u0963\u0980-\u0dff"  # accents and Indic vowel signs, which \w leaves out
_WORD = re.compile(rf"(?:[^\W\d_{_UNSPACED}]|[{_MARKS}]){{4,}}")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
_NOT_WORDS = re.compile(r"\$[^$]*\$|\]\([^)]*\)")  # maths, and the addresses of links and images
_EMPTY = (
    "about also between both does each every from have into many more much only other same some than that their them "
    "then there these they this those using what when where which will with your "
    "avec cette comme dans elle entre leur mais pour quel quelle sont tous tout vous"
)
_EMPTY_WORDS = frozenset(_EMPTY.split())


def words_of(text: str) -> dict[str, str]:
    """Each stem, with the first word that has it."""
    plain = _NOT_WORDS.sub(" ", text).lower()
    words = _WORD.findall(plain) + ([] if plain.isascii() else _PAIR.findall(plain))
    return {_stem(word): word for word in reversed(words) if word not in _EMPTY_WORDS}


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM]


class TextIndex:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._words = {name: words_of(text) for name, text in texts.items()}
        counts = Counter(chain.from_iterable(self._words.values()))
        # Less 1, so that a word in every text makes no two of them alike.
        self._squares = {stem: (inverse_document_frequency(len(texts), n) - 1) ** 2 for stem, n in counts.items()}
        self._norms = {name: math.sqrt(sum(map(self._squares.__getitem__, w))) for name, w in self._words.items()}

    def likeness(self, name: str) -> dict[str, float]:
        """From 0 to 1, for each other text that shares a telling word with this one."""
        own = self._words[name].keys()
        return {
            other: shared / (self._norms[name] * self._norms[other])
            for other, words in self._words.items()
            if other != name and (shared := math.fsum(self._squares[stem] for stem in own & words.keys()))
        }

    def shared_words(self, name: str, other: str) -> list[str]:
        """Rarest first."""
        stems = [stem for stem in self._words[name] if stem in self._words[other] and self._squares[stem]]
        return [self._words[name][stem] for stem in sorted(stems, key=lambda stem: (-self._squares[stem], stem))]

    def mentions(self, name: str, stems: Set[str]) -> bool:
        """Whether the text has all these stems, and at least one of them is not in every text."""
        return stems <= self._words[name].keys() and any(self._squares[stem] for stem in stems)
