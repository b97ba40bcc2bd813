"""Putting a backup in place of what is there."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from notions.course.release import digest_of
from notions.disk import flush_names
from notions.errors import Refused
from server.accounts import ledger
from server.accounts.models import PairingCode, ResetCode
from server.infra.home import home
from server.infra.private_files import UNFINISHED
from server.infra.storage.mirror import mirror_in
from server.infra.storage.shared_home import share, shared_storage
from server.insights.quality.jobs import after_restore
from server.lifecycle.backups import archive, later_work, restore_lock
from server.lifecycle.backups.databases import DamagedDatabase, database
from server.lifecycle.backups.making import back_up, backups_folder, new_name
from server.lifecycle.privacy.sweeping import Swept, sweep
from server.traces.models import MissingPeriod

_is_digest = re.compile("[0-9a-f]{64}").fullmatch


@dataclass(frozen=True)
class Restored:
    made: str
    kept: str  # where to find what was replaced
    removed: Swept
    carried: later_work.Carried | None  # None if nothing of this school could be read
    lists: tuple[str, ...]  # where later erasures and spent privacy budget were read from


def restore(path: Path, *, with_later_work: bool = True, identity: Path | None = None) -> Restored:
    if not restore_lock.hold_alone() or database().is_in_use():
        raise Refused("A server, a worker or another command is using this database. Stop them all, then restore.")
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=home()) as name:
        folder = Path(name)
        index = archive.unpack(path, folder, identity)
        _check(path, index)
        database().check(folder / archive.DATABASE)
        kept = _keep_what_is_there()

        made = datetime.fromisoformat(index.made)
        if not restore_lock.unfinished_restore().exists():  # or else the first try has set it aside
            _set_later_work_aside(folder, made)
        restore_lock.unfinished_restore().touch()
        flush_names(home())
        share(restore_lock.MARK)
        for files in (folder / archive.FILES, *(mirrors := _mirrors(path, folder))):
            _add_files(files)
        for own in index.members.keys() & archive.HOME_FILES:
            (folder / own).chmod(0o600)
            (folder / own).replace(home() / own)
            share(own)
        database().load(folder / archive.DATABASE)
    call_command("migrate", verbosity=0)
    for way_in in Session, ResetCode, PairingCode:  # any of them may have been ended or used since
        way_in.objects.all().delete()
    carried = later_work.carry_over(_later_work(), with_work=with_later_work) if _later_work().exists() else None
    if not (carried and with_later_work):
        MissingPeriod.objects.create(began=made)
    removed = sweep(restored=True)
    after_restore()
    shared_storage().delete(restore_lock.MARK)
    restore_lock.unfinished_restore().unlink(missing_ok=True)
    _later_work().unlink(missing_ok=True)
    return Restored(index.made, str(kept), removed, carried, tuple(map(str, mirrors)))


def _mirrors(path: Path, unpacked: Path) -> list[Path]:
    """The school's own, beside the backup or in the folder for backups."""
    if not (key := unpacked / "secret-key").exists():
        return []
    places = {path.parent.resolve(), settings.BACKUPS.resolve()}
    return sorted(filter(Path.is_dir, (mirror_in(place, key.read_text()) for place in places)))


def _later_work() -> Path:
    return home() / "later-work"


def _set_later_work_aside(backup: Path, made: datetime) -> None:
    """Only from the same school, which has the same secret key."""
    _later_work().unlink(missing_ok=True)
    keys = [path.read_bytes() if (path := each / "secret-key").exists() else None for each in (backup, home())]
    try:
        if keys[0] == keys[1] and MigrationRecorder(connection).applied_migrations():
            call_command("migrate", verbosity=0)
            _later_work().touch(0o600)
            later_work.set_aside(_later_work(), made.timestamp())
    except DatabaseError:
        _later_work().unlink(missing_ok=True)


def _check(path: Path, index: archive.Index) -> None:
    if index.database != connection.vendor:
        raise Refused(f"{path} is of a {index.database} database, and this is {connection.vendor}. Check DATABASE_URL.")
    if set(index.migrations) - MigrationLoader(None).graph.nodes.keys():
        raise archive.too_new(path)


def _keep_what_is_there() -> Path:
    try:
        return back_up(new_name(backups_folder(), "before-restore"))
    except DamagedDatabase:
        kept = new_name(backups_folder(), "before-restore", ".damaged")
        kept.mkdir(mode=0o700)
        for path in (*database().files, *(home() / name for name in archive.HOME_FILES)):
            if path.exists():
                shutil.copy(path, kept)
        return kept


def _add_files(folder: Path) -> None:
    """Copies the backup's files in and deletes none, which keeps later erasures and parts that phones may want."""
    for path in filter(Path.is_file, folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if name.startswith(f"{ledger.FOLDER}/"):
            is_wanted = not default_storage.exists(name)
        else:  # a part may have been half written when it was copied
            is_wanted = not _is_digest(path.name) or digest_of(path.read_bytes()) == path.name
        if is_wanted:
            with path.open("rb") as file:
                default_storage.save(name, File(file))
