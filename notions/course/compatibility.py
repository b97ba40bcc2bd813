"""Which format a release needs. An app that reads only format 1 keeps the release that it has, and asks for an update.

Such an app passes over fields that it does not know, so it would show, mark or name a newer question wrongly. Hence
whatever is not listed here needs format 2. List a new field only if that app does no harm by ignoring it.
"""

from collections.abc import Iterator
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any

FORMAT = 2  # the latest, which this version reads

_HARMLESS_FIELDS = {
    "Outline": "title language settings notions chapters listings essentials licence credits former",
    "Settings": "practice_target test_target ability look_ahead",
    "Notion": "id title unit area",
    "Chapter": "id title grade prerequisites expected cycle rulings",
    "Ruling": "strategy chapter pinned",
    "ChapterText": "questions reading typeset",
    "Reading": "lessons essential",
    "Question": "id chapter kind text choices explanation tolerance difficulty notions reserved order sealed",
    "Choice": "text correct feedback match pinned",
    "Typeset": "documents pictures",
    "Document": "blocks",
    "Block": "kind spans level marker indent quote rows",
    "Cell": "spans align",
    "Span": "text bold italic code script formula image",
    "Picture": "png width height depth",
}
_KNOWN_VALUES = {
    ("Settings", "ability"): "eap ml",
    ("Question", "kind"): "single multiple truefalse numeric short matching",
    ("Question", "difficulty"): "easy medium hard",
    ("Question", "order"): "shuffled written lettered",
    ("Block", "kind"): "paragraph heading item code table maths rule",
}
# For authors. Anything else goes by the name of its field or value.
_WORDS = {
    "variation": "variables",
    "variant": "variables",
    "marking": "required forms, units or capitals",
    "sound": "audio",
    "steps": "worked steps",
    "after": "problems in parts",
    "passage": "passages",
    "gaps questions": "gaps",
}


def novelties(part: object) -> tuple[str, ...]:
    """What a chapter's text or an outline uses that an app of format 1 would get wrong, in an author's words."""
    return tuple(sorted({_WORDS.get(name, name.replace("_", " ")) for name in _unknown(part)}))


def format_for(used: tuple[str, ...]) -> int:
    return FORMAT if used else 1


def _unknown(value: Any) -> Iterator[str]:
    kind: Any = type(value)
    if is_dataclass(value):
        owner = kind.__name__
        for name, is_harmless, default in _fields(kind):
            if (held := getattr(value, name)) == default:
                continue
            if not is_harmless:
                yield name
            elif (known := _KNOWN_VALUES.get((owner, name))) and held not in known.split():
                yield f"{held} {owner.lower()}s" if name == "kind" else held
            else:
                yield from _unknown(held)
    elif kind in (tuple, list, dict):  # not a listing, which repeats what its question says
        for each in value.values() if isinstance(value, dict) else value:
            yield from _unknown(each)


@cache
def _fields(kind: Any) -> list[tuple[str, bool, object]]:
    """Each field's name, whether format 1 may have it, and the value for which a release leaves it out."""
    harmless = _HARMLESS_FIELDS.get(kind.__name__, "").split()
    return [
        (each.name, each.name in harmless, each.default if each.default_factory is MISSING else each.default_factory())
        for each in fields(kind)
    ]
