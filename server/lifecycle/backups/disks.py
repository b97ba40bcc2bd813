"""Which disk a backup is on, and whether there is room for it."""

import shutil
from pathlib import Path

from django.core.files.storage import FileSystemStorage, default_storage

from notions.errors import Refused
from server.lifecycle.backups.databases import database

_RESERVE = 200_000_000  # bytes that stay free on the data's own disk, for syncs


class NoRoom(Refused):
    pass


def files_folder() -> Path | None:
    """None if the server's files are in an object store."""
    return Path(default_storage.location) if isinstance(default_storage, FileSystemStorage) else None


def is_the_datas_own(place: Path) -> bool:
    """Whether it shares a file system with the SQLite database or the server's files."""
    return _device(place) in {_device(path) for path in (*database().files[:1], files_folder()) if path}


def check_room(folder: Path, size: float) -> None:
    needed, free = size + _RESERVE * is_the_datas_own(folder), shutil.disk_usage(folder).free
    if free < needed:
        raise NoRoom(
            f"There is no room for a backup: {folder} has {free / 1e6:,.0f} MB free, and needs {needed / 1e6:,.0f} MB. "
            "Free some, or put backups on another disk with CINQ_BACKUPS."
        )


def _device(path: Path) -> int:
    return next(each for each in (path, *path.absolute().parents) if each.exists()).stat().st_dev
