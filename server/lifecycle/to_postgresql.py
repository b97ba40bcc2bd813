"""Moves a school from SQLite to PostgreSQL, in one transaction, so that a failure leaves the target empty."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from notions.disk import flush_names
from notions.errors import Refused
from server.infra.home import home
from server.infra.sql import rows
from server.lifecycle.backups import restore_lock
from server.lifecycle.backups.databases import SQLite
from server.lifecycle.backups.making import back_up, backups_folder, new_name

_CONSTRAINTS = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype IN ('f', 'u') AND conrelid = ANY(%s::regclass[]) ORDER BY contype
"""
_INDEXES = """
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = ANY(%s::regclass[]) AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
"""


@dataclass(frozen=True)
class Moved:
    rows: dict[str, int]  # how many, by table
    backup: Path | None  # of the school as it was in SQLite; None if backups are off


def source_path() -> Path:
    return home() / "cinq.sqlite3"


def move_to_postgresql(progress: Callable[[str], None]) -> Moved:
    """The SQLite file is deleted, since no erasure would reach it. Its backup expires like any other."""
    _check(path := source_path())
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as source, transaction.atomic():
        source.execute("BEGIN")  # one view of every table
        _check_version(source)
        progress("Making the tables")
        call_command("migrate", verbosity=0)
        tables = sorted(set(connection.introspection.table_names()) - {MigrationRecorder.Migration._meta.db_table})
        connection.check_constraints()  # a table with checks still to run cannot be altered
        _run(f"TRUNCATE {', '.join(map(connection.ops.quote_name, tables))}")  # of what migrations put there
        with _indexes_afterwards(tables):
            progress("Copying")
            counts = {table: _copy(source, table) for table in tables}
            progress("Making the indexes")
        _continue_numbering(source, tables)
        backup = back_up(new_name(backups_folder(), "before-move"), SQLite(path)) if settings.BACKUP_DAYS else None
    for file in SQLite(path).files:
        file.unlink(missing_ok=True)
    flush_names(path.parent)
    _run(f"ANALYZE {', '.join(map(connection.ops.quote_name, tables))}")
    return Moved(counts, backup)


def _check(path: Path) -> None:
    if connection.vendor != "postgresql":
        raise Refused("Set DATABASE_URL to the new, empty PostgreSQL database, and leave CINQ_HOME as it is.")
    if connection.introspection.table_names():
        raise Refused("The database that DATABASE_URL names has tables already. Make a new one. Nothing was changed.")
    if not (path.exists() and path.stat().st_size):
        raise Refused(f"There is no school in {path}. Check CINQ_HOME.")
    if not restore_lock.hold_alone() or SQLite(path).is_in_use():
        raise Refused("A server, a worker or another command is using this school. Stop them all, then move it.")
    if restore_lock.unfinished_restore().exists():
        raise Refused("A restore was cut short. Run `cinq restore` again without DATABASE_URL, then move the school.")


def _check_version(source: sqlite3.Connection) -> None:
    try:
        applied = set(source.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.DatabaseError as error:
        raise Refused(f"{source_path()} is damaged: {error}. Restore a backup.") from error
    loader = MigrationLoader(None)
    if applied - loader.disk_migrations.keys():
        raise Refused(f"{source_path()} is of a newer version of Cinq. Upgrade first.")
    if loader.graph.nodes.keys() - applied:
        raise Refused(f"{source_path()} is of an earlier version. Run `cinq jobs` without DATABASE_URL to upgrade it.")


@contextmanager
def _indexes_afterwards(tables: list[str]) -> Iterator[None]:
    """Building an index, or checking a key, is far quicker for a whole table than row by row."""
    statements = rows(_CONSTRAINTS, tables) + rows(_INDEXES, tables)
    for dropping, _ in statements:
        _run(dropping)
    yield
    for _, making in reversed(statements):
        _run(making)


def _copy(source: sqlite3.Connection, table: str) -> int:
    """PostgreSQL reads dates, ids, truth values and JSON in the very forms that Django gives them in SQLite."""
    name = connection.ops.quote_name
    try:
        found = source.execute(f"SELECT * FROM {name(table)}")
        columns = ", ".join(name(column) for column, *_ in found.description)
        with connection.cursor() as cursor:
            with cursor.copy(f"COPY {name(table)} ({columns}) FROM STDIN") as copy:
                for row in found:
                    copy.write_row(row)
            return int(cursor.rowcount)
    except (psycopg.Error, sqlite3.Error) as error:
        # The rest would quote a student's row.
        place = (isinstance(error, psycopg.Error) and error.diag.context) or table
        cause = str(error).partition("\n")[0]
        raise Refused(f"{place.partition(':')[0]} failed: {cause}. Nothing was changed.") from None


def _continue_numbering(source: sqlite3.Connection, tables: list[str]) -> None:
    """From the last number ever given, so that a deleted row's is not given again."""
    last = dict(source.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"))
    with connection.cursor() as cursor:
        for table in last.keys() & tables:
            for sequence in connection.introspection.get_sequences(cursor, table):
                rows("SELECT setval(%s, %s)", sequence["name"], last[table])


def _run(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
