"""Copying a whole database out and back in. Nothing here uses a model, so it works before a migration too."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from django.db import connection

from notions.disk import flush_names
from notions.errors import Refused
from server.infra.sql import rows


class DamagedDatabase(Refused):
    pass


class SQLite:
    def __init__(self, path: Path | None = None) -> None:
        self._path = path or Path(connection.settings_dict["NAME"])

    @property
    def files(self) -> list[Path]:
        return [self._path.with_name(self._path.name + ending) for ending in ("", "-wal", "-shm")]

    def size(self) -> int:
        return int(rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0])

    def dump_size(self) -> int:
        """At most. It is read from the file, since the database may be damaged."""
        return sum(path.stat().st_size for path in self.files if path.exists())

    def dump(self, copy: Path) -> None:
        """Copies in one read transaction, so syncs go on. Free pages, and so deleted rows, are not copied."""
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database:
                database.execute("VACUUM INTO ?", [str(copy)])
        except sqlite3.OperationalError as error:
            raise Refused(f"{self._path} cannot be copied to {copy.parent.parent}: {error}.") from error
        except sqlite3.DatabaseError as error:
            raise DamagedDatabase(f"{self._path} is damaged: {error}. Restore a backup.") from error

    def check(self, copy: Path) -> None:
        try:
            with closing(sqlite3.connect(copy)) as database:
                (finding,) = database.execute("PRAGMA integrity_check(1)").fetchone()
                database.execute("SELECT 1 FROM django_migrations")
        except sqlite3.DatabaseError as error:
            finding = str(error)
        if finding != "ok":
            raise DamagedDatabase(f"The backup's database is damaged: {finding}.")

    def is_in_use(self) -> bool:
        """Whether another connection is open. In WAL mode even an idle one holds a shared lock."""
        connection.close()
        try:
            with closing(sqlite3.connect(self._path, timeout=0)) as database:
                database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        return False

    def load(self, copy: Path) -> None:
        connection.close()
        copy.chmod(0o600)
        for journal in self.files[1:]:  # or it would be played over the new database
            journal.unlink(missing_ok=True)
        copy.replace(self._path)
        flush_names(self._path.parent)


class PostgreSQL:
    files: tuple[Path, ...] = ()

    def size(self) -> int:
        return int(rows("SELECT pg_database_size(current_database())")[0][0])

    def dump_size(self) -> int:
        """Roughly: a dump is compressed, and has no indexes."""
        return self.size() // 4

    def dump(self, copy: Path) -> None:
        self._run("pg_dump", "--format=custom", f"--file={copy}")

    def check(self, copy: Path) -> None:
        """Reads the whole dump, into the script that `load` runs."""
        script = copy.with_suffix(".sql")
        self._run("pg_restore", "--no-owner", "--no-privileges", f"--file={script}", str(copy), connect=False)
        _program("psql")

    def is_in_use(self) -> bool:
        return bool(
            rows(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid() "
                "AND usename IS NOT NULL AND coalesce(backend_type, 'client backend') = 'client backend'"
            )
        )

    def load(self, copy: Path) -> None:
        """Replaces all tables in one transaction. `pg_restore --clean` would leave those of later migrations."""
        tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
        connection.close()
        dropping = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
        script = f"--file={copy.with_suffix('.sql')}"
        self._run("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", *dropping, script)

    def _run(self, program: str, *options: str, connect: bool = True) -> None:
        """The password goes in the environment, where other users of the machine cannot read it."""
        command, secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, ["--no-password"])
        arguments = [_program(program), *options, *(command[1:] if connect else [])]
        done = subprocess.run(arguments, env={**os.environ, **(secrets or {})}, capture_output=True, text=True)
        if done.returncode:
            # Further lines may quote a student's row.
            cause = done.stderr.strip().partition("\n")[0]
            raise Refused(f"{program} failed: {cause}")


def database() -> SQLite | PostgreSQL:
    return SQLite() if connection.vendor == "sqlite" else PostgreSQL()


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise Refused(f"Backups need {name} on the PATH. Install PostgreSQL's client programs, no older than its server.")
