"""Clears deleted rows out of the database's own files."""

import sqlite3
import time
from contextlib import closing

from django.db import connection

_TRIES = 40
_PAUSE = 0.25  # seconds


def scrub() -> bool:
    """Wipes SQLite's free pages. False if a long read still needs them. PostgreSQL reuses its own in time."""
    if connection.vendor != "sqlite":
        return True
    if connection.in_atomic_block:
        return False
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")  # secure_delete alone would miss the copies that page splits leave behind
    # A checkpoint keeps writers out for as long as it waits, so it tries often and briefly.
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=_PAUSE)) as database:
        for _ in range(_TRIES):
            busy, *_pages = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy:
                return True
            time.sleep(_PAUSE)
    return False
