"""Statements as a file, one to a line."""

import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from pydantic_core import to_json

from notions.errors import Refused
from server.xapi.names import Plain
from server.xapi.reading import Stretch, logs, read
from server.xapi.statements import Scope, Writer

_TELL_EVERY = 100_000


def statements(scope: Scope, course: str | None = None) -> Iterator[Plain]:
    writer, only = Writer(scope), {"course": course} if course else {}
    for pk, public_id, origin, last in logs(scope).filter(last__gt=0).values_list("pk", "public_id", "origin", "last"):
        for _, said in read(writer, Stretch(pk, public_id, origin, 0, last), **only):
            yield from said


def write_file(path: Path, scope: Scope, course: str | None, progress: Callable[[str], None]) -> int:
    """The file appears whole or not at all, and only its owner can read it. Returns how many statements it holds."""
    if path.exists():
        raise Refused(f"{path} exists already. Choose another name.")
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.")
    count = 0
    with tempfile.TemporaryDirectory(prefix=".cinq-statements-", dir=path.parent) as folder:
        (draft := Path(folder, "draft")).touch(mode=0o600)
        with draft.open("wb") as file:
            for count, statement in enumerate(statements(scope, course), 1):
                file.write(to_json(statement) + b"\n")
                if count % _TELL_EVERY == 0:
                    progress(f"Wrote {count:,} statements")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return count
