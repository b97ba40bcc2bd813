"""Zeroes the unused bytes of a live SQLite file, in short steps. See https://sqlite.org/fileformat2.html.

`secure_delete` misses the copies of rows that stay behind when pages are rebalanced, and VACUUM shuts writers out
until it has copied everything. This changes only bytes that SQLite never reads, so a kill or a power cut harms nothing.

It runs as a process of its own, since closing a file drops every lock that SQLite holds on it in that process.
"""

import os
import sqlite3
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from io import FileIO

STEP = 0.1  # seconds for which writers are kept out
PAUSE = 0.12  # seconds; a waiting writer tries again every 0.1
_PATIENCE = 10.0  # seconds that a long read may hold up one step

_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}  # of b-tree pages, by their first byte
_MOST_PAGES = 2**25  # below it, an overflow page begins with 0 or 1, and cannot be taken for a b-tree page
_LOCK_BYTES = 2**30  # their page holds no data, and Windows forbids reading it


class _Pages:
    """The file as it is while nobody can change it."""

    def __init__(self, file: FileIO) -> None:
        self._file = file
        file.seek(0)
        header = file.read(100)
        size, reserved, self.count, trunk, pointer_maps = struct.unpack(">16xH2xB7xII16xI44x", header)
        self._size = 65_536 if size == 1 else size
        if reserved or pointer_maps or self.count >= _MOST_PAGES:
            raise ValueError("Cinq makes no such database.")
        self._free: dict[int, int] = {}  # where the unused bytes of each free page begin
        while trunk and trunk not in self._free:
            following, leaves = struct.unpack_from(">II", page := self._read(trunk))
            self._free |= dict.fromkeys(struct.unpack_from(f">{leaves}I", page, 8), 0) | {trunk: 8 + 4 * leaves}
            trunk = following

    def wipe(self, number: int) -> None:
        if (offset := (number - 1) * self._size) == _LOCK_BYTES:
            return
        page = self._read(number)
        for start, end in [(self._free[number], self._size)] if number in self._free else list(_gaps(page)):
            if page[start:end] != (zeros := bytes(end - start)):
                self._file.seek(offset + start)
                self._file.write(zeros)

    def _read(self, number: int) -> bytes:
        self._file.seek((number - 1) * self._size)
        return self._file.read(self._size)


def _gaps(page: bytes) -> Iterator[tuple[int, int]]:
    """The room between a b-tree page's pointers and its cells, and its free blocks."""
    if not page or page[0] not in _HEADER_SIZES:
        return
    block, cells, end = struct.unpack_from(">HHH", page, 1)
    start, end = _HEADER_SIZES[page[0]] + 2 * cells, end or 65_536
    while start <= end <= len(page):
        yield start, end
        if not block:
            return
        if block < end:
            break
        following, size = struct.unpack_from(">HH", page, block)
        start, end, block = block + 4, block + size, following
    raise ValueError("The database is damaged.")


def wipe(path: str) -> bool:
    """False if a long read still needs the old pages."""
    with (
        FileIO(path, "r+") as file,  # closed last
        closing(sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)) as writer,
        closing(sqlite3.connect(path, timeout=STEP, isolation_level=None)) as checkpointer,
    ):
        number = 2  # the first page holds only the schema
        while _hold_still(writer, checkpointer):
            pages, deadline = _Pages(file), time.monotonic() + STEP
            while number <= pages.count and time.monotonic() < deadline:
                pages.wipe(number)
                number += 1
            # A commit makes other connections drop their cached pages, which they would write back unwiped.
            (version,) = writer.execute("PRAGMA user_version").fetchone()
            writer.execute(f"PRAGMA user_version = {version}")
            writer.execute("COMMIT")
            os.fsync(file.fileno())
            if number > pages.count:
                return any(_checkpoint(checkpointer, "TRUNCATE") for _ in _tries())
            time.sleep(PAUSE)
    return False


def _hold_still(writer: sqlite3.Connection, checkpointer: sqlite3.Connection) -> bool:
    """Takes the write lock with the whole log copied back, so that neither a commit nor a checkpoint can write."""
    for _ in _tries():
        _checkpoint(checkpointer, "PASSIVE")  # the bulk of it, while writers go on
        writer.execute("BEGIN IMMEDIATE")
        for _ in range(10):  # short reads end meanwhile
            if _checkpoint(checkpointer, "PASSIVE"):
                return True
            time.sleep(STEP / 10)
        writer.execute("ROLLBACK")
    return False


def _checkpoint(database: sqlite3.Connection, mode: str) -> bool:
    busy, frames, copied = database.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
    return bool(not busy and frames == copied)


def _tries() -> Iterator[None]:
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        yield
        time.sleep(2 * PAUSE)


if __name__ == "__main__":
    sys.exit(not wipe(sys.argv[1]))
