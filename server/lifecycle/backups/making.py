"""Making backups: by hand, each night and before a migration."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Max
from django_tasks import TaskResultStatus

from notions.errors import Refused
from server.accounts import ledger
from server.infra.home import home
from server.infra.jobs.models import Job
from server.infra.private_files import UNFINISHED, new_private_file
from server.infra.storage.shared_home import fetch
from server.integrations.pooling.budget import mirror_budget
from server.lifecycle.backups import archive, disks, encryption
from server.lifecycle.backups.databases import SQLite, database
from server.lifecycle.backups.pruning import prune

_STAMP = "%Y%m%d-%H%M%S"
_PACKED = 0.5  # of a dump's size, roughly


def backups_folder() -> Path:
    folder: Path = settings.BACKUPS
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def new_name(folder: Path, occasion: str, ending: str = "") -> Path:
    stem, ending = f"{occasion}-{datetime.now(UTC):{_STAMP}}", ending or (".zip.age" if encryption.is_on() else ".zip")
    paths = (folder / (f"{stem}-{number}{ending}" if number > 1 else stem + ending) for number in count(1))
    return next(path for path in paths if not path.exists())


def back_up(path: Path, of: SQLite | None = None) -> Path:
    """`of` takes the place of the database in use, and must have the same migrations."""
    source, vendor = (of, "sqlite") if of else (database(), connection.vendor)
    if (files := disks.files_folder()) and path.resolve().is_relative_to(files.resolve()):
        raise Refused(f"{path} is among the files that the server hands out. Choose another folder.")
    recipients = encryption.recipients()
    beside = home() if recipients else path.parent  # nothing readable may touch the disk of an encrypted backup
    with new_private_file(path) as file, tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=beside) as scratch:
        disks.check_room(beside, source.dump_size() * (1 + _PACKED))
        source.dump(dump := Path(scratch, archive.DATABASE))
        applied = sorted(MigrationRecorder(connection).applied_migrations())
        made = datetime.now(UTC).isoformat(timespec="seconds")
        index = archive.Index(made=made, database=vendor, migrations=applied)
        with closing(archive.packed(index, _members(dump))) as packed:
            chunks = _while_there_is_room(packed, path.parent)
            encryption.encrypt(chunks, file, recipients) if recipients else file.writelines(chunks)
    return path


def last_backup() -> Path | None:
    """The newest backup in the backups folder. Those written elsewhere are not seen."""
    made = {}
    for path in (*settings.BACKUPS.glob("*.zip"), *settings.BACKUPS.glob("*.age")):
        with suppress(FileNotFoundError):  # pruned meanwhile
            made[path] = path.stat().st_mtime
    return max(made, key=made.__getitem__, default=None)


def last_backup_by_a_worker() -> datetime | None:
    """In a district, the worker that made it may have a backups folder of its own."""
    if connection.vendor == "sqlite" or not settings.BACKUP_DAYS:
        return None
    done = Job.objects.filter(name="nightly backup", task__status=TaskResultStatus.SUCCESSFUL)
    started: datetime | None = done.aggregate(last=Max("task__started_at"))["last"]
    return started


def nightly() -> None:
    ledger.hide_plain_entries()
    ledger.mirror_erasures()
    mirror_budget()
    automatic("nightly")


def automatic(occasion: str) -> None:
    """Makes a backup, unless backups are off. Old ones are deleted only then, or to make room for it."""
    if not settings.BACKUP_DAYS:
        return
    try:
        made = back_up(new_name(backups_folder(), occasion))
    except disks.NoRoom:
        if last := last_backup():
            prune(last)
        made = back_up(new_name(backups_folder(), occasion))
    prune(made)


def _while_there_is_room(chunks: Iterator[bytes], folder: Path) -> Iterator[bytes]:
    for chunk in filter(None, chunks):
        disks.check_room(folder, len(chunk))
        yield chunk


def _members(dump: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The files of a backup. Parts are saved before their rows, so listing them after the dump misses none."""
    yield archive.DATABASE, dump.open("rb")
    for name in archive.HOME_FILES:
        fetch(name)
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
