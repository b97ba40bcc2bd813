"""The list of erased students and expired days. It is kept as files, so that restoring a database cannot undo it.

Each entry is a file of its own, so two lists merge by copying and every server of a district reads the same one.
Its name is a keyed hash, so a listing confirms no guess at who was erased. The key is the list's own, and lies inside
one of its files: with the server's key, a change of that key would bring everyone back.
"""

import hashlib
import hmac
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from server.infra.storage.mirror import mirror

FOLDER = "erased.private"  # no course can have a dot in its name
_DAY = 86_400


class ErasedStudents:
    """The list as it is now. It can say whether an id is on it, but not which are."""

    def __init__(self) -> None:
        self._plain, self._names, self._keys = set(_listed("students")), set(_listed("people")), _keys()

    def __contains__(self, student: UUID) -> bool:
        return student.hex in self._plain or any(_name(key, student.hex) in self._names for key in self._keys)

    def __rand__(self, students: Iterable[UUID]) -> set[UUID]:
        return {each for each in students if each in self}


def note_erased(student: UUID, token_hashes: list[str], stand_ins: list[UUID]) -> None:
    """Lists a student, their devices, and the other ids (`stand_ins`) under which their data could come back."""
    key = _key_to_write_with()
    for token_hash in token_hashes:
        _note_device(key, token_hash, student.hex)
    for each in (*stand_ins, student):
        _note(f"people/{_name(key, each.hex)}")
    mirror_erasures()


def mirror_erasures() -> None:
    mirror(*(f"{FOLDER}/{kind}" for kind in ("keys", "devices", "people")))


def erased_students() -> ErasedStudents:
    return ErasedStudents()


def is_erased(student: UUID) -> bool:
    names = [f"students/{student.hex}", *(f"people/{_name(key, student.hex)}" for key in _keys())]
    return any(default_storage.exists(f"{FOLDER}/{name}") for name in names)


def erased_holder(token_hash: str) -> str | None:
    """The public id of the erased student whose device had that token."""
    if plain := _read(f"tokens/{token_hash}"):
        return plain
    for key in _keys():
        if masked := _read(f"devices/{_name(key, token_hash)}"):
            return _masked(key, token_hash, masked)
    return None


def hide_plain_entries() -> None:
    """Earlier versions, and so their backups, named each entry by the id itself."""
    students, tokens = _listed("students"), _listed("tokens")
    if not (students or tokens):
        return
    key = _key_to_write_with()
    for student in students:
        _note(f"people/{_name(key, student)}")
        default_storage.delete(f"{FOLDER}/students/{student}")
    for token_hash in tokens:
        with suppress(ValueError):  # not an entry, or one that was cut short
            _note_device(key, token_hash, _read(f"tokens/{token_hash}"))
        default_storage.delete(f"{FOLDER}/tokens/{token_hash}")


def note_expired(before: float) -> None:
    """Notes that records older than `before` were deleted. Only the latest such day is kept."""
    days = {int(before // _DAY), *_expired_days()}
    _note(f"expired/{max(days)}")
    for day in days - {max(days)}:
        default_storage.delete(f"{FOLDER}/expired/{day}")


def expired_before(now: float) -> float:
    """The latest time up to which records were ever deleted. A day in the future is ignored as a clock error."""
    return max((day * _DAY for day in _expired_days() if day * _DAY < now), default=0.0)


def _expired_days() -> list[int]:
    return [int(name) for name in _listed("expired") if name.isdecimal()]


def _note_device(key: str, token_hash: str, student: str) -> None:
    _note(f"devices/{_name(key, token_hash)}", _masked(key, token_hash, student))


def _masked(key: str, token_hash: str, student: str) -> str:
    """Only with the token can the id be read. Masking it again gives it back."""
    return f"{int(student, 16) ^ int(_name(key, f'holder {token_hash}'), 16):032x}"


def _name(key: str, text: str) -> str:
    return hmac.digest(key.encode(), text.encode(), "sha256").hex()[:32]


def _keys() -> list[str]:
    """Lists that were merged have one each."""
    keys = []
    for name in sorted(_listed("keys")):
        with suppress(LookupError):
            keys.append(_key(name))
    return keys


@cache
def _key(name: str) -> str:
    if _fingerprint(key := _read(f"keys/{name}")) != name:
        raise LookupError("It is still being written.")
    return key


def _key_to_write_with() -> str:
    if keys := _keys():
        return keys[0]
    key = secrets.token_hex()
    _note(name := f"keys/{_fingerprint(key)}", key)
    if isinstance(default_storage, FileSystemStorage):  # which does not flush, and every entry rests on this file
        with default_storage.open(f"{FOLDER}/{name}", "r+b") as file:
            os.fsync(file.fileno())
    return key


def _fingerprint(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def _note(name: str, text: str = "") -> None:
    default_storage.save(f"{FOLDER}/{name}", ContentFile(text.encode()))


def _read(name: str) -> str:
    with suppress(FileNotFoundError), default_storage.open(f"{FOLDER}/{name}") as entry:
        return str(entry.read().decode(errors="replace"))
    return ""


def _listed(kind: str) -> list[str]:
    try:
        return default_storage.listdir(f"{FOLDER}/{kind}")[1]
    except FileNotFoundError:
        return []
