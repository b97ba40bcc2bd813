"""Keeps a restore apart from every other command that uses the same folder."""

from functools import cache
from pathlib import Path
from typing import IO

from django.core.files import locks

from notions.errors import Refused
from server.infra.home import home, private_file
from server.infra.storage.shared_home import shared_storage

MARK = "unfinished-restore"


def hold_shared() -> None:
    """Takes the shared lock until the process ends, after waiting for any restore that is under way."""
    locks.lock(_lock_file(private_file("in-use-lock")), locks.LOCK_SH)
    if unfinished_restore().exists():
        raise Refused("A restore was cut short, so erased data may be back. Run `cinq restore` again.")
    if shared_storage().exists(MARK):
        raise Refused(
            "Another machine's restore is under way, or was cut short. If so, run `cinq restore` again there."
        )


def hold_alone() -> bool:
    return bool(locks.lock(_lock_file(private_file("in-use-lock")), locks.LOCK_EX | locks.LOCK_NB))


def unfinished_restore() -> Path:
    return home() / MARK


@cache
def _lock_file(path: Path) -> IO[bytes]:
    return path.open("r+b")
