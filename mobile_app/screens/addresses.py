"""Places and commands as a name and a query, for a page's links and buttons."""

import re
from dataclasses import MISSING, fields
from typing import TypeVar
from urllib.parse import parse_qs, urlencode

from cattrs import BaseValidationError

from mobile_app.screens import commands, places
from mobile_app.screens.blocks import Action
from notions.plain import converter

A = TypeVar("A", bound=Action)
_LONGEST = 2000


def _name(kind: type) -> str:
    return re.sub("(?<=.)([A-Z])", r"-\1", kind.__name__.removeprefix("To")).lower()


# A place and a command may share a name, as the place that asks before a test is handed in does.
_KINDS = {
    (_name(kind), issubclass(kind, places.Place)): kind
    for kind in (*vars(places).values(), *vars(commands).values())
    if isinstance(kind, type) and issubclass(kind, Action) and not kind.__subclasses__()
}


def address_of(action: Action) -> str:
    """As in `lesson/?chapter=fractions&lesson=1`."""
    given = {each.name: value for each in fields(action) if (value := getattr(action, each.name)) != each.default}
    query = urlencode(
        {name: int(value) if isinstance(value, bool) else value for name, value in given.items()}, doseq=True
    )
    return f"{_name(type(action))}/{'?' * bool(query)}{query}"


def action_at(address: str, family: type[A]) -> A | None:
    """None if it names nothing of that family. A value that cannot be read gives way to its default."""
    name, _mark, query = address.partition("?")
    kind = _KINDS.get((name.removesuffix("/"), issubclass(family, places.Place)))
    if not kind or not issubclass(kind, family) or len(query) > _LONGEST:
        return None
    given, values = parse_qs(query.replace("%00", "%EF%BF%BD"), keep_blank_values=True), {}  # PostgreSQL refuses a NUL
    for each in fields(kind):
        try:
            texts = [text.replace("0", "") if each.type is bool else text for text in given[each.name]]
            values[each.name] = converter.structure(texts if each.default == () else texts[-1], each.type)  # type: ignore[arg-type]
        except (BaseValidationError, KeyError, ValueError):
            if each.default is MISSING:
                return None
    return kind(**values)
