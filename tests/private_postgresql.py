"""A real PostgreSQL in a temporary folder, on a free loopback port."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.ports import reserve_port

_DEBIANS = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
_INITDB = _DEBIANS[-1] if _DEBIANS else shutil.which("initdb")
MISSING = "" if _INITDB else "PostgreSQL is not installed (on Debian or Ubuntu: apt install postgresql)"
_OWNER = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}  # it refuses root


class PostgreSQL:
    def __init__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="cinq-postgresql-"))
        self._port, self._password = reserve_port(self), secrets.token_hex()
        (self._folder / "password").write_text(self._password)
        if _OWNER:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, "postgres")
        options = "--username cinq --auth password --pwfile password --encoding UTF8 --locale C --no-sync"
        self._run("initdb", *options.split())
        self.start()

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off -c full_page_writes=off -c jit=off"
        self._run("pg_ctl", "start", "--wait", "--log", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "fast")

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self, copy_of="template1"):
        """Its DATABASE_URL."""
        name, address = f"school_{secrets.token_hex(4)}", f"postgresql://cinq:{self._password}@127.0.0.1:{self._port}"
        with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of}")
        return f"{address}/{name}"

    def _run(self, program, *arguments):
        command = [Path(_INITDB).resolve().with_name(program), *arguments, "-D", "data"]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True, **_OWNER)
        assert done.returncode == 0, done.stdout + done.stderr
