"""Reading a model's text as a shape. It is only ever data: nothing in it is followed, fetched or run."""

import json
import re
import unicodedata
from typing import Any

from pydantic import ValidationError

from server.integrations.drafting.client import Unusable
from server.integrations.drafting.shapes import Shape, texts_of

# Models forget to double LaTeX's backslash, and JSON would read \frac and \times as control characters.
_LIKE_ESCAPES = r"frac|times|text|theta|tan|tfrac|triangle|to\b|beta|bar|binom|begin|right|rho|neq"
_BACKSLASH = re.compile(rf'\\\\|\\(?={_LIKE_ESCAPES}|[^"/bfnrtu]|u(?![\da-fA-F]{{4}}))')
_OTHER_DELIMITERS = re.compile(r"\\[(\[]([^\n]{1,500}?)\\[)\]]")
_TAG = r"(?<!<)</?[a-z][a-z0-9]*(?:\s+[a-z-]+=[^<>]*)?\s*/?>|<!--|<\|\w+\|>"
_MARKUP = re.compile(rf"{_TAG}|\]\([^)]*\)|\b[a-z]+://\S+|\bwww\.\S+", re.IGNORECASE)
_MAY_BE_LEFT_OUT = {"calculation": "", "condition": "", "notion": "", "needs": []}
_JOINERS = "\u200c\u200d"  # unseen, but some scripts are spelt with them
_MOST_STARTS = 20


def read_reply(text: str, shape: type[Shape], sent: str) -> Shape:
    """`sent` is the course's text, whose own markup may be repeated. Raises `Unusable`."""
    found = _object_in(text.rpartition("</think>")[2], shape)
    try:
        read = shape.model_validate(_cleaned(_MAY_BE_LEFT_OUT | found))
    except (ValidationError, RecursionError):
        raise Unusable("The reply lacked a part, or a part was too long.") from None
    if any(markup not in sent for each in texts_of(read) for markup in _MARKUP.findall(each)):
        raise Unusable("The reply held HTML, a link or an image.")
    return read


def _object_in(text: str, shape: type[Shape]) -> dict[str, Any]:
    """A fence or a few words may stand around it."""
    text = _BACKSLASH.sub(r"\\\\", text)
    for start in list(re.finditer(r'\{\s*"', text))[:_MOST_STARTS]:
        try:
            found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, start.start())[0]
        except (ValueError, RecursionError):
            continue
        if next(iter(shape.model_fields)) in found:
            return found
    raise Unusable("The reply was cut short, or was not the JSON asked for.")


def _cleaned(value: Any) -> Any:
    """Without the characters that a reviewer could not see."""
    if isinstance(value, dict):
        return {key: _cleaned(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_cleaned, value))
    if not isinstance(value, str):
        return "" if value is None else value
    seen = (c for c in value.replace("\t", " ") if c in f"\n{_JOINERS}" or not unicodedata.category(c).startswith("C"))
    return _OTHER_DELIMITERS.sub(lambda maths: f"${maths[1].strip()}$", "".join(seen))
