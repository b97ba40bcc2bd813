"""A text in several languages at once, as Moodle's two multi-language filters write it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from notions.formats.banks import remarks
from notions.formats.doubts import asked

_BRACED = r"\{\s*mlang\s+(?P<codes>[\w, -]{1,80})}(?P<words>(?>(?!\{\s*mlang).)*+)\{\s*mlang\s*}"
_TAGGED = (
    r"<span(?=[^<>]{0,200}multilang)[^<>]{0,200}?\blang=.(?P<code>[\w-]{1,20})[^<>]*+>"
    r"(?P<inner>(?>(?!</?span).|<span(?![^<>]*multilang)(?>(?!</?span).)*+</span>)*+)</span>"
)
_VERSION = re.compile(f"{_BRACED}|{_TAGGED}", re.DOTALL | re.IGNORECASE)
_QUESTION = "Some texts are written in several languages. Which should be kept?"
_WANTED: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def preferring(language: str) -> Iterator[None]:
    token = _WANTED.set(language.partition("-")[0].lower())
    try:
        yield
    finally:
        _WANTED.reset(token)


def in_one_language(text: str) -> str:
    if "mlang" not in text and "multilang" not in text:
        return text
    if not (codes := list(dict.fromkeys(code for version in _VERSION.finditer(text) for code in _codes(version)))):
        return text
    likely = _WANTED.get() if _WANTED.get() in codes else "other" if "other" in codes else codes[0]
    kept = asked("-or-".join(sorted(codes)), _QUESTION, {code: code for code in codes}, likely)
    if len(codes) > 1:
        remarks.note(f"It is written in several languages, of which “{kept}” is kept.")
    return _VERSION.sub(lambda each: (each["words"] or each["inner"] or "") if kept in _codes(each) else "", text)


def _codes(version: re.Match[str]) -> list[str]:
    return [re.split("[_-]", code.strip().lower())[0] for code in (version["codes"] or version["code"]).split(",")]
