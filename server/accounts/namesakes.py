"""Telling whether two names may be one child's."""

import re

from notions.plain import searchable


def loosely(name: str) -> str:
    """A form in which “DUPONT, Zoe” equals “Zoé Dupont”."""
    return " ".join(sorted(filter(None, re.split(r"[\s,-]+", searchable(name)))))
