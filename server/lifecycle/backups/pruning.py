"""Which backups are deleted. Only those that Cinq named ever are."""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from notions.errors import Refused
from server.infra import clock
from server.infra.home import home
from server.infra.private_files import UNFINISHED

_NAMED = re.compile(
    r"(cinq|nightly|before-migration|before-move|before-restore)-\d{8}-\d{6}(-\d+)?(\.zip|\.zip\.age|\.damaged)"
)
_DAY = 86_400


def prune(newest: Path) -> None:
    """Deletes old backups, all but a few of the nightly ones, and what a killed backup or restore left behind."""
    now, made = clock.trusted(time.time()), {}
    for path in [*newest.parent.iterdir(), *home().glob(f"{UNFINISHED}*")]:
        with suppress(FileNotFoundError):
            made[path] = path.stat().st_mtime
    named = {path: made[path] for path in made if _NAMED.fullmatch(path.name)}
    old = {path for path in named if now - made[path] > settings.BACKUP_DAYS * _DAY}
    abandoned = {path for path in made if path.name.startswith(UNFINISHED) and now - made[path] > _DAY}
    nightly = {path: made[path] for path in named.keys() - old if path.name.startswith("nightly")}
    for path in (old | abandoned | _thinned_out(nightly)) - {newest}:
        with suppress(FileNotFoundError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _thinned_out(made: dict[Path, float]) -> set[Path]:
    """All but the last nights' and the first of each week."""
    newest_first = sorted(made, key=made.__getitem__, reverse=True)
    weekly = {made[path] // (7 * _DAY): path for path in newest_first}
    return set(newest_first[_nights() :]) - set(weekly.values())


def _nights() -> int:
    text = os.environ.get("CINQ_BACKUP_NIGHTS") or "2"
    if not (text.isdecimal() and int(text)):
        raise Refused(f"CINQ_BACKUP_NIGHTS is “{text}”. It must be a whole number, 1 or more.")
    return int(text)
