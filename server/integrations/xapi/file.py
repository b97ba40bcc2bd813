"""Statements as a file, one to a line."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pydantic_core import to_json

from server.infra.private_files import new_private_file
from server.integrations.xapi.names import Plain
from server.integrations.xapi.reading import Stretch, logs, read
from server.integrations.xapi.statements import Scope, Writer

_TELL_EVERY = 100_000


def statements(scope: Scope, course: str | None = None) -> Iterator[Plain]:
    writer, only = Writer(scope), {"course": course} if course else {}
    for pk, public_id, origin, last in logs(scope).filter(last__gt=0).values_list("pk", "public_id", "origin", "last"):
        for _, said in read(writer, Stretch(pk, public_id, origin, 0, last), **only):
            yield from said


def write_file(path: Path, scope: Scope, course: str | None, progress: Callable[[str], None]) -> int:
    """Returns how many statements it holds."""
    count = 0
    with new_private_file(path) as file:
        for count, statement in enumerate(statements(scope, course), 1):
            file.write(to_json(statement) + b"\n")
            if count % _TELL_EVERY == 0:
                progress(f"Wrote {count:,} statements")
    return count
