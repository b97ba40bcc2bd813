"""Two people edit one thing at once. Changes to different fields are both kept, and the others are listed."""

from collections.abc import Callable, Mapping
from itertools import starmap
from typing import Any

from django.utils.translation import gettext, pgettext

from notions.errors import Stale
from notions.plain import fingerprint

InWords = Callable[[str, Any], tuple[str, Any]]  # a field's label, and its value as a person knows it


def _as_named(name: str, value: Any) -> tuple[str, Any]:
    return name.replace("_", " "), value


class Conflict(Stale):
    """`seen` goes in the form that shows it. Saving that replaces these fields, and still keeps their other changes."""

    def __init__(self, seen: str, theirs: dict[str, Any], in_words: InWords) -> None:
        self.seen = f"{seen}.{marks_of(theirs)}"
        listed = "; ".join(
            gettext("%(label)s: %(value)s") % {"label": label, "value": _shown(value)}
            for label, value in starmap(in_words, theirs.items())
        )
        super().__init__(
            gettext(
                "Someone else changed this while you had it open. They saved %(listed)s. Save again to replace that."
            )
            % {"listed": listed}
        )


def marks_of(values: Mapping[str, Any]) -> str:
    """Goes in the form, and tells later which fields were changed, and by whom."""
    return ".".join(_mark(name, value) for name, value in values.items())


def merged(seen: str, now: Mapping[str, Any], mine: Mapping[str, Any], in_words: InWords = _as_named) -> dict[str, Any]:
    """`seen` is `marks_of` the values that the form was drawn with. Raises `Conflict`."""
    was = set(seen.split("."))
    differing = [name for name in now if _mark(name, now[name]) not in (_mark(name, mine[name]), *was)]
    if theirs := {name: now[name] for name in differing if _mark(name, mine[name]) not in was}:
        raise Conflict(seen, theirs, in_words)
    return {**mine, **{name: now[name] for name in differing}}


def _mark(name: str, value: Any) -> str:
    return fingerprint([name, ascii(value)], 8)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return gettext("yes") if value else gettext("no")
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))[:300] or pgettext("value", "none")
    return gettext("“%(text)s”") % {"text": str(value)[:200]} if value not in (None, "") else pgettext("value", "none")
