"""Clears deleted rows out of an SQLite database's own files. PostgreSQL reuses its room in time.

SQLite zeroes a row as it deletes it, but a stray copy may remain where pages were once rebalanced. Only rebuilding the
file clears those, and that shuts writers out. So a large file is rebuilt when the server next starts.
"""

import shutil
import sys
import time
from pathlib import Path

from django.db import connection

from server.infra.home import home
from server.infra.short_transactions import PAUSE
from server.infra.sql import execute, rows
from server.lifecycle.backups.databases import SQLite

_QUICKLY_REBUILT = 60_000_000  # bytes
_TRIES = 20


def scrub() -> bool:
    """False if a long read still needs the old pages."""
    if connection.vendor != "sqlite":
        return True
    if connection.in_atomic_block:
        return False
    if SQLite().size() <= _QUICKLY_REBUILT:
        execute("VACUUM")
    else:
        _mark().touch()
    return empty_log()


def rebuild_if_due() -> None:
    """Call it before anything is served. It needs room for two more copies."""
    if connection.vendor == "sqlite" and _mark().exists() and shutil.disk_usage(home()).free > 2.5 * SQLite().size():
        print("Rebuilding the database…", file=sys.stderr)
        execute("VACUUM")
        empty_log()
        _mark().unlink(missing_ok=True)


def empty_log() -> bool:
    """The write-ahead log holds earlier pages. Writers wait while this does, so it gives way and tries again."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return connection.vendor != "sqlite"
    ((patience,),) = rows("PRAGMA busy_timeout")
    execute("PRAGMA busy_timeout = 200")
    try:
        for _ in range(_TRIES):
            execute("PRAGMA wal_checkpoint(PASSIVE)")  # the bulk of it, while writers go on
            if not rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                return True
            time.sleep(PAUSE)
        return False
    finally:
        execute(f"PRAGMA busy_timeout = {patience}")


def _mark() -> Path:
    return home() / "rebuild-due"
