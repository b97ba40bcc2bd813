"""A record as the columns of its row, and back.

A key has a column if queries need it or if every answer has it. All other keys stay in `rest`, as JSON, and so does any
value that its column cannot hold. So a new key, or a new kind of record, needs no migration.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic_core import from_json, to_json

from notions.learner.records import Answer, SittingEnd
from server.traces.ids import id_to_bytes, is_id

Plain = dict[str, Any]  # a record as devices send and get it

IMPORTED_SITTING = "imported-"  # and then the time of the import

WRITTEN = (
    *("uid", "kind", "course", "time", "sitting", "imported", "version_id", "release_id", "assignment", "chapter"),
    *("purpose", "position", "logged_correct", "seconds", "response", "rest"),
)
_COLUMN_OF_KEY = {
    **{key: key for key in ("sitting", "assignment", "chapter", "purpose", "position", "seconds")},
    "correct": "logged_correct",
    "question": "version__question",
    "version": "version__version",
    "release": "release__digest",
}
READ = ("kind", "uid", "course", "time", "response", "rest", *_COLUMN_OF_KEY.values())


def to_columns(
    plain: Plain, versions: Mapping[tuple[str, str, str], int], releases: Mapping[tuple[str, str], int]
) -> tuple[object, ...]:
    """The values of `WRITTEN`. `versions` and `releases` give the rows of those that this server knows."""
    rest = dict(plain)
    id, kind, course, time = rest.pop("id"), rest.pop("kind"), rest.pop("course"), rest.pop("time")

    def take(key: str, of_type: type, fits: Callable[[Any], object] = lambda _: True) -> Any:
        return rest.pop(key) if isinstance(rest.get(key), of_type) and fits(rest[key]) else None

    if version := versions.get((course, rest.get("question", ""), rest.get("version", ""))):
        del rest["question"], rest["version"]
    release = releases.get((course, rest.get("release", "")))
    if release or (kind == Answer.kind and rest["release"] == ""):
        del rest["release"]
    sitting, purpose = take("sitting", str), take("purpose", str, is_name)
    response = rest.pop("response") if kind == Answer.kind else None
    return (
        id_to_bytes(id),
        kind,
        course,
        time,
        None if sitting is None else id_to_bytes(sitting),
        sitting is not None and sitting.startswith(IMPORTED_SITTING),
        version,
        release,
        take("assignment", str, is_id) if kind in (Answer.kind, SittingEnd.kind) else None,
        take("chapter", str, is_name),
        purpose and str(purpose),
        take("position", int, lambda position: 0 <= position < 2**31),
        take("correct", bool),
        take("seconds", float),
        None if response is None else to_json(response).decode(),
        to_json(rest).decode() if rest else "",
    )


def from_columns(row: Sequence[Any]) -> Plain:
    """`row` begins with the values of `READ`."""
    kind, id, course, time, response, rest, *others = row
    plain = {"kind": kind, "id": id, "course": course, "time": time} if course else {"kind": kind, "id": id}
    if kind == Answer.kind:
        plain["release"], plain["response"] = "", response and from_json(response)
    for key, value in zip(_COLUMN_OF_KEY, others, strict=False):
        if value is not None:
            plain[key] = value
    return plain | from_json(rest) if rest else plain


def variant_in(rest: str) -> str:
    """The variant that a row's answer names, if any."""
    return str(from_json(rest).get("variant", "")) if '"variant"' in rest else ""


def is_name(text: str) -> bool:
    """Whether it could be an author's name for something. PostgreSQL refuses a NUL, and a long entry in an index."""
    return len(text) <= 150 and "\0" not in text
