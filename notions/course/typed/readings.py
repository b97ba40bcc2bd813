"""The ways to read typed maths in a course's language, where a comma may be one of three things."""

import re
from functools import lru_cache

from notions.course.numbers import decimal_mark
from notions.errors import Refused
from notions.language import _
from notions.maths.parsing import parse
from notions.maths.tokens import Commas
from notions.maths.tree import Tree
from notions.maths.writing import line

_PAIR = re.compile(r"((?:^|[,;∪=$]|\\left)\s*[(\[\]]\s*[-−]?\d+),(?=\d+\s*(?:\\right)?[)\]\[]\s*(?:$|[,;∪$]))")
_POWER_OR_EULER = re.compile(r"(?<=\d)e(?=[+-]\d)")


@lru_cache(maxsize=512)
def readings(text: str, language: str, *, is_key: bool = False) -> tuple[Tree, ...]:
    """The likeliest first. A student's 1,5 may be a number or a list; a key's is one of them. Raises `Refused`."""
    ways: list[Commas] = ["list"]
    if re.search(r"\d(,|\{,\})\d", text):
        if decimal_mark(language) == ",":
            text, ways = _PAIR.sub(r"\1;", text), ["decimal", "list"]
        else:
            ways = ["list", "thousands"] if re.match(r"\W*[(\[]|\W*\\left", text) else ["thousands", "list"]
        ways = ways[: 1 if "decimal" in ways else 2] if is_key else [*ways, "decimal"]
    trees, faults = [], []
    for spelling in dict.fromkeys((text, _POWER_OR_EULER.sub(" e", text))):
        for commas in dict.fromkeys(ways):
            try:
                trees.append(parse(spelling, commas=commas))
            except Refused as fault:
                faults.append(fault)
    if not trees:
        raise faults[0]
    return tuple(dict.fromkeys(trees))


def as_read(text: str, language: str) -> str:
    """Raises `Refused`."""
    return line(readings(text, language)[0], decimal_mark(language))


def preview(typed: str, language: str) -> str:
    """What stands under the field while the student types. It knows nothing of the key."""
    try:
        return _("Read as: {maths}").format(maths=as_read(typed, language)) if typed.strip() else ""
    except Refused as fault:
        return str(fault)
