"""One spelling for the characters that keyboards and word processors vary, with powers and fractions kept."""

import re
import unicodedata

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"
LOWERED = "₀₁₂₃₄₅₆₇₈₉"

# Before NFKC, which would make º an o, and ´ a space with an accent.
_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‚‛´`′ʼ", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
)
_DASHES_AND_SLASHES = str.maketrans(dict.fromkeys("−–—‐‑‒―", "-") | dict.fromkeys("⁄∕", "/"))


def plain_characters(text: str) -> str:
    """2³ becomes 2^3, x₁ becomes x_1 and 1½ becomes 1 1/2, where Unicode's own folding gives 23, x1 and 11/2."""
    if not text.isascii():
        text = re.sub(f"([{RAISED[:10]}]+)[⁄/]([{LOWERED}]+)", lambda f: f" {_level(f[1])}/{_level(f[2])}", text)
        text = re.sub(f"[{RAISED}]+", lambda raised: f"^{raised[0]}\0", text)
        text = re.sub(f"[{LOWERED}]+", "_\\g<0>\0", text)
        text = re.sub("[¼-¾⅐-⅞]", " \\g<0>\0", text)
        text = re.sub("\0(?=\\d)", " ", text).replace("\0", "")
        text = _level(text.translate(_LOOKALIKES)).translate(_DASHES_AND_SLASHES)
    return " ".join(text.replace("`", "'").split())


def _level(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
