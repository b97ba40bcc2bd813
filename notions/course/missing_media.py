"""A question that waits for an image or a recording. It stays in the draft, and no release has it."""

import re

WANTED = "⟦missing "


def wanted(kind: str, address: str) -> str:
    """Stands in the text, until its author puts the file in its place."""
    plain = re.sub(
        r"[][\\$`*<>|_⟦⟧\s]", lambda sign: f"%{ord(sign[0]):02X}" if sign[0] != "_" else "\\_", address[:200]
    )
    return f"{WANTED}{kind}: {plain}⟧"
