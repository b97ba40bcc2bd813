"""Making backups, by hand, each night and before a migration, and pruning old ones."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from notions.errors import Refused
from server.infra import clock
from server.infra.home import home
from server.infra.private_files import UNFINISHED, new_private_file
from server.lifecycle.backups import archive
from server.lifecycle.backups.databases import database

_STAMP = "%Y%m%d-%H%M%S"
_PRUNED = re.compile(r"(cinq|nightly|before-migration|before-restore)-\d{8}-\d{6}(-\d+)?(\.zip|\.damaged)")
_DAY = 86_400


def backups_folder() -> Path:
    folder: Path = settings.BACKUPS
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def new_name(folder: Path, occasion: str, ending: str = ".zip") -> Path:
    stem = f"{occasion}-{datetime.now(UTC):{_STAMP}}"
    paths = (folder / (f"{stem}-{number}{ending}" if number > 1 else stem + ending) for number in count(1))
    return next(path for path in paths if not path.exists())


def back_up(path: Path) -> Path:
    if path.resolve().is_relative_to(Path(default_storage.path("")).resolve()):
        raise Refused(f"{path} is among the files that the server hands out. Choose another folder.")
    with new_private_file(path) as file:
        database().dump(dump := Path(file.name).with_name(archive.DATABASE))
        applied = sorted(MigrationRecorder(connection).applied_migrations())
        made = datetime.now(UTC).isoformat(timespec="seconds")
        archive.pack(file, archive.Index(made=made, database=connection.vendor, migrations=applied), _members(dump))
    return path


def last_backup() -> Path | None:
    """The newest backup in the backups folder. Those written elsewhere are not seen."""
    made = {}
    for path in settings.BACKUPS.glob("*.zip"):
        with suppress(FileNotFoundError):  # pruned meanwhile
            made[path] = path.stat().st_mtime
    return max(made, key=made.__getitem__, default=None)


def nightly() -> None:
    automatic("nightly")


def automatic(occasion: str) -> None:
    """Makes a backup, unless backups are off, and only then deletes the old ones."""
    if settings.BACKUP_DAYS:
        _prune(back_up(new_name(backups_folder(), occasion)))


def _prune(newest: Path) -> None:
    """Deletes old backups that Cinq named, and what a killed backup or restore left behind."""
    now = clock.trusted(time.time())
    for path in [*newest.parent.iterdir(), *home().glob(f"{UNFINISHED}*")]:
        with suppress(FileNotFoundError):
            days = (now - path.stat().st_mtime) / _DAY
            is_old = _PRUNED.fullmatch(path.name) and days > settings.BACKUP_DAYS
            if path != newest and (is_old or (path.name.startswith(UNFINISHED) and days > 1)):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _members(dump: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The files of a backup. Parts are saved before their rows, so listing them after the dump misses none."""
    yield archive.DATABASE, dump.open("rb")
    for name in archive.HOME_FILES:
        if (home() / name).exists():
            yield name, (home() / name).open("rb")
    for name in _stored(""):
        with suppress(FileNotFoundError):  # a draft that has since been renamed
            yield f"{archive.FILES}/{name}", default_storage.open(name)


def _stored(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in sorted(files))
        for inner in sorted(folders):
            yield from _stored(f"{folder}{inner}/")
