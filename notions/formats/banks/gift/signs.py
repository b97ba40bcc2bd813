"""Tells GIFT's own signs from the same characters in maths, addresses and HTML, where authors seldom escape them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from notions.formats.banks.from_text import MATHS

# Moodle's export doubles every backslash, and people typing by hand do not.
_FORMULA = re.compile(
    r"\\\\\((?>(?!\\\\[()]).)++\\\\\)|\\\\\[(?>(?!\\\\[][]).)++\\\\]|(?P<escape>\\[\\~=#{}:])|" + MATHS.pattern,
    re.DOTALL,
)
_NOT_A_FORMULA = re.compile(r"\n\s*(?:\n|~|::)|(?<![\\\w])\{\s*[=~#]|(?<!\\)[=~]\s*\$+$")
_ESCAPE = re.compile(r"\\([\\~=#{}:n])")
_ESCAPE_BY_HAND = re.compile(
    r"\\(?!n(?:eq?|u|ot|otin|abla|eg|i|mid|leq|geq|less|gtr|parallel|subseteq|exists|ewline)(?![a-zA-Z]))([\\~=#{}:n])"
)
_QUOTED = re.compile(
    r"\{mlang[\w, -]{0,80}}|\\[\\~=#{}:]|&#\w{1,8};|(?<=\w/)~(?=\w)|[?&][\w-]{1,40}=(?=[\w%])(?<!\?.=)"
    r"""|<[a-zA-Z]\w*(?>\s+[\w:-]+\\?=(?:"[^"<>]*"|'[^'<>]*'|[\w#%]+))++\s*/?>|<[!]--[^<>{}]*-->"""
)
_ARGUMENT = re.compile(
    r"(?:[\^_}\]]|\\(?!(?:in|notin|subset|subseteq|cup|cap|setminus|left|big)\b)[a-zA-Z]+ ?)\\\{|\\\{,"
)


def masked(text: str) -> str:
    """The text with formulas, escapes and HTML overwritten by x, so that only GIFT's own signs are left."""
    return "".join(
        "x" * len(part) if is_formula else _QUOTED.sub(lambda quoted: "x" * len(quoted[0]), part)
        for part, is_formula in _parts(text)
    )


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return "".join(_latex(part) if is_formula else _ESCAPE.sub(_sign, part) for part, is_formula in _parts(text))


def escaped(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text).replace("\n", "\\n")


def _parts(text: str) -> Iterator[tuple[str, bool]]:
    start = 0
    if "$" in text or "\\" in text or "[tex]" in text:
        for found in _FORMULA.finditer(text):
            if not found["escape"] and _is_formula(found[0]):
                yield text[start : found.start()], False
                yield found[0], True
                start = found.end()
    yield text[start:], False


@lru_cache(maxsize=1024)  # each formula is met when its question is masked, and again when it is unescaped
def _is_formula(text: str) -> bool:
    """False for text between two stray dollars that crosses into or out of the answers."""
    depth = 0
    for sign in re.findall(r"\\.|[{}]", text):
        depth += (sign == "{") - (sign == "}")
        if depth < 0:
            return False
    return not depth and not _NOT_A_FORMULA.search(text)


@lru_cache(maxsize=1024)
def _latex(formula: str) -> str:
    r"""In LaTeX typed as it is, `\{` is a set's brace and `\\` ends a row. Escaped for GIFT, they are `{` and `\`."""
    if formula.startswith("\\\\") or (re.search(r"\\\\[a-zA-Z]{2}", formula) and not _has_bare_brace(formula)):
        return _ESCAPE.sub(_sign, formula)
    if _has_bare_brace(formula) or not _ARGUMENT.search(formula):
        return re.sub(r"\\\\|\\([~=:])", lambda found: found[1] or found[0], formula)
    return _ESCAPE_BY_HAND.sub(
        _sign, re.sub(r"\\\\(?=\s)", r"\\\\\\\\", formula) if "\\\\\\\\" not in formula else formula
    )


def _has_bare_brace(text: str) -> bool:
    return "{" in _ESCAPE.sub("", text)


def _sign(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else escape[1]
