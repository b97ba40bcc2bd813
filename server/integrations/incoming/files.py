"""Statements from a file: JSON lines, a JSON list, or a record store's reply."""

import codecs
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, Any

from django.utils.translation import gettext

from notions.errors import Refused
from server.integrations.incoming import receiving, statements
from server.integrations.incoming.models import Source
from server.integrations.incoming.receiving import Fate

LARGEST_JSON = 20_000_000  # bytes that are read at once: a line, or a file that is not in lines
_PER_COMMIT = 500
_FAULTS_NAMED = 5


@dataclass
class Loaded:
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(map(str, Fate), 0))
    unreadable: int = 0
    faults: list[str] = field(default_factory=list)  # of the first of those

    def note(self, place: str, error: Refused) -> None:
        self.unreadable += 1
        self.faults = [*self.faults, f"{place}: {error}"][:_FAULTS_NAMED]


def load(source: Source, file: IO[bytes], now: float) -> Loaded:
    """Passes over what cannot be read. Loading a file again adds nothing, and completes a load that was cut short."""
    said = _read(file, loaded := Loaded())
    while batch := list(islice(said, _PER_COMMIT)):
        for fate in receiving.store(source, batch, now):
            loaded.counts[fate] += 1
    if not any(loaded.counts.values()):
        raise Refused(" ".join([gettext("The file has no xAPI statement, in JSON or JSON lines."), *loaded.faults[:1]]))
    return loaded


def _read(file: IO[bytes], loaded: Loaded) -> Iterator[statements.Said]:
    earlier = Counter[str]()
    for line, value in _values(file, loaded):
        listed = value.get("statements", value) if isinstance(value, dict) else value
        for number, plain in enumerate(listed if isinstance(listed, list) else [listed], 1):
            try:  # Learning Locker wraps each
                yield statements.read(plain.get("statement", plain) if isinstance(plain, dict) else plain, earlier)
            except Refused as error:
                loaded.note(f"Line {line}, statement {number}" if isinstance(listed, list) else f"Line {line}", error)


def _values(file: IO[bytes], loaded: Loaded) -> Iterator[tuple[int, Any]]:
    """Each JSON value, after the line at which it begins."""
    start = file.read(LARGEST_JSON + 1).removeprefix(codecs.BOM_UTF8)
    try:
        whole = statements.parsed(start)
    except Refused as error:
        if not start.lstrip().partition(b"\n")[0].rstrip().endswith((b"}", b"]")):
            advice = gettext("A file of more than 20 MB must have one statement to a line.")
            raise Refused(advice if file.read(1) else str(error)) from None
    else:
        if not file.read(1):
            yield 1, whole
            return
    file.seek(0)
    for number, line in enumerate(iter(lambda: file.readline(LARGEST_JSON), b""), 1):
        try:
            if line.strip():
                yield number, statements.parsed(line.removeprefix(codecs.BOM_UTF8))
        except Refused as error:
            loaded.note(f"Line {number}", error)
