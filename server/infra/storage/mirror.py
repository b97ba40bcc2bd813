"""A second copy, among the backups, of the lists that no restore may set back: erasures, and spent privacy budget.

It is written at once, so it holds what the newest backup lacks when the machine is lost.
"""

import hashlib
import logging
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage

from notions.errors import Refused
from server.infra.private_files import new_private_file

_log = logging.getLogger("django.jobs")


def mirror_in(backups: Path, secret_key: str) -> Path:
    """It is named for its school, so that no other takes it in."""
    return backups / f"lists-{hashlib.sha256(f'mirror {secret_key}'.encode()).hexdigest()[:12]}"


def mirror(*folders: str) -> None:
    """Copies the files that it lacks. A fault holds up no erasure, and the next call makes up for it."""
    if not isinstance(default_storage, FileSystemStorage):  # a bucket outlives any machine
        return
    try:
        for folder in folders:
            _copy_new(Path(default_storage.path(folder)), mirror_in(settings.BACKUPS, settings.SECRET_KEY) / folder)
    except (OSError, Refused) as error:
        _log.error("A list could not be copied to %s, and will be tried again tonight: %s", settings.BACKUPS, error)


def _copy_new(source: Path, target: Path) -> None:
    held = {path.name for path in target.glob("*")}
    for path in source.glob("*"):
        if path.name not in held and path.is_file():
            settings.BACKUPS.mkdir(mode=0o700, parents=True, exist_ok=True)
            target.mkdir(parents=True, exist_ok=True)
            with new_private_file(target / path.name) as copy:
                copy.write(path.read_bytes())
