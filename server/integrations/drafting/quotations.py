"""Finding a model's quotation in the lesson."""

import re
from bisect import bisect_right
from itertools import accumulate

from notions.plain import folded

_SHORTEST = 15  # characters; a word or two is in any lesson
_MARKS = re.compile(r"[$`#“”«»\"]|\*\*|(?<!\d)\*|\*(?!\d)|^\s*[->] ", re.MULTILINE)
_TYPED = str.maketrans("’‘−–—", "''---")


def paragraphs_of(text: str) -> list[str]:
    return [paragraph for paragraph in re.split(r"\n\s*\n", text.strip()) if paragraph]


def passage_with(quotation: str, lesson: str) -> str:
    """The lesson's paragraphs that hold the quotation, or nothing. Only case, spacing and formatting may differ."""
    wanted, paragraphs = _bare(quotation).strip(".…"), paragraphs_of(lesson)
    bare = list(map(_bare, paragraphs))
    if len(wanted) < _SHORTEST or (start := "".join(bare).find(wanted)) < 0:
        return ""
    ends = list(accumulate(map(len, bare)))
    return "\n\n".join(paragraphs[bisect_right(ends, start) : bisect_right(ends, start + len(wanted) - 1) + 1])


def _bare(text: str) -> str:
    return folded(_MARKS.sub("", text)).translate(_TYPED).replace(" ", "")
